opvet_add_example(mini_framework SOURCES main.cpp models.cpp ops.cpp)
