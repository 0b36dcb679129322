# Cross-building with Zig's clang, which brings the C libraries of macOS and of static Linux with it:
#
#     cmake --toolchain cmake/zig.cmake -DZIG=PATH -DZIG_TARGET=aarch64-macos.12.0 -DCMAKE_FIND_ROOT_PATH=FOLDER
#
# scripts/build-macos and scripts/test-android show the whole of it.

set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ZIG ZIG_TARGET)
string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR ${ZIG_TARGET})
if(ZIG_TARGET MATCHES macos)
  set(CMAKE_SYSTEM_NAME Darwin)
  set(CMAKE_INSTALL_NAME_TOOL false) # CMake asks for one, but only installing would run it
else()
  set(CMAKE_SYSTEM_NAME Linux)
  find_program(QEMU qemu-${CMAKE_SYSTEM_PROCESSOR})
  if(QEMU)
    set(CMAKE_CROSSCOMPILING_EMULATOR ${QEMU})
  endif()
endif()

set(CMAKE_C_COMPILER ${ZIG} cc -target ${ZIG_TARGET})
set(CMAKE_ASM_COMPILER ${CMAKE_C_COMPILER})
set(CMAKE_C_FLAGS_INIT -g0)
set(CMAKE_C_ARCHIVE_CREATE "\"${ZIG}\" ar qcs <TARGET> <OBJECTS>")
set(CMAKE_RANLIB true)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
