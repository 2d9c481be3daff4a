cmake_minimum_required(VERSION 3.25)
project(host LANGUAGES CXX)

option(BUILD_TESTING "The host's own tests, which must not bring opvet's" ON)

include(FetchContent)
FetchContent_Declare(opvet GIT_REPOSITORY ${URL} GIT_TAG v${VERSION})
FetchContent_MakeAvailable(opvet)

add_executable(host ../main.cpp)
target_link_libraries(host PRIVATE opvet::opvet)
install(TARGETS host)
