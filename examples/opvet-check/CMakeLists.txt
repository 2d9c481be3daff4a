opvet_add_program(opvet-check SOURCES main.cpp archive.cpp pt2.cpp NEEDS json zip cli11)
if(TARGET opvet-check)
  set_target_properties(opvet-check PROPERTIES UNITY_BUILD ON)
endif()
