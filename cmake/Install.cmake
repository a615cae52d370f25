# Install rules. The CMake package and the pkg-config files still work once the prefix has moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

write_basic_package_version_file(tamis-config-version.cmake COMPATIBILITY SameMajorVersion)

# A step of tamis_install(), whose variables it sees.
function(tamis_install_library library description requires private_flags)
    install(TARGETS ${library}-static ${library}-shared EXPORT ${component}-targets
            DESTINATION ${libdir} ${rule} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

    cmake_path(ABSOLUTE_PATH libdir BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE from)
    cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR
               BASE_DIRECTORY ${from} OUTPUT_VARIABLE lib_to_include)
    list(JOIN private_flags " " private_flags)
    set(pc ${PROJECT_BINARY_DIR}/pkgconfig/${component}/${library}.pc)
    configure_file(cmake/tamis.pc.in ${pc} @ONLY)
    install(FILES ${pc} DESTINATION ${libdir}/pkgconfig ${rule})
endfunction()

# tamis_install(<component> <folder of the libraries> [EXCLUDE_FROM_ALL])
# Each component is all of Tamis, so that one build serves packages of different layouts.
function(tamis_install component libdir)
    set(rule COMPONENT ${component} ${ARGN})

    install(DIRECTORY include/tamis TYPE INCLUDE ${rule}
            REGEX "/(descriptor|formats|storage|store)[.]h$" EXCLUDE)
    tamis_install_library(tamis "${PROJECT_DESCRIPTION}" "" "-pthread;-lm")
    if(TAMIS_FORMATS)
        install(FILES include/tamis/descriptor.h include/tamis/formats.h include/tamis/storage.h
                include/tamis/store.h
                DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/tamis ${rule})
        tamis_install_library(tamis-formats "Sources and outputs on disk for Tamis"
                              "tamis = ${PROJECT_VERSION}" "${tamis_formats_flags}")
        install(TARGETS tamis-cli ${rule})
    endif()

    install(EXPORT ${component}-targets FILE tamis-targets.cmake NAMESPACE tamis::
            DESTINATION ${libdir}/cmake/tamis ${rule})
    install(FILES cmake/tamis-config.cmake ${PROJECT_BINARY_DIR}/tamis-config-version.cmake
            DESTINATION ${libdir}/cmake/tamis ${rule})

    if(PROJECT_IS_TOP_LEVEL)
        install(FILES README.md CHANGELOG.md ${tamis_notices} TYPE DOC ${rule})
        # The manual links to the headers and to the DuckDB extension, which is its worked example.
        install(DIRECTORY docs examples include TYPE DOC ${rule})
        install(DIRECTORY engines/duckdb DESTINATION ${CMAKE_INSTALL_DOCDIR}/engines ${rule}
                USE_SOURCE_PERMISSIONS)
    endif()
endfunction()

tamis_install(tamis ${CMAKE_INSTALL_LIBDIR})
