# Each file is a program, bench_<file>. A line "// Needs: <package>..." names its optional packages.
if(NOT TARGET opvet_with_benchmark)
  return()
endif()

add_library(bench_main OBJECT support/main.cpp)
target_link_libraries(bench_main PUBLIC opvet_with_benchmark allocation_counter fmt::fmt)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  opvet_read_needs(${source} needs)
  opvet_add_program(bench_${name} HEADER_ONLY SOURCES ${source} NEEDS ${needs})
  if(TARGET bench_${name})
    target_link_libraries(bench_${name} PRIVATE bench_main allocation_counter)
    target_include_directories(bench_${name} PRIVATE ${PROJECT_SOURCE_DIR}/examples)
  endif()
endforeach()
