# `cmake --install`, and the .deb that `cpack` makes of it. The lessons, headers and icons are inside the programs.
include(GNUInstallDirs)
set(packaging ${PROJECT_SOURCE_DIR}/packaging)

install(TARGETS warpdesk-worker)
install(FILES ${packaging}/warpdesk-worker.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
if(NOT WARPDESK_CLIENTS)
    return()
endif()

install(TARGETS warpdesk-cli warpdesk-nvcc)
# The programs find this and the runtime library from their own folder, so the place is the same on every system.
install(TARGETS warpdesk-injection LIBRARY DESTINATION lib/warpdesk)
install(FILES ${PROJECT_BINARY_DIR}/warpdesk-cli.1 ${packaging}/warpdesk-nvcc.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${packaging}/completion.bash
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME warpdesk-cli)
install(FILES ${packaging}/completion.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions RENAME _warpdesk-cli)
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/warpdesk)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/warpdesk)
if(NOT WARPDESK_WINDOW)
    return()
endif()

install(TARGETS warpdesk)
install(FILES ${packaging}/warpdesk.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${packaging}/warpdesk.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES ${packaging}/warpdesk.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
install(FILES resources/icons/warpdesk.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME warpdesk)
set(CPACK_PACKAGE_CONTACT "The Warpdesk project")
set(CPACK_PACKAGE_DESCRIPTION "Edits and compiles CUDA kernels, explains mismatches between their C prototypes and
their PTX, and runs them on a GPU or on a built-in CPU device. NVIDIA's compiler is not included.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps cannot see what is loaded at run time.
string(REPLACE ".so." "" matio_package ${WARPDESK_MATIO_LIBRARY})
set(CPACK_DEBIAN_PACKAGE_DEPENDS "${matio_package}, qt6-qpa-plugins, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++, python3-pip, ca-certificates, openssh-client")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang-format")
include(CPack)
