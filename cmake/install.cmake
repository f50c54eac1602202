# What `cmake --install` and `cpack` deliver. The installed tree can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS epca epca_static EXPORT epca INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES include/epca.h TYPE INCLUDE)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/epca)
write_basic_package_version_file(epca-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT epca NAMESPACE epca:: FILE epca-targets.cmake DESTINATION ${package_folder})
install(FILES cmake/epca-config.cmake ${PROJECT_BINARY_DIR}/epca-config-version.cmake
        DESTINATION ${package_folder})

file(RELATIVE_PATH way_to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/epca.pc.in epca.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/epca.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(EPCA_BUILD_COMMAND)
  install(TARGETS epca_command)
  install(FILES cli/completion.bash RENAME epca
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()
if(EPCA_BUILD_COMMAND AND NOT CMAKE_CROSSCOMPILING AND NOT EPCA_SANITIZE)
  add_custom_command(OUTPUT epca.1 DEPENDS epca_command COMMAND epca_command --manual > epca.1)
  add_custom_target(epca_manual ALL DEPENDS epca.1)
  install(FILES ${PROJECT_BINARY_DIR}/epca.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The epca maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gnuplot-nox | gnuplot")
include(CPack)
