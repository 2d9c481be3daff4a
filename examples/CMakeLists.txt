# opvet_add_example(<name> SOURCES <file>... [NEEDS <package>...])
# A test holds the example to the expected_output.txt beside it.
function(opvet_add_example name)
  opvet_add_program(${name} ${ARGN})
  if(TARGET ${name})
    set_target_properties(${name} PROPERTIES UNITY_BUILD ON)
    add_test(NAME examples/${name}
      COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:${name}>
              -DEXPECTED=${CMAKE_CURRENT_SOURCE_DIR}/expected_output.txt
              -P ${PROJECT_SOURCE_DIR}/tests/support/expect_output.cmake)
  endif()
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
list(FILTER lists EXCLUDE REGEX "/opvet-check/CMakeLists.txt$")  # which has an option of its own
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
