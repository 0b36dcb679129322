#ifndef GB_OS_MACOS_SYSTEM_H
#define GB_OS_MACOS_SYSTEM_H

#include <xlocale.h>

#define GB_OPENCL_LOADER "/System/Library/Frameworks/OpenCL.framework/OpenCL"
#define GB_UTF8_LOCALE "en_US.UTF-8"
#define GB_CACHE_VARIABLE "HOME"
#define GB_CACHE_FOLDER "/Library/Caches"

#define GB_NO_DRIVER_REMEDY "macOS has none, and its GPUs work through -b opencl"
#define GB_NO_LOADER_REMEDY "this version of macOS lacks it"
#define GB_NO_PLATFORM_REMEDY "this version of macOS has none"
#define GB_NO_DEVICE_REMEDY "a virtual machine may have none"

/* There is no CUDA. These are no bare names, which dlopen would look for in the current folder too. */
#define GB_CUDA_DRIVER "/usr/lib/libcuda.dylib"
#define GB_ZSTD_FILES "/usr/lib/libzstd.dylib"
#define GB_NVRTC_FILES NULL
#define GB_NVRTC_BUILTINS "%d.%d"
#define GB_NVJPEG_FILES NULL
#define GB_DRIVER_CACHE_VARIABLE ""
#define GB_DRIVER_CACHE_FOLDER ""
#define GB_TOOLKIT_ROOT ""
#define GB_TOOLKIT_FOLDERS ""
#define GB_TOOLKIT_PLACES "macOS"

#define GB_NO_GPU_REMEDY GB_NO_DRIVER_REMEDY
#define GB_MISMATCH_REMEDY GB_NO_DRIVER_REMEDY
#define GB_NO_JIT_REMEDY GB_NO_DRIVER_REMEDY
#define GB_NO_NVRTC_REMEDY "it is made only for Linux and Windows"
#define GB_NO_ZSTD_REMEDY GB_NO_DRIVER_REMEDY

#endif
