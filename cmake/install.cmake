# What `cmake --install` installs, and CPack's packages of it.
include(GNUInstallDirs)

set(manual ${PROJECT_BINARY_DIR}/sinew.1.gz)
add_custom_command(OUTPUT ${manual}
  COMMAND sh ${PROJECT_SOURCE_DIR}/packaging/manual.sh $<TARGET_FILE:sinew> ${PROJECT_BINARY_DIR}/sinew.1
  COMMAND gzip -9nf ${PROJECT_BINARY_DIR}/sinew.1
  DEPENDS sinew packaging/manual.sh packaging/manual.awk
  VERBATIM)
add_custom_target(manual ALL DEPENDS ${manual})

install(TARGETS sinew)
install(FILES ${manual} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES packaging/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME sinew)
install(DIRECTORY scenes DESTINATION ${CMAKE_INSTALL_DATADIR}/sinew PATTERN out EXCLUDE)
install(FILES docs/scene.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/sinew)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md TYPE DOC OPTIONAL)

# Debian wants the terms in one file of this name.
read_files(copyright ${PROJECT_SOURCE_DIR}/LICENSE ${PROJECT_SOURCE_DIR}/NOTICE)
file(WRITE ${PROJECT_BINARY_DIR}/copyright "${copyright}")
install(FILES ${PROJECT_BINARY_DIR}/copyright TYPE DOC)

set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_SYSTEM_NAME linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "the sinew authors")
set(CPACK_PACKAGE_VENDOR "the sinew authors")
set(CPACK_PACKAGE_DESCRIPTION "sinew reads a YAML scene, steps it, and writes frames, a history and timings.\n\
It gives the same bits on every device, and runs sweeps and regression tests.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON) # the dependencies are read from the program itself
include(CPack)
