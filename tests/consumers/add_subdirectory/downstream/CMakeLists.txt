# A user of the installed host. Generating it resolves every target that the host exported.
cmake_minimum_required(VERSION 3.25)
project(downstream LANGUAGES CXX)

find_package(host REQUIRED)
add_executable(downstream ../../main.cpp)
target_link_libraries(downstream PRIVATE host::compiled_ops)
