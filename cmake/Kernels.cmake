# Compiles kernels/ to PTX, and writes the C file that embeds it (GPUBLUR_MODULE_TABLE).
#
# The driver compiles a whole module the first time that any of it is used. So a module is one kernel for
# one channel count and one variant, named FAMILY_CHANNELS_VARIANT, and a job loads only the few it needs.
# GPUBLUR_MODULES lists them; each has GPUBLUR_MODULE_<name>_SOURCE and _DEFINITIONS.

if(APPLE OR ANDROID)
  set(GPUBLUR_KERNEL_COMPILER OFF)
elseif(NOT GPUBLUR_KERNEL_COMPILER STREQUAL "NVRTC")
  find_program(GPUBLUR_KERNEL_COMPILER
    NAMES clang clang-20 clang-19 clang-18 clang-17 clang-16 clang-15 clang-14 nvcc
    PATHS /usr/local/cuda/bin
    DOC "clang or nvcc, to compile the GPU kernels; NVRTC to leave that until they are used; OFF for none")
endif()

# PTX is the same for every host, and compiling it is most of a build.
set(GPUBLUR_PTX_FROM "" CACHE PATH "Another build folder, of these sources and this kernel compiler, whose PTX to use")

set(ptx_folder ${CMAKE_CURRENT_BINARY_DIR}/ptx)
file(MAKE_DIRECTORY ${ptx_folder})
set(portable_architecture 52)
set(tensor_architecture 80)

get_filename_component(compiler_name "${GPUBLUR_KERNEL_COMPILER}" NAME)
set(GPUBLUR_HAS_KERNELS TRUE)
set(GPUBLUR_HAS_PTX TRUE)
if(GPUBLUR_KERNEL_COMPILER MATCHES "^NVRTC$|-NOTFOUND$")
  set(GPUBLUR_HAS_PTX FALSE)
  set(GPUBLUR_KERNEL_SUMMARY "as source, which needs NVRTC to run (building PTX needs clang or nvcc)")
elseif(NOT GPUBLUR_KERNEL_COMPILER)
  set(GPUBLUR_HAS_KERNELS FALSE)
  set(GPUBLUR_HAS_PTX FALSE)
  set(GPUBLUR_KERNEL_SUMMARY "none for CUDA; OpenCL compiles its own")
elseif(compiler_name MATCHES "nvcc")
  execute_process(COMMAND ${GPUBLUR_KERNEL_COMPILER} --list-gpu-arch OUTPUT_VARIABLE known_architectures)
  if(NOT known_architectures MATCHES "compute_${portable_architecture}")
    string(REGEX MATCH "[0-9]+" portable_architecture "${known_architectures}")
  endif()
  set(ptx_options -x cu -ptx -O3 -std=c++14 --fmad=false -arch=compute_ARCH)
  set(GPUBLUR_KERNEL_SUMMARY "PTX from nvcc, for sm_${portable_architecture} and later (needs a driver as new as that toolkit)")
else()
  # PTX 7.0 is the oldest that has sm_80, and loads on driver 450 and later.
  set(ptx_options -x cuda -S -O3 -std=c++14 -ffp-contract=off --cuda-device-only -nocudainc -nocudalib
    --cuda-path=/nonexistent --cuda-gpu-arch=sm_ARCH -Xclang -target-feature -Xclang +ptx70 -Wall -Wextra)
  if(GPUBLUR_WERROR)
    list(APPEND ptx_options -Werror)
  endif()
  set(GPUBLUR_KERNEL_SUMMARY "PTX 7.0 from clang, for sm_${portable_architecture} and later (needs driver 450)")
endif()

