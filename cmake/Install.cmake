# cmake --install, and the .deb and .tar.gz that CPack makes of it.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# gpublur_describe(KIND FILE DESTINATION). In a cross build it runs under CMAKE_CROSSCOMPILING_EMULATOR.
function(gpublur_describe kind file destination)
  add_custom_command(OUTPUT ${file} COMMAND describe ${kind} > ${file} DEPENDS describe)
  add_custom_target(describe_${kind} ALL DEPENDS ${file})
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${file} DESTINATION ${destination} RENAME ${ARGN})
endfunction()

if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  add_executable(describe src/tool/cli/manual/describe.c)
  target_link_libraries(describe PRIVATE gpublur_command)
  gpublur_describe(man  gpublur.1    ${CMAKE_INSTALL_MANDIR}/man1                         gpublur.1)
  gpublur_describe(bash gpublur.bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions gpublur)
  gpublur_describe(zsh  gpublur.zsh  ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions      _gpublur)
  gpublur_describe(fish gpublur.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d   gpublur.fish)
endif()

install(TARGETS gpublur)
install(TARGETS gpublur_shared gpublur_static EXPORT gpublur INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES include/gpublur.h TYPE INCLUDE)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs examples images TYPE DOC PATTERN __pycache__ EXCLUDE PATTERN draw_sample.c EXCLUDE)

set_target_properties(gpublur_shared PROPERTIES EXPORT_NAME gpublur)
set_target_properties(gpublur_static PROPERTIES EXPORT_NAME static)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gpublur)
install(EXPORT gpublur NAMESPACE gpublur:: FILE gpublur-config.cmake DESTINATION ${package_folder})
# A later release serves every program that an earlier one did.
write_basic_package_version_file(gpublur-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/gpublur-config-version.cmake DESTINATION ${package_folder})

# Relative to the file, so that the .tar.gz works wherever it is unpacked.
file(RELATIVE_PATH pkgconfig_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/gpublur.pc.in gpublur.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/gpublur.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_FILE_NAME gpublur-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The gpublur project" CACHE STRING "The packages' maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Fast, accurate image filters for the CPU and NVIDIA GPUs")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "The command and the C library. A GPU is optional, and needs only its driver.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

# gpublur_packages_of(VARIABLE NAME...): the Debian packages that hold those optional libraries, which the search
# for linked ones cannot see.
function(gpublur_packages_of variable)
  set(packages ${${variable}})
  foreach(name ${ARGN})
    if(GPUBLUR_HAVE_${name})
      list(GET ${name}_LIBRARIES 0 library)
      file(REAL_PATH ${library} library)
      execute_process(COMMAND dpkg-query --search ${library} OUTPUT_VARIABLE owner ERROR_QUIET)
      string(REGEX MATCH "^[^:]+" owner "${owner}")
      list(APPEND packages ${owner})
    endif()
  endforeach()
  list(JOIN packages ", " packages)
  set(${variable} "${packages}" PARENT_SCOPE)
endfunction()

set(CPACK_DEBIAN_PACKAGE_DEPENDS libzstd1)
gpublur_packages_of(CPACK_DEBIAN_PACKAGE_DEPENDS TIFF LCMS)
gpublur_packages_of(CPACK_DEBIAN_PACKAGE_RECOMMENDS HEIF AVIF JXL GIF EXR)
include(CPack)
