# libFuzzer targets for the parsers that are our own. tests/fuzz/run builds and runs them; any other build only
# compiles them.

# gpublur_fuzzer(NAME SOURCE [DEFINITION])
function(gpublur_fuzzer name source)
  if(GPUBLUR_SANITIZE MATCHES "fuzzer")
    add_executable(fuzz_${name} ${source})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${name})
  else()
    add_library(fuzz_${name} OBJECT ${source})
  endif()
  target_link_libraries(fuzz_${name} PRIVATE test_support gpublur_command)
  target_compile_definitions(fuzz_${name} PRIVATE ${ARGN})
endfunction()

add_custom_target(fuzzers)
gpublur_fuzzer(png       fuzz_file.c [[SIGNATURE="\x89PNG"]])
gpublur_fuzzer(jpeg      fuzz_file.c [[SIGNATURE="\xff\xd8"]])
gpublur_fuzzer(netpbm    fuzz_file.c [[SIGNATURE="P"]])
gpublur_fuzzer(tiff      fuzz_file.c [[SIGNATURE="II"]])
gpublur_fuzzer(webp      fuzz_file.c [[SIGNATURE="RIFF"]])
gpublur_fuzzer(metadata  fuzz_metadata.c)
gpublur_fuzzer(arguments fuzz_arguments.c)
