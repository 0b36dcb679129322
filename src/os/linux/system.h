#ifndef GB_OS_LINUX_SYSTEM_H
#define GB_OS_LINUX_SYSTEM_H

#ifdef __ANDROID__
#define GB_OPENCL_LOADER "libOpenCL.so"
#else
#define GB_OPENCL_LOADER "libOpenCL.so.1"
#endif
#define GB_UTF8_LOCALE "C.UTF-8"
#define GB_CACHE_VARIABLE "HOME"
#define GB_CACHE_FOLDER "/.cache"

#define GB_NO_DRIVER_REMEDY "install one, and start a container with --gpus all"
#define GB_NO_LOADER_REMEDY "install ocl-icd-libopencl1, and your GPU's OpenCL driver"
#define GB_NO_PLATFORM_REMEDY                                                                                \
    "install your GPU's, such as intel-opencl-icd, mesa-opencl-icd or nvidia-opencl-icd"
#define GB_NO_DEVICE_REMEDY "install the one for your GPU, and start a container with --device /dev/dri"

/* Without the ".1" this could be the toolkit's stub, which only links. */
#define GB_CUDA_DRIVER "libcuda.so.1"
#define GB_ZSTD_FILES "libzstd.so.1"
#define GB_DRIVER_CACHE_VARIABLE "HOME"
#define GB_DRIVER_CACHE_FOLDER "/.nv/ComputeCache"

/* The newest come first. */
#define GB_NVRTC_FILES "libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2", "libnvrtc.so.11", "libnvrtc.so"
#define GB_NVRTC_BUILTINS "libnvrtc-builtins.so.%d.%d"
#define GB_NVJPEG_FILES "libnvjpeg.so.13", "libnvjpeg.so.12", "libnvjpeg.so.11", "libnvjpeg.so"
#define GB_TOOLKIT_ROOT "/usr/local/cuda"
#define GB_TOOLKIT_FOLDERS "/lib64/", "/lib/"
#define GB_TOOLKIT_PLACES "the loader's path, CUDA_HOME, CUDA_PATH, CONDA_PREFIX and /usr/local/cuda"

#define GB_NO_GPU_REMEDY "check that nvidia-smi lists one, and start a container with --gpus all"
#define GB_MISMATCH_REMEDY "reboot after an upgrade, and take any compat folder out of LD_LIBRARY_PATH"
#define GB_NO_JIT_REMEDY "install libnvidia-ptxjitcompiler or NVRTC"
#define GB_NO_NVRTC_REMEDY "install libnvrtc"
#define GB_NO_ZSTD_REMEDY "install zstd"

#endif
