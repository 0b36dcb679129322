# The command, in layers that the tests link too.

include(cmake/Dependencies.cmake)
message(STATUS "Libraries: ${GPUBLUR_LIBRARY_SUMMARY}")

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
target_sources(gpublur_files PRIVATE ${GPUBLUR_OS_PROGRAM_SOURCES} ${file_sources})
target_link_libraries(gpublur_files PUBLIC gpublur_internal ${GPUBLUR_CODEC_LIBRARIES} ${GPUBLUR_PROGRAM_LIBRARIES})

file(GLOB cli_sources CONFIGURE_DEPENDS src/tool/cli/*.c src/tool/commands/*.c)
add_library(gpublur_command STATIC ${cli_sources})
target_compile_definitions(gpublur_command PRIVATE GB_LIBRARIES="${GPUBLUR_LIBRARY_SUMMARY}")
target_link_libraries(gpublur_command PUBLIC gpublur_files)

add_executable(gpublur src/tool/main.c)
target_link_libraries(gpublur PRIVATE gpublur_command)
if(WIN32)
  target_sources(gpublur PRIVATE src/os/windows/entry.c)
  target_link_options(gpublur PRIVATE -municode)
endif()

# What bench/batches.py compares with.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CROSSCOMPILING)
  add_executable(jpeg_alone bench/jpeg_alone.c)
  target_link_libraries(jpeg_alone PRIVATE gpublur_internal JPEG::JPEG)
endif()
