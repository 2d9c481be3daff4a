# run.sh builds these with clang. To any other build they only add clang-tidy's compile commands.
add_library(fuzz_main OBJECT main.cpp)
target_link_libraries(fuzz_main PRIVATE opvet::opvet)

# opvet_add_fuzzer(<name> [<mutator>] [NEEDS <package>...])
# Only <name>.cpp is instrumented, so that a mutator is quick and its branches are not coverage.
function(opvet_add_fuzzer name)
  opvet_add_program(fuzz_${name} HEADER_ONLY SOURCES ${name}.cpp ${ARGN})
  if(NOT TARGET fuzz_${name})
    return()
  endif()
  set(sanitize -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    set_source_files_properties(${name}.cpp PROPERTIES COMPILE_OPTIONS "${sanitize}")
  endif()
  target_link_options(fuzz_${name} PRIVATE ${sanitize})
  target_link_libraries(fuzz_${name} PRIVATE fuzz_main)
endfunction()

include_directories(..)
opvet_add_fuzzer(library)
opvet_add_fuzzer(json json_mutator.cpp NEEDS json)
opvet_add_fuzzer(onnx onnx_mutator.cpp NEEDS onnx)

opvet_add_program(fuzz_export_seeds SOURCES export_seeds.cpp NEEDS json)
opvet_add_program(fuzz_onnx_seeds SOURCES onnx_seeds.cpp NEEDS onnx)
if(TARGET fuzz_onnx_seeds)
  target_link_libraries(fuzz_onnx_seeds PRIVATE doctest::doctest)
endif()
