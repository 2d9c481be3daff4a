# Defines opvet_implementation, the static library behind opvet::compiled, from its one source file.
# An installed package calls this too, so that the user's own flags compile it.
function(opvet_add_implementation source)
  add_library(opvet_implementation STATIC EXCLUDE_FROM_ALL ${source})
  target_link_libraries(opvet_implementation PRIVATE opvet::opvet)
  set_target_properties(opvet_implementation PROPERTIES POSITION_INDEPENDENT_CODE ON)
  # Without this, GCC inlines no public function of position-independent code into another.
  target_compile_options(opvet_implementation PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
endfunction()
