# Cross-building for Windows with Debian's MinGW-w64: cmake --toolchain cmake/windows.cmake -DCMAKE_FIND_ROOT_PATH=FOLDER
# where FOLDER holds the target's libraries. scripts/build-windows shows the whole of it.

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-win32)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-win32)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)

# This compiler links with the old msvcrt.dll. The image libraries use the Universal C Runtime, and errno and
# memory pass between them and us, so we have to use it too.
execute_process(COMMAND ${CMAKE_C_COMPILER} -dumpspecs OUTPUT_VARIABLE specs COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE -lmsvcrt -lucrt specs "${specs}")
file(WRITE ${CMAKE_BINARY_DIR}/ucrt.specs "${specs}")
set(CMAKE_C_FLAGS_INIT "-specs=\"${CMAKE_BINARY_DIR}/ucrt.specs\" -D_UCRT")
set(CMAKE_CXX_FLAGS_INIT ${CMAKE_C_FLAGS_INIT})

find_program(WINE wine)
if(WINE)
  set(CMAKE_CROSSCOMPILING_EMULATOR ${WINE})
endif()
