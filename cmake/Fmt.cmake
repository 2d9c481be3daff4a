# Provides fmt::fmt: the host's own target, else an installed package, else a pinned release.
if(NOT TARGET fmt::fmt)
  include(FetchContent)
  set(FMT_INSTALL ${OPVET_INSTALL})
  FetchContent_Declare(fmt
    GIT_REPOSITORY https://github.com/fmtlib/fmt.git
    GIT_TAG 12.1.0
    GIT_SHALLOW ON
    SYSTEM
    FIND_PACKAGE_ARGS 9 CONFIG GLOBAL)
  FetchContent_MakeAvailable(fmt)
  # A fetched fmt is a static library, and most hosts are shared ones.
  get_target_property(opvet_fmt_is_installed fmt::fmt IMPORTED)
  if(NOT opvet_fmt_is_installed)
    set_target_properties(fmt PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
endif()
