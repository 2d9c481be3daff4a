cmake_minimum_required(VERSION 3.25)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/opvet/version.hpp)
file(STRINGS include/opvet/version.hpp opvet_version REGEX "^#define OPVET_VERSION_")
list(TRANSFORM opvet_version REPLACE "^.* " "")
list(JOIN opvet_version "." opvet_version)

project(opvet VERSION ${opvet_version} LANGUAGES CXX
        DESCRIPTION "Checks an ML framework's ops as they are constructed")

option(OPVET_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(OPVET_BUILD_CHECK "Build the program opvet-check" ${OPVET_BUILD_EXAMPLES})
option(OPVET_INSTALL "Generate the install rules" ${PROJECT_IS_TOP_LEVEL})

include(cmake/Compiled.cmake)
include(cmake/Fmt.cmake)

add_library(opvet INTERFACE)
add_library(opvet::opvet ALIAS opvet)
file(GLOB_RECURSE opvet_headers CONFIGURE_DEPENDS include/opvet/*.hpp)
file(GLOB_RECURSE opvet_bodies CONFIGURE_DEPENDS include/opvet/*.ipp)
target_sources(opvet
  INTERFACE FILE_SET HEADERS BASE_DIRS include FILES ${opvet_headers}
  INTERFACE FILE_SET bodies TYPE HEADERS BASE_DIRS include FILES ${opvet_bodies})
# A host that verifies header sets need not have the adapters' libraries. `./dev headers` does it.
set_target_properties(opvet PROPERTIES VERIFY_INTERFACE_HEADER_SETS OFF)
target_compile_features(opvet INTERFACE cxx_std_17)
target_link_libraries(opvet INTERFACE fmt::fmt)

# An interface, so that a host can export a target that links it without installing our library.
opvet_add_implementation(src/opvet.cpp)
add_library(opvet_compiled INTERFACE)
add_library(opvet::compiled ALIAS opvet_compiled)
set_target_properties(opvet_compiled PROPERTIES EXPORT_NAME compiled)
target_compile_definitions(opvet_compiled INTERFACE OPVET_COMPILED)
target_link_libraries(opvet_compiled INTERFACE opvet $<BUILD_INTERFACE:opvet_implementation>)

if(OPVET_INSTALL)
  include(cmake/Install.cmake)
endif()

# BUILD_TESTING belongs to the top-level project, so a host's tests never pull in ours.
if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests" ON)
endif()
if(OPVET_BUILD_EXAMPLES OR OPVET_BUILD_CHECK OR (PROJECT_IS_TOP_LEVEL AND BUILD_TESTING))
  include(cmake/Development.cmake)
endif()
if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
if(OPVET_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(OPVET_BUILD_CHECK)
  add_subdirectory(examples/opvet-check)
endif()
