cmake_minimum_required(VERSION 3.20)

file(STRINGS include/gpublur.h version_line REGEX "define GPUBLUR_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(gpublur VERSION ${version} LANGUAGES C)

option(GPUBLUR_TESTS "Build the tests (needs cmocka and a C++ compiler)" OFF)
option(GPUBLUR_PYTHON "Build the Python package (needs the headers of Python 3.11 or later)" OFF)
option(GPUBLUR_WERROR "Treat warnings as errors" OFF)
set(GPUBLUR_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)

# The backends give the same bytes only if the compiler never fuses a multiply and an add by itself.
add_compile_options(-Wall -Wextra -ffp-contract=off -fno-trapping-math -fno-math-errno -fopenmp-simd $<$<BOOL:${GPUBLUR_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
include_directories(include src kernels)
if(GPUBLUR_SANITIZE)
  add_compile_options(-fsanitize=${GPUBLUR_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${GPUBLUR_SANITIZE})
endif()

include(cmake/Dependencies.cmake)
include(cmake/Kernels.cmake)

# ---- libgpublur ----

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/base/*.c src/os/*.c src/lib/*.c)
# These change the whole process, which only a program may do.
set(program_only "/os/(output|temporary|terminal|text).c$")
list(FILTER library_sources EXCLUDE REGEX "/simd/|${program_only}")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND library_sources src/lib/backends/cpu/simd/avx2.c src/lib/backends/cpu/simd/avx512.c)
  # Vectors also compute on the padding after a row, where integers may wrap.
  set_source_files_properties(src/lib/backends/cpu/simd/avx2.c PROPERTIES COMPILE_OPTIONS "-fwrapv;-mavx2;-mfma")
  set_source_files_properties(src/lib/backends/cpu/simd/avx512.c PROPERTIES COMPILE_OPTIONS
    "-fwrapv;-mfma;-mavx512f;-mavx512bw;-mavx512dq;-mavx512vl;-mprefer-vector-width=512")
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  list(APPEND library_sources src/lib/backends/cpu/simd/neon.c)
  set_source_files_properties(src/lib/backends/cpu/simd/neon.c PROPERTIES COMPILE_OPTIONS -fwrapv)
endif()
if(GPUBLUR_SANITIZE AND CMAKE_C_COMPILER_ID MATCHES "Clang")
  # Once these unrolled loops are instrumented, Clang's optimiser takes more than ten minutes over them.
  set_source_files_properties(src/lib/filters/bilateral_cpu.c PROPERTIES COMPILE_OPTIONS -O0)
endif()
add_library(gpublur_objects OBJECT ${library_sources} ${GPUBLUR_MODULE_TABLE})
set(system_libraries m ${CMAKE_DL_LIBS} -pthread)

# For the command and the tests, which also use what is not exported.
add_library(gpublur_internal STATIC $<TARGET_OBJECTS:gpublur_objects>)
target_link_libraries(gpublur_internal PUBLIC ${system_libraries})

add_library(gpublur_shared SHARED $<TARGET_OBJECTS:gpublur_objects>)
target_link_libraries(gpublur_shared PRIVATE ${system_libraries})
set_target_properties(gpublur_shared PROPERTIES OUTPUT_NAME gpublur VERSION ${PROJECT_VERSION} SOVERSION 0)

# An archive can hide names only if it is one object.
add_custom_command(OUTPUT gpublur.o
  COMMAND ${CMAKE_LINKER} -r $<TARGET_OBJECTS:gpublur_objects> -o gpublur.o
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden gpublur.o
  DEPENDS gpublur_objects $<TARGET_OBJECTS:gpublur_objects> COMMAND_EXPAND_LISTS VERBATIM)
add_library(gpublur_static STATIC gpublur.o)
target_link_libraries(gpublur_static INTERFACE ${system_libraries})
set_target_properties(gpublur_static PROPERTIES OUTPUT_NAME gpublur LINKER_LANGUAGE C)

foreach(library gpublur_static gpublur_shared)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
endforeach()

# ---- The command ----

file(GLOB os_sources CONFIGURE_DEPENDS src/os/*.c)
list(FILTER os_sources INCLUDE REGEX ${program_only})
file(GLOB_RECURSE file_sources CONFIGURE_DEPENDS
  src/tool/io/*.c src/tool/metadata/*.c src/tool/formats/*.c src/tool/labels/*.c src/tool/jobs/*.c)
set(sources_of_ISAL "/png/fast_read.c$")
set(sources_of_WEBP "/formats/webp/")
set(sources_of_TIFF "/formats/tiff/")
set(sources_of_HEIF "/formats/heic/")
set(sources_of_AVIF "/formats/avif/")
set(sources_of_JXL "/formats/jxl/")
set(sources_of_GIF "/formats/gif/")
set(sources_of_EXR "/formats/exr/")
set(sources_of_LCMS "/icc.c$")
set(sources_of_EXIF "/exif_tags.c$")
add_library(gpublur_files STATIC)
foreach(name ${GPUBLUR_OPTIONAL_LIBRARIES})
  target_compile_definitions(gpublur_files PUBLIC GB_HAVE_${name}=${GPUBLUR_HAVE_${name}})
  if(NOT GPUBLUR_HAVE_${name} AND DEFINED sources_of_${name})
    list(FILTER file_sources EXCLUDE REGEX ${sources_of_${name}})
  endif()
endforeach()
target_sources(gpublur_files PRIVATE ${os_sources} ${file_sources})
target_link_libraries(gpublur_files PUBLIC gpublur_internal ${GPUBLUR_CODEC_LIBRARIES})

file(GLOB cli_sources CONFIGURE_DEPENDS src/tool/cli/*.c src/tool/commands/*.c)
add_library(gpublur_command STATIC ${cli_sources})
target_compile_definitions(gpublur_command PRIVATE GB_LIBRARIES="${GPUBLUR_LIBRARY_SUMMARY}")
target_link_libraries(gpublur_command PUBLIC gpublur_files)

add_executable(gpublur src/tool/main.c)
target_link_libraries(gpublur PRIVATE gpublur_command)

# What bench/batches.py compares with.
add_executable(jpeg_alone bench/jpeg_alone.c)
target_link_libraries(jpeg_alone PRIVATE gpublur_internal JPEG::JPEG)

if(GPUBLUR_PYTHON)
  add_subdirectory(python)
endif()
if(NOT SKBUILD)
  include(cmake/Install.cmake)
endif()

if(GPUBLUR_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

message(STATUS "Libraries: ${GPUBLUR_LIBRARY_SUMMARY}")
message(STATUS "GPU kernels: ${GPUBLUR_KERNEL_SUMMARY}")
