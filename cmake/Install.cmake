# Install rules. The CMake package and the pkg-config files still work once the prefix has moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# tamis_install_library(<library> <description> <pkg-config requirement> <static link flags>)
function(tamis_install_library library description requires private_flags)
    install(TARGETS ${library}-static ${library}-shared EXPORT tamis-targets
            INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

    cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR
               BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR} OUTPUT_VARIABLE lib_to_include)
    list(JOIN private_flags " " private_flags)
    configure_file(cmake/tamis.pc.in ${library}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${library}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

install(DIRECTORY include/tamis TYPE INCLUDE REGEX "/(descriptor|formats|store)[.]h$" EXCLUDE)
tamis_install_library(tamis "${PROJECT_DESCRIPTION}" "" "-pthread;-lm")

if(TARGET tamis-formats-static)
    install(FILES include/tamis/descriptor.h include/tamis/formats.h include/tamis/store.h
            DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/tamis)
    tamis_install_library(tamis-formats "Sources and outputs on disk for Tamis"
                          "tamis = ${PROJECT_VERSION}" "${tamis_formats_flags}")
endif()
if(TARGET tamis-cli)
    install(TARGETS tamis-cli)
endif()

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/tamis)
write_basic_package_version_file(tamis-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT tamis-targets NAMESPACE tamis:: DESTINATION ${package_dir})
install(FILES cmake/tamis-config.cmake ${PROJECT_BINARY_DIR}/tamis-config-version.cmake
        DESTINATION ${package_dir})
