# CPack reads this for each generator. The components are those of tamis_install().

set(component tamis)
if(CPACK_GENERATOR STREQUAL DEB)
    set(component deb)
endif()
set(CPACK_INSTALL_CMAKE_PROJECTS ${CPACK_TAMIS_BUILD} tamis ${component} /)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
