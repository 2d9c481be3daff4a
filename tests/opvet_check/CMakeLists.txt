# Runs the program itself, so it is no unit test.
if(OPVET_BUILD_CHECK AND OPVET_INSTALL AND UNIX)
  opvet_add_program(test_opvet_check NEEDS json zip cli11 onnx
    SOURCES custom_ops_test.cpp pipeline_test.cpp program_test.cpp sizes_test.cpp)
endif()
if(TARGET test_opvet_check)
  target_link_libraries(test_opvet_check PRIVATE test_main)
  target_include_directories(test_opvet_check PRIVATE ..)
  target_compile_definitions(test_opvet_check PRIVATE
    CMAKE_PATH="${CMAKE_COMMAND}"
    OPVET_CHECK_PATH="$<TARGET_FILE:opvet-check>"
    OPVET_CHECK_BUILD_FOLDER="$<TARGET_PROPERTY:opvet-check,BINARY_DIR>"
    OPVET_VERSION_TEXT="${PROJECT_VERSION}")
  set_target_properties(test_opvet_check PROPERTIES UNITY_BUILD ON)
  add_dependencies(test_opvet_check opvet-check)
  add_test(NAME opvet_check COMMAND test_opvet_check)
endif()
