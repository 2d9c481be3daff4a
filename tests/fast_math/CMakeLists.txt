# Linked with the flag too, which makes the program start with subnormal numbers flushed to zero.
opvet_add_program(test_fast_math HEADER_ONLY SOURCES fast_math.cpp)
target_compile_options(test_fast_math PRIVATE -O2 -ffast-math)
target_link_options(test_fast_math PRIVATE -ffast-math)
add_test(NAME fast_math COMMAND test_fast_math)
