# Finds the libraries of the command. libgpublur itself needs only threads.
# Sets GPUBLUR_CODEC_LIBRARIES, GPUBLUR_HAVE_ISAL and GPUBLUR_LIBRARY_SUMMARY.

find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PNG 1.6 REQUIRED)
find_package(JPEG REQUIRED)
set(GPUBLUR_CODEC_LIBRARIES PNG::PNG JPEG::JPEG ZLIB::ZLIB)
set(GPUBLUR_LIBRARY_SUMMARY "libpng ${PNG_VERSION_STRING}, libjpeg-turbo, zlib ${ZLIB_VERSION_STRING}")

find_library(ISAL_LIBRARY isal)
find_path(ISAL_INCLUDE_DIR isa-l/igzip_lib.h)
if(GPUBLUR_ISAL AND ISAL_LIBRARY AND ISAL_INCLUDE_DIR)
  add_library(isal UNKNOWN IMPORTED)
  set_target_properties(isal PROPERTIES
    IMPORTED_LOCATION ${ISAL_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${ISAL_INCLUDE_DIR})
  list(APPEND GPUBLUR_CODEC_LIBRARIES isal)
  set(GPUBLUR_HAVE_ISAL TRUE)
  string(APPEND GPUBLUR_LIBRARY_SUMMARY ", ISA-L")
else()
  string(APPEND GPUBLUR_LIBRARY_SUMMARY ", no ISA-L (so PNG is several times slower)")
endif()
