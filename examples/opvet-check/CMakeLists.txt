# Asked for on its own, it is not skipped for a missing package.
if(NOT OPVET_BUILD_EXAMPLES)
  set(OPVET_REQUIRE_ALL ON)
endif()
opvet_add_program(opvet-check SOURCES main.cpp archive.cpp onnx.cpp print.cpp pt2.cpp sizes.cpp
  NEEDS json zip cli11 onnx)
if(TARGET opvet-check)
  set_target_properties(opvet-check PROPERTIES UNITY_BUILD ON)
  if(OPVET_INSTALL)
    install(TARGETS opvet-check)
  endif()
endif()
