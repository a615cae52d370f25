cmake_minimum_required(VERSION 3.25)

file(STRINGS include/tamis/base.h version_line REGEX "^#define TAMIS_VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(tamis VERSION ${version} LANGUAGES C
        DESCRIPTION "Filters Arrow data at the speed of memory")

include(cmake/Options.cmake)
include(cmake/Targets.cmake)

foreach(folder kernels dispatch column filter zonemap scan)
    if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
        add_subdirectory(${folder})
    endif()
endforeach()
tamis_add_library(tamis)

if(TAMIS_FORMATS AND EXISTS ${PROJECT_SOURCE_DIR}/formats/CMakeLists.txt)
    add_subdirectory(formats)
    tamis_add_library(tamis-formats)
    if(EXISTS ${PROJECT_SOURCE_DIR}/cli/CMakeLists.txt)
        add_subdirectory(cli)
    endif()
endif()

if(TAMIS_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(TAMIS_BENCHMARKS AND EXISTS ${PROJECT_SOURCE_DIR}/bench/CMakeLists.txt)
    add_subdirectory(bench)
endif()
