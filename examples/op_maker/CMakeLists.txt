opvet_add_example(op_maker SOURCES main.cpp kernel.cpp ops.cpp)
