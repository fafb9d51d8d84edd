# CPack reads this for each kind of package. A .deb depends on the distribution's libraries instead
# of carrying copies.
if(CPACK_GENERATOR STREQUAL DEB)
  list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build)
  set(CPACK_INSTALL_CMAKE_PROJECTS "${build}" supercall program / "${build}" supercall debian /)
endif()
