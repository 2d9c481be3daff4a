opvet_add_example(exploding_gradients SOURCES main.cpp)
if(TARGET exploding_gradients AND CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  # A fused multiply-add rounds once where the expected output rounds twice.
  target_compile_options(exploding_gradients PRIVATE -ffp-contract=off)
endif()
