# Finds the libraries of the command. libgpublur itself needs only threads.
# Sets GPUBLUR_CODEC_LIBRARIES, GPUBLUR_LIBRARY_SUMMARY, and GPUBLUR_HAVE_<NAME> for each optional library.

find_package(ZLIB REQUIRED)
find_package(PNG 1.6 REQUIRED)
find_package(JPEG REQUIRED)
set(GPUBLUR_CODEC_LIBRARIES PNG::PNG JPEG::JPEG ZLIB::ZLIB)
set(GPUBLUR_LIBRARY_SUMMARY "libpng ${PNG_VERSION_STRING}, libjpeg-turbo, zlib ${ZLIB_VERSION_STRING}")
set(GPUBLUR_OPTIONAL_LIBRARIES)

# gpublur_optional(NAME TITLE CONSEQUENCE_OF_ABSENCE HEADER LIBRARY...). -DGPUBLUR_<NAME>=OFF does without it.
macro(gpublur_optional name title consequence header)
  option(GPUBLUR_${name} "Use ${title}, if it is installed" ON)
  list(APPEND GPUBLUR_OPTIONAL_LIBRARIES ${name})
  find_path(${name}_INCLUDE_DIR ${header})
  set(libraries)
  foreach(library ${ARGN})
    find_library(${library}_LIBRARY ${library})
    list(APPEND libraries ${${library}_LIBRARY})
  endforeach()
  if(GPUBLUR_${name} AND ${name}_INCLUDE_DIR AND NOT libraries MATCHES NOTFOUND)
    add_library(optional::${name} INTERFACE IMPORTED)
    target_include_directories(optional::${name} INTERFACE ${${name}_INCLUDE_DIR})
    target_link_libraries(optional::${name} INTERFACE ${libraries})
    list(APPEND GPUBLUR_CODEC_LIBRARIES optional::${name})
    set(GPUBLUR_HAVE_${name} 1)
    string(APPEND GPUBLUR_LIBRARY_SUMMARY ", ${title}")
  else()
    set(GPUBLUR_HAVE_${name} 0)
    string(APPEND GPUBLUR_LIBRARY_SUMMARY ", no ${title} (so ${consequence})")
  endif()
endmacro()

gpublur_optional(ISAL ISA-L   "PNG is several times slower" isa-l/igzip_lib.h   isal)
gpublur_optional(WEBP libwebp "no WebP"                     webp/demux.h        webpdemux webp)
gpublur_optional(TIFF libtiff "no TIFF"                     tiffio.h            tiff)
gpublur_optional(EXIF libexif "EXIF tags are dropped"       libexif/exif-data.h exif)
gpublur_optional(EXPAT expat  "XMP is dropped"              expat.h             expat)
gpublur_optional(CSV  libcsv  "no --regions"                csv.h               csv)

# libtiff is opened at run time, by the name that linking would have recorded.
if(GPUBLUR_HAVE_TIFF)
  file(REAL_PATH ${tiff_LIBRARY} tiff_file)
  string(REGEX MATCH "libtiff\\.so\\.([0-9]+)" GPUBLUR_TIFF_SONAME ${tiff_file})
  set(GPUBLUR_TIFF_PACKAGE libtiff${CMAKE_MATCH_1})
  set_target_properties(optional::TIFF PROPERTIES
    INTERFACE_LINK_LIBRARIES "" INTERFACE_COMPILE_DEFINITIONS GB_TIFF_SONAME="${GPUBLUR_TIFF_SONAME}")
endif()
