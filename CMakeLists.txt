cmake_minimum_required(VERSION 3.20)

file(STRINGS include/gpublur.h version_line REGEX "define GPUBLUR_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(gpublur VERSION ${version} LANGUAGES C)

option(GPUBLUR_COMMAND "Build the command, which needs libpng, libjpeg and zlib, beside the library" ON)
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

include(cmake/System.cmake)
include(cmake/Kernels.cmake)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/base/*.c src/lib/*.c)
list(FILTER library_sources EXCLUDE REGEX /simd/)
list(APPEND library_sources ${GPUBLUR_OS_LIBRARY_SOURCES})
if(GPUBLUR_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND library_sources src/lib/backends/cpu/simd/avx2.c src/lib/backends/cpu/simd/avx512.c)
  # Vectors also compute on the padding after a row, where integers may wrap.
  set_source_files_properties(src/lib/backends/cpu/simd/avx2.c PROPERTIES COMPILE_OPTIONS "-fwrapv;-mavx2;-mfma")
  set_source_files_properties(src/lib/backends/cpu/simd/avx512.c PROPERTIES COMPILE_OPTIONS
    "-fwrapv;-mfma;-mavx512f;-mavx512bw;-mavx512dq;-mavx512vl;-mprefer-vector-width=512")
elseif(GPUBLUR_PROCESSOR MATCHES "aarch64|arm64")
  list(APPEND library_sources src/lib/backends/cpu/simd/neon.c)
  set_source_files_properties(src/lib/backends/cpu/simd/neon.c PROPERTIES COMPILE_OPTIONS -fwrapv)
endif()
if(GPUBLUR_SANITIZE AND CMAKE_C_COMPILER_ID MATCHES "Clang")
  # Once these unrolled loops are instrumented, Clang's optimiser takes more than ten minutes over them.
  set_source_files_properties(src/lib/filters/bilateral_cpu.c PROPERTIES COMPILE_OPTIONS -O0)
endif()
if(GPUBLUR_SANITIZE MATCHES "fuzzer")
  # The fuzzers run parsers, and optimising the filters' loops would be half of their build.
  set(filter_sources ${library_sources})
  list(FILTER filter_sources INCLUDE REGEX "/src/lib/(filters/|backends/cpu/[^/]+$)")
  set_source_files_properties(${filter_sources} PROPERTIES COMPILE_OPTIONS -O0)
endif()
add_library(gpublur_objects OBJECT ${library_sources} ${GPUBLUR_MODULE_TABLE})

# For the command and the tests, which also use what is not exported.
add_library(gpublur_internal STATIC $<TARGET_OBJECTS:gpublur_objects>)
target_link_libraries(gpublur_internal PUBLIC ${GPUBLUR_SYSTEM_LIBRARIES})

add_library(gpublur_shared SHARED $<TARGET_OBJECTS:gpublur_objects>)
target_link_libraries(gpublur_shared PRIVATE ${GPUBLUR_SYSTEM_LIBRARIES})
set_target_properties(gpublur_shared PROPERTIES OUTPUT_NAME gpublur VERSION ${PROJECT_VERSION} SOVERSION 0)
gpublur_export_the_header(gpublur_shared)

if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF AND NOT ZIG)
  # An archive can hide names only if it is one object, which only ELF's tools can make.
  add_custom_command(OUTPUT gpublur.o
    COMMAND ${CMAKE_LINKER} -r $<TARGET_OBJECTS:gpublur_objects> -o gpublur.o
    COMMAND ${CMAKE_OBJCOPY} --localize-hidden gpublur.o
    DEPENDS gpublur_objects $<TARGET_OBJECTS:gpublur_objects> COMMAND_EXPAND_LISTS VERBATIM)
  add_library(gpublur_static STATIC gpublur.o)
else()
  add_library(gpublur_static STATIC $<TARGET_OBJECTS:gpublur_objects>)
endif()
target_link_libraries(gpublur_static INTERFACE ${GPUBLUR_SYSTEM_LIBRARIES})
set_target_properties(gpublur_static PROPERTIES OUTPUT_NAME gpublur LINKER_LANGUAGE C)

foreach(library gpublur_static gpublur_shared)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
endforeach()

if(GPUBLUR_COMMAND)
  include(cmake/Command.cmake)
endif()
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

message(STATUS "GPU kernels: ${GPUBLUR_KERNEL_SUMMARY}")
