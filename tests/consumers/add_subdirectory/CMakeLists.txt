# A host with a fmt of its own, which installs and exports a library that links opvet.
cmake_minimum_required(VERSION 3.25)
project(host LANGUAGES CXX)

find_path(fmt_headers fmt/format.h HINTS $ENV{fmt_DIR}/../../../include REQUIRED)
add_library(fmt INTERFACE)
add_library(fmt::fmt ALIAS fmt)
target_include_directories(fmt SYSTEM INTERFACE $<BUILD_INTERFACE:${fmt_headers}>)
target_compile_definitions(fmt INTERFACE FMT_HEADER_ONLY)
install(TARGETS fmt EXPORT fmt)
install(EXPORT fmt NAMESPACE fmt:: DESTINATION share/cmake/host)
export(EXPORT fmt NAMESPACE fmt::)

set(OPVET_INSTALL ON)
add_subdirectory(${OPVET} opvet)
if(DEFINED fmt_DIR)
  message(FATAL_ERROR "opvet looked for a fmt other than the host's")
endif()

add_library(ops INTERFACE)
target_link_libraries(ops INTERFACE opvet::opvet)
install(TARGETS ops EXPORT host)
install(EXPORT host NAMESPACE host:: DESTINATION share/cmake/host)
install(FILES host-config.cmake DESTINATION share/cmake/host)
export(EXPORT host NAMESPACE host::)

add_executable(host ../main.cpp)
target_link_libraries(host PRIVATE ops)
