opvet_add_example(fused_attention SOURCES main.cpp)