# gpublur_module(NAME SOURCE ARCHITECTURE DEFINITION...)
macro(gpublur_module name source architecture)
    string(REPLACE ARCH ${architecture} options "${ptx_options}")
    set(definitions KERNEL_NAME=${name} ${ARGN})
    list(APPEND GPUBLUR_MODULES ${name})
    set(GPUBLUR_MODULE_${name}_SOURCE ${PROJECT_SOURCE_DIR}/kernels/${source})
    set(GPUBLUR_MODULE_${name}_DEFINITIONS ${definitions})
    list(TRANSFORM definitions PREPEND -D)
    if(NOT GPUBLUR_PTX_FROM)
      add_custom_command(OUTPUT ${ptx_folder}/${name}.ptx
        COMMAND ${GPUBLUR_KERNEL_COMPILER} ${options} ${definitions} -I${PROJECT_SOURCE_DIR}/src -I${PROJECT_SOURCE_DIR}/kernels
                ${GPUBLUR_MODULE_${name}_SOURCE} -o ${ptx_folder}/${name}.ptx -MD -MF ${ptx_folder}/${name}.d
        DEPENDS ${GPUBLUR_MODULE_${name}_SOURCE} DEPFILE ${ptx_folder}/${name}.d
        COMMENT "Compiling kernel ${name}" VERBATIM)
    endif()
endmacro()

# gpublur_family(FAMILY SOURCE ARCHITECTURE "CHANNEL_COUNTS" VARIANT_MACRO "VARIANTS" [DEFINITION...])
macro(gpublur_family family source architecture channel_counts variant_macro variants)
  foreach(channels ${channel_counts})
    foreach(variant ${variants})
      gpublur_module(${family}_${channels}_${variant} ${source} ${architecture}
                     CHANNELS=${channels} ${variant_macro}=${variant} ${ARGN})
    endforeach()
  endforeach()
endmacro()

# OpenCL builds these too, from their source, as it needs them.
macro(gpublur_portable family channel_counts variants)
  gpublur_family(${family} portable/${family}.cl ${portable_architecture} "${channel_counts}" VARIANT "${variants}")
endmacro()

macro(gpublur_cuda family channel_counts variant_macro variants)
  gpublur_family(${family} cuda/${family}.cu ${portable_architecture} "${channel_counts}" ${variant_macro} "${variants}")
endmacro()

