opvet_add_program(opvet-check SOURCES main.cpp archive.cpp onnx.cpp pt2.cpp NEEDS json zip cli11 onnx)
if(TARGET opvet-check)
  set_target_properties(opvet-check PROPERTIES UNITY_BUILD ON)
endif()
