# Each test adds opvet to a small project in one of the documented ways; consume.cmake has the steps.
get_target_property(fmt_is_installed fmt::fmt IMPORTED)
find_package(Git QUIET)
if(NOT fmt_is_installed OR NOT Git_FOUND OR NOT PkgConfig_FOUND)
  if(OPVET_REQUIRE_ALL)
    message(FATAL_ERROR "The consumer tests need git, pkg-config and an installed fmt")
  endif()
  message(STATUS "Skipping the consumer tests: they need git, pkg-config and an installed fmt")
  return()
endif()

foreach(way IN ITEMS find_package fetch_content add_subdirectory pkg_config)
  add_test(NAME consumers/${way}
    COMMAND ${CMAKE_COMMAND} -DWAY=${way} -DOPVET=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION}
            -DWORK=${CMAKE_CURRENT_BINARY_DIR}/${way} -DGIT=${GIT_EXECUTABLE}
            -DPKG_CONFIG=${PKG_CONFIG_EXECUTABLE} -P ${CMAKE_CURRENT_SOURCE_DIR}/consume.cmake)
  set_tests_properties(consumers/${way} PROPERTIES
    ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CMAKE_GENERATOR=${CMAKE_GENERATOR};fmt_DIR=${fmt_DIR}")
endforeach()
