cmake_minimum_required(VERSION 3.25)
project(host LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 11)  # which the target must raise
find_package(opvet QUIET COMPONENTS complied)
if(opvet_FOUND)
  message(FATAL_ERROR "A misspelt component was found")
endif()
find_package(opvet ${VERSION} EXACT REQUIRED COMPONENTS compiled)

add_executable(host ../main.cpp)
target_link_libraries(host PRIVATE opvet::opvet)

# Through a shared library, which needs position-independent code.
add_library(ops SHARED ../main.cpp)
target_link_libraries(ops PRIVATE opvet::compiled)
add_executable(compiled_host ../main.cpp)
target_link_libraries(compiled_host PRIVATE opvet::compiled)
