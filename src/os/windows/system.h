#ifndef GB_OS_WINDOWS_SYSTEM_H
#define GB_OS_WINDOWS_SYSTEM_H

#define GB_OPENCL_LOADER "OpenCL.dll"
#define GB_CUDA_DRIVER "nvcuda.dll"
#define GB_ZSTD_FILES "zstd.dll", "libzstd.dll" /* as conda-forge and MSYS2 name it */
#define GB_CACHE_VARIABLE "LOCALAPPDATA"
#define GB_CACHE_FOLDER ""
#define GB_DRIVER_CACHE_VARIABLE "APPDATA"
#define GB_DRIVER_CACHE_FOLDER "/NVIDIA/ComputeCache"

/* The newest come first. CUDA 13 has its libraries in bin/x64, and conda in Library/bin. */
#define GB_NVRTC_FILES "nvrtc64_130_0.dll", "nvrtc64_120_0.dll", "nvrtc64_112_0.dll"
#define GB_NVRTC_BUILTINS "nvrtc-builtins64_%d%d.dll"
#define GB_NVJPEG_FILES "nvjpeg64_13.dll", "nvjpeg64_12.dll", "nvjpeg64_11.dll"
#define GB_TOOLKIT_ROOT ""
#define GB_TOOLKIT_FOLDERS "/bin/x64/", "/bin/", "/Library/bin/"
#define GB_TOOLKIT_PLACES "gpublur's folder, System32, PATH, CUDA_HOME, CUDA_PATH and CONDA_PREFIX"

#define GB_NO_DRIVER_REMEDY "install NVIDIA's driver for Windows, from nvidia.com/drivers"
#define GB_NO_GPU_REMEDY "check that Device Manager lists one under Display adapters, and that it is enabled"
#define GB_MISMATCH_REMEDY "restart Windows after an update of the driver"
#define GB_NO_JIT_REMEDY "install the driver again"
#define GB_NO_NVRTC_REMEDY "install the CUDA Toolkit"
#define GB_NO_ZSTD_REMEDY "keep it in gpublur's folder, as it is in the zip"
#define GB_NO_LOADER_REMEDY "it comes with the graphics driver from AMD, Intel or NVIDIA"
#define GB_NO_PLATFORM_REMEDY                                                                                \
    "install the graphics driver from AMD, Intel or NVIDIA, in place of Windows' basic one"
#define GB_NO_DEVICE_REMEDY "update the graphics driver, and check that Device Manager lists the GPU"

#endif
