# Compiles kernels/ to PTX, and writes the C file that embeds it (GPUBLUR_MODULE_TABLE).
#
# The driver compiles a whole module the first time that any of it is used. So a module is one kernel for
# one channel count and one variant, named FAMILY_CHANNELS_VARIANT, and a job loads only the few it needs.
# GPUBLUR_MODULES lists them; each has GPUBLUR_MODULE_<name>_SOURCE and _DEFINITIONS.

if(NOT GPUBLUR_KERNEL_COMPILER STREQUAL "NVRTC")
  find_program(GPUBLUR_KERNEL_COMPILER
    NAMES clang clang-20 clang-19 clang-18 clang-17 clang-16 clang-15 clang-14 nvcc
    PATHS /usr/local/cuda/bin
    DOC "clang or nvcc, to compile the GPU kernels; NVRTC to leave that until they are used; OFF for none")
endif()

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
  set(GPUBLUR_KERNEL_SUMMARY "none (building them needs clang or nvcc)")
elseif(compiler_name MATCHES "nvcc")
  execute_process(COMMAND ${GPUBLUR_KERNEL_COMPILER} --list-gpu-arch OUTPUT_VARIABLE known_architectures)
  if(NOT known_architectures MATCHES "compute_${portable_architecture}")
    string(REGEX MATCH "[0-9]+" portable_architecture "${known_architectures}")
  endif()
  set(ptx_options -ptx -O3 -std=c++14 --fmad=false -arch=compute_ARCH)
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
    add_custom_command(OUTPUT ${ptx_folder}/${name}.ptx
        COMMAND ${GPUBLUR_KERNEL_COMPILER} ${options} ${definitions} -I${PROJECT_SOURCE_DIR}/src -I${PROJECT_SOURCE_DIR}/kernels
                ${GPUBLUR_MODULE_${name}_SOURCE} -o ${ptx_folder}/${name}.ptx -MD -MF ${ptx_folder}/${name}.d
        DEPENDS ${GPUBLUR_MODULE_${name}_SOURCE} DEPFILE ${ptx_folder}/${name}.d
        COMMENT "Compiling kernel ${name}" VERBATIM)
endmacro()

# gpublur_kernel(FAMILY SOURCE ARCHITECTURE VARIANT_MACRO "VARIANTS" [DEFINITION...])
macro(gpublur_kernel family source architecture variant_macro variants)
    foreach(channels 1 2 3 4)
        foreach(variant ${variants})
            gpublur_module(${family}_${channels}_${variant} ${source} ${architecture}
                           CHANNELS=${channels} ${variant_macro}=${variant} ${ARGN})
        endforeach()
    endforeach()
endmacro()

# gpublur_alpha_kernel(FAMILY VARIANT_MACRO VARIANT) is a variant that only images with alpha need.
macro(gpublur_alpha_kernel family variant_macro variant)
  foreach(channels 2 4)
    gpublur_module(${family}_${channels}_${variant} ${family}.cu ${portable_architecture} CHANNELS=${channels}
                   ${variant_macro}=${variant})
  endforeach()
endmacro()

set(GPUBLUR_MODULES)
if(GPUBLUR_HAS_KERNELS)
  # Modules are looked up in this order, and the host's time matters most for small tensors.
  foreach(reach 9 16 32)
    gpublur_module(batch_${reach} batch.cu ${portable_architecture} CHANNELS=1 REACH=${reach})
  endforeach()
  gpublur_kernel(resample    resample.cu    ${portable_architecture} VARIANT     "0;1;2")
  gpublur_kernel(resample_small resample_small.cu ${portable_architecture} VARIANT "0")
  gpublur_kernel(convolve    convolve.cu    ${portable_architecture} TAPS        "9;17;25;33;41;49")
  gpublur_kernel(decimate    decimate.cu    ${portable_architecture} SAMPLE_TYPE "0;1;2")
  gpublur_kernel(interpolate interpolate.cu ${portable_architecture} SAMPLE_TYPE "0;1;2")
  gpublur_kernel(box_columns box_columns.cu ${portable_architecture} HANDLES_NON_FINITE     "0;1")
  gpublur_kernel(box_rows    box_rows.cu    ${portable_architecture} HANDLES_NON_FINITE     "0;1")
  gpublur_kernel(box_segments box_segments.cu ${portable_architecture} KIND "0;1;2")
  gpublur_kernel(integer_box integer_box.cu ${portable_architecture} KIND "0;1;2")
  gpublur_kernel(fixed fixed.cu ${portable_architecture} VARIANT "0")
  gpublur_kernel(reduce reduce.cu ${portable_architecture} WITH_ALPHA "0")
  gpublur_kernel(expand expand.cu ${portable_architecture} WITH_ALPHA "0")
  gpublur_alpha_kernel(box_segments KIND 3)
  gpublur_alpha_kernel(integer_box KIND 3)
  gpublur_alpha_kernel(reduce WITH_ALPHA 1)
  gpublur_alpha_kernel(expand WITH_ALPHA 1)
  gpublur_kernel(tensor      tensor.cu      ${tensor_architecture}   STEPS       "2;3;4" BOX=0)
  gpublur_kernel(tensor_box  tensor.cu      ${tensor_architecture}   STEPS       "2"     BOX=1)
    
  gpublur_module(relayout relayout.cu ${portable_architecture} CHANNELS=1)
  gpublur_module(upload upload.cu ${portable_architecture} CHANNELS=1)
  gpublur_module(tensor_probe tensor_probe.cu ${tensor_architecture} CHANNELS=1)
  foreach(step guess join decode colour transform pack)
    gpublur_module(jpeg_${step} jpeg/jpeg_${step}.cu ${portable_architecture} CHANNELS=1)
  endforeach()
  file(GLOB operations CONFIGURE_DEPENDS kernels/filters/*.cu)
  foreach(operation ${operations})
    get_filename_component(operation ${operation} NAME_WE)
    gpublur_kernel(${operation} filters/${operation}.cu ${portable_architecture} VARIANT "0")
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

foreach(name ${GPUBLUR_MODULES})
  set(ptx "NULL, 0, 0")
  if(GPUBLUR_HAS_PTX)
    gpublur_embed(${name} ${ptx_folder}/${name}.ptx TRUE)
    set(ptx "${name}, sizeof ${name} - 1, ${name}_bytes")
  endif()
  list(JOIN GPUBLUR_MODULE_${name}_DEFINITIONS "\\n#define " text)
  string(REPLACE "=" " " text "${text}")
  file(RELATIVE_PATH source ${PROJECT_SOURCE_DIR}/kernels ${GPUBLUR_MODULE_${name}_SOURCE})
  string(APPEND module_entries "    {\"${name}\", ${ptx}, \"#define ${text}\\n#include <${source}>\\n\"},\n")
endforeach()

# For NVRTC: the kernels, and the headers in src/ that they share with the host.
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
