find_library(CMOCKA_LIBRARY cmocka REQUIRED)
find_path(CMOCKA_INCLUDE_DIR cmocka.h REQUIRED)

# The fuzzers and the preloaded faults need Linux. So does most of what checks the command's files,
# but from Linux the command of another system can be run through Wine or QEMU.
set(for_linux FALSE)
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND GPUBLUR_HAVE_GLIBC)
  set(for_linux TRUE)
endif()

add_library(test_support STATIC support/testing.c support/images.c support/cases.c support/files.c
                                support/reference.c support/reference_filters.c support/reference_resize.c)
# The float64 references have no threads, and ThreadSanitizer would spend minutes on them.
set_source_files_properties(support/reference.c support/reference_filters.c support/reference_resize.c
                            PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
target_include_directories(test_support PUBLIC .)
target_include_directories(test_support SYSTEM PUBLIC ${CMOCKA_INCLUDE_DIR})
target_compile_options(test_support PUBLIC -Wno-unused-parameter) # cmocka's `state`
target_link_libraries(test_support PUBLIC gpublur_files ${CMOCKA_LIBRARY})

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS test_*.c)
set(cpu_tests accuracy api chains cost_model driver_abi elementary error_bound exactness files opencl_abi png polygons selection text)
if(GPUBLUR_LINUX_EXTRAS)
  list(APPEND cpu_tests cgroup)
else()
  list(FILTER test_sources EXCLUDE REGEX "/test_cgroup.c$")
endif()
foreach(source ${test_sources})
  get_filename_component(program ${source} NAME_WE)
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE test_support)
endforeach()

# Only the headers are wanted, and the tests are skipped without them.
find_path(CUDA_HEADER_DIR cuda.h PATHS /usr/local/cuda/include NO_CMAKE_FIND_ROOT_PATH NO_CMAKE_SYSTEM_PATH)
if(CUDA_HEADER_DIR)
  target_include_directories(test_nvrtc SYSTEM PRIVATE ${CUDA_HEADER_DIR})
  target_include_directories(test_driver_abi SYSTEM PRIVATE ${CUDA_HEADER_DIR})
endif()

# gpublur_test(NAME LABEL COMMAND...). Tests labelled "fake" run against the fake driver, and those labelled "opencl"
# on PoCL, through the fake loader. Others see no OpenCL device, unless they are meant for a real GPU.
set(pocl_icd /etc/OpenCL/vendors/pocl.icd)
function(gpublur_test name label)
  add_test(NAME ${name} COMMAND ${ARGN})
  set(environment OCL_ICD_VENDORS=/nonexistent)
  set(library_folders)
  if(label STREQUAL "fake")
    set(library_folders ${CMAKE_CURRENT_BINARY_DIR}/fake_cuda)
  elseif(label STREQUAL "opencl")
    set(library_folders ${CMAKE_CURRENT_BINARY_DIR}/fake_opencl)
    # PoCL would compile each kernel twice: for any size of group, and for the one in use.
    set(environment POCL_WORK_GROUP_SPECIALIZATION=0 OCL_ICD_VENDORS=${pocl_icd}
                    XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache POCL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache/pocl)
  elseif(label STREQUAL "gpu")
    set(environment POCL_DEVICES=none) # it would stand in for the GPU
  endif()
  if(WIN32 AND CMAKE_CROSSCOMPILING)
    list(JOIN library_folders "" folder)
    list(APPEND environment "WINEPATH=Z:${PROJECT_BINARY_DIR}\;Z:${GPUBLUR_BUNDLE}/bin\;Z:${folder}")
  elseif(WIN32)
    list(APPEND library_folders ${PROJECT_BINARY_DIR})
    list(TRANSFORM library_folders PREPEND PATH=path_list_prepend:)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT_MODIFICATION "${library_folders}")
  elseif(library_folders)
    list(APPEND environment LD_LIBRARY_PATH=${library_folders})
  endif()
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS ${label} TIMEOUT 1800 ENVIRONMENT "${environment}")
endfunction()

foreach(name ${cpu_tests})
  gpublur_test(${name} cpu test_${name})
endforeach()
gpublur_test(same_bytes_cpu cpu test_same_bytes cpu 600 1200)
set_tests_properties(same_bytes_cpu PROPERTIES COST 1000) # it starts first, being the longest under QEMU or TSan
gpublur_test(tensors_cpu cpu test_tensors cpu 400 120)

set(golden_hashes ${CMAKE_CURRENT_SOURCE_DIR}/lib/filters/golden.txt)
gpublur_test(golden cpu test_golden cpu ${golden_hashes})

# Its own folder has the old header, which a quoted #include finds first.
add_executable(program_of_0_1_0 compatibility/0.1.0/program.c)
target_link_libraries(program_of_0_1_0 PRIVATE gpublur_shared)
gpublur_test(program_of_0_1_0 cpu program_of_0_1_0)

