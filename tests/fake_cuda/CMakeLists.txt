enable_language(CXX)

add_library(fake_cuda SHARED driver.cpp machine.cpp user_module.cpp)
set_source_files_properties(user_module.cpp PROPERTIES COMPILE_OPTIONS "-fno-strict-aliasing;-Wno-unknown-pragmas")
foreach(name ${GPUBLUR_MODULES})
  set(source ${GPUBLUR_MODULE_${name}_SOURCE})
  configure_file(module.cpp.in ${name}.cpp @ONLY)
  set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp PROPERTIES
    COMPILE_DEFINITIONS "${GPUBLUR_MODULE_${name}_DEFINITIONS}"
    COMPILE_OPTIONS "-O1;-g1;-fno-strict-aliasing;-Wno-unknown-pragmas;-Wno-maybe-uninitialized")
  target_sources(fake_cuda PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
endforeach()
set_source_files_properties(machine.cpp fibers_posix.cpp PROPERTIES COMPILE_OPTIONS
  "-fno-sanitize=all;-fcf-protection=none")
target_include_directories(fake_cuda PRIVATE .)
target_link_libraries(fake_cuda PRIVATE gpublur_internal)
target_compile_features(fake_cuda PRIVATE cxx_std_14)
if(WIN32)
  target_sources(fake_cuda PRIVATE fibers_windows.cpp)
  set_target_properties(fake_cuda PROPERTIES OUTPUT_NAME nvcuda PREFIX "")
else()
  target_sources(fake_cuda PRIVATE fibers_posix.cpp)
  set_target_properties(fake_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
endif()

