include(FetchContent)
FetchContent_Declare(doctest
  GIT_REPOSITORY https://github.com/doctest/doctest.git
  GIT_TAG v2.4.12
  GIT_SHALLOW ON
  SYSTEM
  FIND_PACKAGE_ARGS CONFIG)
FetchContent_MakeAvailable(doctest)

# Replaces the global operator new, so that a test or a benchmark can count allocations.
add_library(allocation_counter OBJECT support/allocations.cpp)
target_include_directories(allocation_counter PUBLIC .)

add_library(test_main OBJECT support/main.cpp)
find_package(Threads REQUIRED)
target_link_libraries(test_main PUBLIC doctest::doctest Threads::Threads)
target_compile_definitions(test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

add_custom_target(unit_tests)

# opvet_add_tests(<folder> [NEEDS <package>...])
# One program from the folder's files. They compile as one unit, since most of the time goes to the
# headers that they share; so each file keeps its helpers in a namespace of its own.
function(opvet_add_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    return()
  endif()
  string(MAKE_C_IDENTIFIER test_${folder} name)
  opvet_add_program(${name} SOURCES ${sources} ${ARGN})
  if(TARGET ${name})
    target_link_libraries(${name} PRIVATE test_main allocation_counter)
    set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    add_dependencies(unit_tests ${name})
    add_test(NAME ${folder} COMMAND ${name})
    set_tests_properties(${folder} PROPERTIES LABELS unit)
  endif()
endfunction()

foreach(folder IN ITEMS core sizes checkers attrs shapes rules ops compatibility testing model graph values safety)
  opvet_add_tests(${folder})
endforeach()
opvet_add_tests(attrs/boost NEEDS boost)
opvet_add_tests(adapters/dlpack NEEDS dlpack)
opvet_add_tests(adapters/json NEEDS json)
opvet_add_tests(adapters/onnx NEEDS onnx)
opvet_add_tests(adapters/torch_export NEEDS json)

add_subdirectory(benchmarks EXCLUDE_FROM_ALL)
add_subdirectory(builds)
add_subdirectory(conformance EXCLUDE_FROM_ALL)
add_subdirectory(consumers)
add_subdirectory(docs)
add_subdirectory(opvet_check)
add_subdirectory(fast_math)
add_subdirectory(fuzz EXCLUDE_FROM_ALL)
