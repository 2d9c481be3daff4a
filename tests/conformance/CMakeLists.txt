# Each file is a program, conformance_<file>, that takes the unpacked corpus. A line
# "// Needs: <package>..." names its optional packages other than nlohmann-json.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(NOT OPVET_BUILD_CHECK)
  list(FILTER sources EXCLUDE REGEX "/edges\\.cpp$")  # which runs opvet-check
endif()
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  opvet_read_needs(${source} needs)
  opvet_add_program(conformance_${name} SOURCES ${source} NEEDS json ${needs})
  if(TARGET conformance_${name})
    target_include_directories(conformance_${name} PRIVATE .. ${PROJECT_SOURCE_DIR}/examples)
  endif()
endforeach()
if(TARGET conformance_edges)
  target_compile_definitions(conformance_edges PRIVATE OPVET_CHECK_PATH="$<TARGET_FILE:opvet-check>")
  add_dependencies(conformance_edges opvet-check)
endif()
