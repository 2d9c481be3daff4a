# Stops the configuration if a project named opvet looks for any package but fmt.
macro(refuse_all_but_fmt method name)
  if(PROJECT_NAME STREQUAL "opvet" AND NOT "${name}" STREQUAL "fmt")
    message(FATAL_ERROR "opvet looked for ${name}")
  endif()
endmacro()

cmake_language(SET_DEPENDENCY_PROVIDER refuse_all_but_fmt
  SUPPORTED_METHODS FIND_PACKAGE FETCHCONTENT_MAKEAVAILABLE_SERIAL)
