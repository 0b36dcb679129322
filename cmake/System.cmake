# What differs from one system to the next. Chooses the files of src/os, as GPUBLUR_OS_LIBRARY_SOURCES and
# GPUBLUR_OS_PROGRAM_SOURCES, and what they link with, as GPUBLUR_SYSTEM_LIBRARIES and GPUBLUR_PROGRAM_LIBRARIES.

include(CheckSymbolExists)

if(MSVC)
  message(FATAL_ERROR "gpublur needs GCC or Clang. On Windows, use MSYS2's UCRT64: see docs/install.md")
endif()
check_symbol_exists(__GLIBC__ stdlib.h GPUBLUR_HAVE_GLIBC)
option(GPUBLUR_LINUX_EXTRAS "Use Linux's own calls. OFF leaves only POSIX, as on macOS and Android" "${GPUBLUR_HAVE_GLIBC}")

set(GPUBLUR_PROCESSOR ${CMAKE_SYSTEM_PROCESSOR})
if(CMAKE_OSX_ARCHITECTURES MATCHES ";")
  message(FATAL_ERROR "Build for one architecture at a time, and join the results with lipo")
elseif(CMAKE_OSX_ARCHITECTURES)
  set(GPUBLUR_PROCESSOR ${CMAKE_OSX_ARCHITECTURES})
endif()

if(WIN32)
  file(GLOB os_sources CONFIGURE_DEPENDS src/os/*.c src/os/windows/*.c)
  list(FILTER os_sources EXCLUDE REGEX "/entry.c$")
elseif(GPUBLUR_LINUX_EXTRAS)
  file(GLOB os_sources CONFIGURE_DEPENDS src/os/*.c src/os/posix/*.c src/os/linux/*.c)
  list(FILTER os_sources EXCLUDE REGEX "/no_[a-z]+.c$")
else()
  file(GLOB os_sources CONFIGURE_DEPENDS src/os/*.c src/os/posix/*.c)
endif()

# These change the whole process, which only a program may do, or serve only the command.
set(program_only "/(output|scratch|terminal|text|wildcards|draft_names|(posix|windows)/draft).c$")
set(GPUBLUR_OS_LIBRARY_SOURCES ${os_sources})
set(GPUBLUR_OS_PROGRAM_SOURCES ${os_sources})
list(FILTER GPUBLUR_OS_LIBRARY_SOURCES EXCLUDE REGEX ${program_only})
list(FILTER GPUBLUR_OS_PROGRAM_SOURCES INCLUDE REGEX ${program_only})

if(WIN32)
  add_compile_definitions(_WIN32_WINNT=0x0a00)
  # The compiler's own runtime goes into each file, and the main thread gets the stack that Linux gives.
  add_link_options(-static -Wl,--stack,8388608)
  if(CMAKE_C_COMPILER_ID STREQUAL GNU)
    # GCC spills wide vectors with aligned moves, to a stack that on Windows it does not align.
    add_compile_options(-Wa,-muse-unaligned-vector-move)
  endif()
elseif(ANDROID)
  set(GPUBLUR_SYSTEM_LIBRARIES m dl)
else()
  set(GPUBLUR_SYSTEM_LIBRARIES m ${CMAKE_DL_LIBS} -pthread)
endif()

if(APPLE AND GPUBLUR_COMMAND)
  find_library(ICONV_LIBRARY iconv REQUIRED)
  set(GPUBLUR_PROGRAM_LIBRARIES ${ICONV_LIBRARY})
endif()

# Elsewhere the header's attribute does it. A list keeps dllexport out of the objects, which the static library and the
# command share.
function(gpublur_export_the_header library)
  if(NOT WIN32)
    return()
  endif()
  set(header ${PROJECT_SOURCE_DIR}/include/gpublur.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(STRINGS ${header} functions REGEX "^GPUBLUR_API")
  string(REGEX MATCHALL "gpublur_[a-z_]+\\(" functions "${functions}")
  string(REGEX REPLACE "\\(;?" "\n" functions "${functions}")
  file(CONFIGURE OUTPUT gpublur.def CONTENT "LIBRARY gpublur.dll\nEXPORTS\n${functions}")
  target_sources(${library} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/gpublur.def)
  set_target_properties(${library} PROPERTIES PREFIX "")
endfunction()
