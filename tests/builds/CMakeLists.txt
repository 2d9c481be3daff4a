# The checks of a build that need only this build's compiler. run.sh has the others.
add_test(NAME builds/layers
  COMMAND ${CMAKE_COMMAND} -DINCLUDE=${PROJECT_SOURCE_DIR}/include
          -P ${CMAKE_CURRENT_SOURCE_DIR}/layers.cmake)

opvet_add_program(no_exceptions HEADER_ONLY SOURCES every_layer.cpp)
target_compile_options(no_exceptions PRIVATE -fno-exceptions -fno-rtti)
add_test(NAME builds/no_exceptions
  COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:no_exceptions>
          -DEXPECTED=${CMAKE_CURRENT_SOURCE_DIR}/expected_output.txt
          -P ${PROJECT_SOURCE_DIR}/tests/support/expect_output.cmake)

set(includes $<TARGET_PROPERTY:no_exceptions,INCLUDE_DIRECTORIES>)
set(flags -I$<JOIN:${includes},$<SEMICOLON>-I>)
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  string(APPEND flags $<SEMICOLON>-ferror-limit=0)
endif()
add_test(NAME builds/misuse
  COMMAND ${CMAKE_COMMAND} -DCXX=${CMAKE_CXX_COMPILER} -DFLAGS=${flags}
          -DINCLUDE=${PROJECT_SOURCE_DIR}/include -P ${CMAKE_CURRENT_SOURCE_DIR}/misuse.cmake)
