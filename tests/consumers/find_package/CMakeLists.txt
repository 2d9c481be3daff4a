cmake_minimum_required(VERSION 3.25)
project(host LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 11)  # which the target must raise
find_package(opvet ${VERSION} EXACT REQUIRED)

add_executable(host ../main.cpp)
target_link_libraries(host PRIVATE opvet::opvet)
