include(GNUInstallDirs)

# The program writes its own manual page and completions, from the options that it parses.
set(manual "${PROJECT_BINARY_DIR}/generated")
add_custom_command(TARGET supercall POST_BUILD VERBATIM
  COMMAND supercall manual man > "${manual}/supercall.1"
  COMMAND supercall manual bash > "${manual}/supercall.bash"
  COMMAND supercall manual zsh > "${manual}/_supercall")

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
install(TARGETS supercall RUNTIME_DEPENDENCY_SET needed RUNTIME)
install(FILES "${manual}/supercall.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES "${manual}/supercall.bash" RENAME supercall
        DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
install(FILES README.md LICENSE CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

# Debian's zsh looks in site-functions only under /usr/local. Package.cmake picks one of these.
install(FILES "${manual}/_supercall" COMPONENT portable
        DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/site-functions")
install(FILES "${manual}/_supercall" COMPONENT debian EXCLUDE_FROM_ALL
        DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions")
install(FILES LICENSE COMPONENT debian EXCLUDE_FROM_ALL RENAME copyright TYPE DOC)

# The shared libraries go with the program, all but the system's C and C++ runtime: they may have
# come from .deps, and a tarball goes to machines that lack them. On macOS they stay where they are.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  install(RUNTIME_DEPENDENCY_SET needed
          PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread)\\.so"
          POST_EXCLUDE_REGEXES "^(/usr)?/lib.*/lib(stdc\\+\\+|gcc_s)\\."
          LIBRARY DESTINATION lib/supercall COMPONENT portable)
  set_target_properties(supercall PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/supercall")
  # The older kind of search path also serves the libraries' own needs.
  target_link_options(supercall PRIVATE LINKER:--disable-new-dtags)
endif()
# CMake would otherwise pad build/supercall's search path with empty entries, to be rewritten at
# installation, and an empty entry loads libraries from whatever folder the user is in.
set_target_properties(supercall PROPERTIES BUILD_WITH_INSTALL_RPATH ON
                                           INSTALL_RPATH_USE_LINK_PATH ON)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_CONTACT "The supercall authors")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_PACKAGE_DESCRIPTION
    "Times chains of super calls in the interpreter and under each JIT, and compares
builds of Ruby, with confidence intervals.")
string(TOLOWER "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_SYSTEM_NAME)
set(CPACK_PROJECT_CONFIG_FILE "${PROJECT_SOURCE_DIR}/cmake/Package.cmake")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Most users measure a Ruby of their own.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ruby, linux-perf")
include(CPack)
