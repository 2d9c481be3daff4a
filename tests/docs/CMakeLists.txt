# Compiles and runs the code of each page of the manual; extract.cmake says how a page is read.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(page IN LISTS pages)
  opvet_read_needs(${page} needs)
  file(STRINGS ${page} has_code REGEX "^```cpp" LIMIT_COUNT 1)
  if(NOT has_code)
    continue()
  endif()
  cmake_path(GET page STEM name)
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/${name})
  add_custom_command(OUTPUT ${stem}.cpp ${stem}.txt
    COMMAND ${CMAKE_COMMAND} -DPAGE=${page} -DSTEM=${stem} -P ${CMAKE_CURRENT_SOURCE_DIR}/extract.cmake
    DEPENDS ${page} extract.cmake)
  opvet_add_program(docs_${name} SOURCES ${stem}.cpp NEEDS ${needs})
  if(TARGET docs_${name})
    target_compile_options(docs_${name} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-Wno-unused>)
    add_test(NAME docs/${name}
      COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:docs_${name}> -DEXPECTED=${stem}.txt
              -P ${PROJECT_SOURCE_DIR}/tests/support/expect_output.cmake)
  endif()
endforeach()

add_test(NAME docs/error_reference
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/error_reference.cmake)