set(GPUBLUR_MODULES)
if(GPUBLUR_HAS_KERNELS)
  set(all 1 2 3 4)
  set(with_alpha 2 4)
  # Modules are looked up in this order, and the host's time matters most for small tensors.
  foreach(reach 9 16 32)
    gpublur_module(batch_${reach} cuda/batch.cu ${portable_architecture} CHANNELS=1 REACH=${reach})
  endforeach()
  gpublur_family(tensor     cuda/tensor.cu ${tensor_architecture} "${all}" STEPS "2;3;4" BOX=0)
  gpublur_family(tensor_box cuda/tensor.cu ${tensor_architecture} "${all}" STEPS "2"     BOX=1)
  gpublur_cuda(fixed_batch      "${all}"        VARIANT            "0")
  gpublur_cuda(resample_small   "${all}"        VARIANT            "0")
  gpublur_cuda(convolve         "${all}"        TAPS               "9;17;25;33;41;49")
  gpublur_cuda(decimate         "${all}"        SAMPLE_TYPE        "0;1;2")
  gpublur_cuda(warp_interpolate "${all}"        SAMPLE_TYPE        "0;1;2")
  gpublur_cuda(warp_box_rows    "${all}"        HANDLES_NON_FINITE "0;1")
  foreach(family box_segments integer_box)
    gpublur_cuda(${family}      "${all}"        KIND               "0;1;2")
    gpublur_cuda(${family}      "${with_alpha}" KIND               "3")
  endforeach()
  foreach(family warp_reduce warp_expand)
    gpublur_cuda(${family}      "${all}"        WITH_ALPHA         "0")
    gpublur_cuda(${family}      "${with_alpha}" WITH_ALPHA         "1")
  endforeach()
  gpublur_module(relayout cuda/relayout.cu ${portable_architecture} CHANNELS=1)
  gpublur_module(upload cuda/upload.cu ${portable_architecture} CHANNELS=1)
  gpublur_module(tensor_probe cuda/tensor_probe.cu ${tensor_architecture} CHANNELS=1)
  foreach(step guess join decode colour transform pack)
    gpublur_module(jpeg_${step} cuda/jpeg/jpeg_${step}.cu ${portable_architecture} CHANNELS=1)
  endforeach()

  gpublur_portable(resample "${all}" "0;1;2;3")
  foreach(family box_columns box_rows)
    gpublur_portable(${family} "${all}" "0;1;2")
  endforeach()
  foreach(family fixed interpolate convert extend)
    gpublur_portable(${family} "${all}" "0")
  endforeach()
  foreach(family extreme_columns extreme_rows extreme_square)
    gpublur_portable(${family} "1" "0;1;2")
  endforeach()
  foreach(family reduce expand)
    gpublur_portable(${family} "${all}" "0")
    gpublur_portable(${family} "${with_alpha}" "1")
  endforeach()
  file(GLOB operations CONFIGURE_DEPENDS kernels/portable/filters/*.cl)
  foreach(operation ${operations})
    get_filename_component(operation ${operation} NAME_WE)
    gpublur_family(${operation} portable/filters/${operation}.cl ${portable_architecture} "${all}" VARIANT "0")
  endforeach()
endif()

set(embedded_modules "")
set(module_entries "")
set(embedded_files)

# gpublur_embed(SYMBOL FILE PACKED) makes an array of a file, and includes it in the table.
macro(gpublur_embed symbol path packed)
  add_custom_command(OUTPUT ${ptx_folder}/${symbol}.inc
    COMMAND ${CMAKE_COMMAND} -DNAME=${symbol} -DINPUT=${path} -DOUTPUT=${ptx_folder}/${symbol}.inc -DPACK=${packed}
            -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS ${path} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake COMMENT "" VERBATIM)
  string(APPEND embedded_modules "#include \"ptx/${symbol}.inc\"\n")
  list(APPEND embedded_files ${ptx_folder}/${symbol}.inc)
endmacro()

set(ptx_origin ${CMAKE_CURRENT_BINARY_DIR})
if(GPUBLUR_PTX_FROM)
  set(ptx_origin ${GPUBLUR_PTX_FROM})
endif()
foreach(name ${GPUBLUR_MODULES})
  set(ptx "NULL, 0, 0")
  if(GPUBLUR_HAS_PTX)
    gpublur_embed(${name} ${ptx_origin}/ptx/${name}.ptx TRUE)
    set(ptx "${name}, sizeof ${name} - 1, ${name}_bytes")
  endif()
  list(JOIN GPUBLUR_MODULE_${name}_DEFINITIONS "\\n#define " text)
  string(REPLACE "=" " " text "${text}")
  file(RELATIVE_PATH source ${PROJECT_SOURCE_DIR}/kernels ${GPUBLUR_MODULE_${name}_SOURCE})
  string(APPEND module_entries "    {\"${name}\", ${ptx}, \"#define ${text}\\n#include <${source}>\\n\"},\n")
endforeach()

# For NVRTC and OpenCL: the kernels, and the headers in src/ that they share with the host.
file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS kernels/*)
file(GLOB shared_headers CONFIGURE_DEPENDS src/base/numbers.h src/lib/plan/*.h src/lib/filters/*.h src/lib/filters/*/*.h)
foreach(path ${kernel_sources} ${shared_headers})
  file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${path})
  string(MAKE_C_IDENTIFIER ${name} symbol)
  string(REGEX REPLACE "^(kernels|src)/(.*)" "\\2" name ${name})
  gpublur_embed(${symbol} ${path} FALSE)
  string(APPEND source_names "\"${name}\", ")
  string(APPEND source_texts "(const char *)${symbol}, ")
endforeach()

list(LENGTH GPUBLUR_MODULES module_count)
set(GPUBLUR_MODULE_TABLE ${CMAKE_CURRENT_BINARY_DIR}/modules.c)
configure_file(cmake/modules.c.in ${GPUBLUR_MODULE_TABLE} @ONLY)
set_source_files_properties(${GPUBLUR_MODULE_TABLE} PROPERTIES OBJECT_DEPENDS "${embedded_files}")
