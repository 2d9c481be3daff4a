# What the tests, benchmarks and examples share. The library itself uses none of it.

option(OPVET_WARNINGS_AS_ERRORS "Fail the project's own builds on a warning" OFF)
option(OPVET_REQUIRE_ALL "Fail, rather than skip a program, if an optional package is missing" OFF)

set(CMAKE_CXX_EXTENSIONS OFF)

# Each optional package that is installed becomes the target opvet_with_<name>.
function(opvet_optional name found)
  if(found)
    add_library(opvet_with_${name} INTERFACE)
    target_link_libraries(opvet_with_${name} INTERFACE ${ARGN})
  endif()
endfunction()

find_package(nlohmann_json 3.11 CONFIG QUIET)
opvet_optional(json "${nlohmann_json_FOUND}" nlohmann_json::nlohmann_json)

find_package(benchmark CONFIG QUIET)
opvet_optional(benchmark "${benchmark_FOUND}" benchmark::benchmark)

find_package(Boost 1.71 CONFIG QUIET)
opvet_optional(boost "${Boost_FOUND}" Boost::headers)

find_package(CLI11 CONFIG QUIET)
opvet_optional(cli11 "${CLI11_FOUND}" CLI11::CLI11)

find_package(dlpack CONFIG QUIET)
opvet_optional(dlpack "${dlpack_FOUND}" dlpack::dlpack)

# Through pkg-config, as Debian's CMake package for libzip demands its command-line tools.
find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  pkg_check_modules(libzip QUIET IMPORTED_TARGET libzip)
endif()
opvet_optional(zip "${libzip_FOUND}" PkgConfig::libzip)

# ONNX's package uses protobuf's targets without finding them.
find_package(Protobuf QUIET)
if(Protobuf_FOUND)
  find_package(ONNX CONFIG QUIET)
endif()
opvet_optional(onnx "${ONNX_FOUND}" $<IF:$<TARGET_EXISTS:ONNX::onnx>,ONNX::onnx,onnx> protobuf::libprotobuf)

function(opvet_enable_warnings target)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion)
  endif()
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${OPVET_WARNINGS_AS_ERRORS})
endfunction()

opvet_enable_warnings(opvet_implementation)
set_target_properties(opvet_implementation PROPERTIES CXX_EXTENSIONS OFF)

# opvet_add_program(<name> [HEADER_ONLY] SOURCES <file>... [NEEDS <package>...])
# Defines the executable, unless a package that it needs is missing. It links opvet::compiled, unless
# it is HEADER_ONLY because its own flags must reach all of opvet.
function(opvet_add_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "HEADER_ONLY" "" "SOURCES;NEEDS")
  foreach(package IN LISTS arg_NEEDS)
    if(NOT TARGET opvet_with_${package})
      if(OPVET_REQUIRE_ALL)
        message(FATAL_ERROR "${name} needs ${package}, which is not installed")
      endif()
      message(STATUS "Skipping ${name}: ${package} is not installed")
      return()
    endif()
  endforeach()
  list(TRANSFORM arg_NEEDS PREPEND opvet_with_)
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE $<IF:$<BOOL:${arg_HEADER_ONLY}>,opvet::opvet,opvet::compiled> ${arg_NEEDS})
  opvet_enable_warnings(${name})
endfunction()

# The packages after "Needs:" in a file's comment, as a list.
function(opvet_read_needs file result)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(STRINGS ${file} line REGEX "^(//|<!--) Needs: " LIMIT_COUNT 1)
  string(REGEX REPLACE "^.* Needs: | -->$" "" line "${line}")
  separate_arguments(line)
  set(${result} ${line} PARENT_SCOPE)
endfunction()
