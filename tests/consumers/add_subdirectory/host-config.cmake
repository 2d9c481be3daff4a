include(CMakeFindDependencyMacro)
include(${CMAKE_CURRENT_LIST_DIR}/fmt.cmake)
find_dependency(opvet)
include(${CMAKE_CURRENT_LIST_DIR}/host.cmake)
