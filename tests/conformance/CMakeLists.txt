# Each file is a program, conformance_<file>, that takes the unpacked corpus. A line
# "// Needs: <package>..." names its optional packages other than nlohmann-json.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  opvet_read_needs(${source} needs)
  opvet_add_program(conformance_${name} SOURCES ${source} NEEDS json ${needs})
  if(TARGET conformance_${name})
    target_include_directories(conformance_${name} PRIVATE .. ${PROJECT_SOURCE_DIR}/examples)
  endif()
endforeach()