if(GPUBLUR_MODULES)
  gpublur_test(nvrtc cpu test_nvrtc)
  gpublur_test(tensors_real_gpu gpu test_tensors cuda 600 300)
  gpublur_test(golden_real_gpu gpu test_golden cuda ${golden_hashes})
  gpublur_test(same_bytes_real_gpu gpu test_same_bytes cuda 1500 3000)
endif()

gpublur_test(golden_opencl_gpu gpu test_golden opencl ${golden_hashes})
gpublur_test(same_bytes_opencl_gpu gpu test_same_bytes opencl 1500 3000)

# PoCL is not built for the sanitizers, and its compiler would take most of their time.
find_package(OpenCL 1.2 QUIET)
set(with_pocl FALSE)
if(OpenCL_FOUND AND EXISTS ${pocl_icd} AND NOT GPUBLUR_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  set(with_pocl TRUE)
  add_subdirectory(fake_opencl)
  set(modest_gpu FAKE_OPENCL_MODEST=1 FAKE_OPENCL_GROUP=64 FAKE_OPENCL_LOCAL=16384 FAKE_OPENCL_BUFFER=6000000)
  gpublur_test(same_bytes_pocl opencl test_same_bytes opencl 400 600)
  gpublur_test(opencl_faults opencl test_opencl_faults)
  gpublur_test(golden_pocl opencl test_golden opencl ${golden_hashes})
  set_tests_properties(golden_pocl PROPERTIES DEPENDS same_bytes_pocl) # whose kernels it finds in the cache
  gpublur_test(same_bytes_pocl_modest opencl env ${modest_gpu} $<TARGET_FILE:test_same_bytes> opencl 400 600)
endif()

# ThreadSanitizer cannot follow the fake driver's fibers.
set(with_fake_driver FALSE)
if(GPUBLUR_HAS_PTX AND (for_linux OR WIN32) AND NOT GPUBLUR_SANITIZE MATCHES "thread")
  set(with_fake_driver TRUE)
  add_subdirectory(fake_cuda)
  gpublur_test(same_bytes_fake_gpu fake test_same_bytes cuda 200 400)
  gpublur_test(tensors_fake_gpu fake test_tensors cuda 200 120)
  gpublur_test(tensors_without_pools fake test_tensors cuda 40 60)
  set_property(TEST tensors_without_pools APPEND PROPERTY ENVIRONMENT FAKE_CUDA_NO_POOLS=1)
  gpublur_test(gpu_faults fake test_gpu_faults)
endif()

add_executable(draw_sample ../images/draw_sample.c)
target_link_libraries(draw_sample PRIVATE m)

# Only compiled here, for the linter. scripts/test-packages runs it.
add_library(example OBJECT ../examples/blur.c)

add_executable(cut_anywhere tool/formats/cut_anywhere.c)
target_link_libraries(cut_anywhere PRIVATE test_support)

if(for_linux)
  add_library(faults MODULE support/faults.c)
  target_link_libraries(faults PRIVATE ${CMAKE_DL_LIBS})
  add_subdirectory(fuzz)
  gpublur_test(cli_impostors impostors bash ${CMAKE_CURRENT_SOURCE_DIR}/tool/impostors $<TARGET_FILE:draw_sample>)
endif()

set(programs $<TARGET_FILE:gpublur> $<TARGET_FILE:draw_sample>)
if(CMAKE_CROSSCOMPILING_EMULATOR)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
  set(programs ${CMAKE_CURRENT_BINARY_DIR}/emulated/gpublur ${CMAKE_CURRENT_BINARY_DIR}/emulated/draw_sample)
  foreach(name gpublur draw_sample cut_anywhere)
    set(program $<TARGET_FILE:${name}>)
    file(READ tool/emulated.in script)
    string(REPLACE @emulator@ ${emulator} script "${script}")
    string(REPLACE @program@ ${program} script "${script}")
    file(GENERATE OUTPUT emulated/${name} CONTENT "${script}" FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  endforeach()
endif()

# The tests of the command ask for this with `on`.
if(WIN32)
  set(system windows)
elseif(GPUBLUR_LINUX_EXTRAS)
  set(system linux)
else()
  set(system posix)
endif()

file(GLOB_RECURSE cli_tests CONFIGURE_DEPENDS *.test)
if(NOT CMAKE_HOST_SYSTEM_NAME STREQUAL Linux)
  list(FILTER cli_tests INCLUDE REGEX "/everywhere.test$")
endif()
foreach(script ${cli_tests})
  get_filename_component(name ${script} NAME_WE)
  set(command env SANITIZED=${GPUBLUR_SANITIZE} SYSTEM=${system} bash ${CMAKE_CURRENT_SOURCE_DIR}/tool/run ${script} ${programs})
  if(name MATCHES "^real_gpu")
    gpublur_test(cli_${name} gpu ${command})
  elseif(name MATCHES "^opencl")
    if(with_pocl)
      gpublur_test(cli_${name} opencl ${command})
    endif()
  elseif(NOT name MATCHES "^fake_gpu")
    gpublur_test(cli_${name} cli ${command})
  elseif(with_fake_driver)
    gpublur_test(cli_${name} fake ${command})
  endif()
endforeach()
