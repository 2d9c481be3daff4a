include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(opvet_config_dir ${CMAKE_INSTALL_DATADIR}/cmake/opvet)

install(TARGETS opvet EXPORT opvet FILE_SET HEADERS FILE_SET bodies
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS opvet_compiled EXPORT opvet)
install(EXPORT opvet NAMESPACE opvet:: FILE opvet-targets.cmake DESTINATION ${opvet_config_dir})
# A host can export() a target from its build tree only if what it links is exported too.
export(TARGETS opvet opvet_compiled opvet_implementation NAMESPACE opvet:: FILE opvet-targets.cmake)
install(FILES src/opvet.cpp DESTINATION ${CMAKE_INSTALL_DATADIR}/opvet)

# Programs keep working, so any newer version will do.
write_basic_package_version_file(opvet-config-version.cmake
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES cmake/opvet-config.cmake cmake/Compiled.cmake ${PROJECT_BINARY_DIR}/opvet-config-version.cmake
  DESTINATION ${opvet_config_dir})

# The path is relative to the file itself, so an installed tree can be moved.
file(RELATIVE_PATH opvet_pc_to_include
  ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/opvet.pc.in opvet.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/opvet.pc DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)
# Not CMAKE_INSTALL_DOCDIR, which inside a host's project is the host's folder.
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/opvet)
