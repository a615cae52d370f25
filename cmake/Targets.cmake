# Each folder compiles once, into object libraries that serve both the static and the shared build.

# Our language level and warnings, for any target of the project.
function(tamis_configure target)
    set_target_properties(${target} PROPERTIES
        C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
        C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
    target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include)
    target_compile_options(${target} PRIVATE
        -Wall -Wextra -Wpedantic -Wshadow -Wvla -Wundef -Wformat=2
        $<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes -Wstrict-prototypes>
        $<$<BOOL:${TAMIS_WERROR}>:-Werror>)
    if(TAMIS_SANITIZE)
        target_compile_options(${target} PRIVATE
            -fsanitize=${TAMIS_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
        target_link_options(${target} PRIVATE -fsanitize=${TAMIS_SANITIZE})
    endif()
    # GCC defines this itself.
    if(TAMIS_SANITIZE MATCHES address AND CMAKE_C_COMPILER_ID MATCHES Clang)
        target_compile_definitions(${target} PRIVATE __SANITIZE_ADDRESS__)
    endif()
endfunction()

# A parent project builds only what it links or installs.
function(tamis_build_on_demand target)
    if(NOT PROJECT_IS_TOP_LEVEL AND NOT TAMIS_INSTALL)
        set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
endfunction()

# tamis_add_objects(<tamis or tamis-formats> <target> <source>...)
function(tamis_add_objects library target)
    add_library(${target} OBJECT EXCLUDE_FROM_ALL ${ARGN})
    tamis_configure(${target})
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
    target_link_libraries(${target} PRIVATE ${${library}_uses})
    set_property(GLOBAL APPEND PROPERTY ${library}_OBJECTS $<TARGET_OBJECTS:${target}>)
endfunction()

# tamis_mark_cold(<source>...)
# For sources that run once for a filter, a schema or a file, where -O3 adds only size.
function(tamis_mark_cold)
    set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
endfunction()

# tamis_add_library(<library> <public name> <link>...)
# Makes tamis::<public name>-static and -shared, and tamis::<public name> for the one that
# BUILD_SHARED_LIBS chooses.
function(tamis_add_library library name)
    get_property(objects GLOBAL PROPERTY ${library}_OBJECTS)
    foreach(kind static shared)
        set(target ${library}-${kind})
        string(TOUPPER ${kind} type)
        add_library(${target} ${type} ${objects})
        add_library(tamis::${name}-${kind} ALIAS ${target})
        tamis_configure(${target})
        set_target_properties(${target} PROPERTIES
            OUTPUT_NAME ${library} EXPORT_NAME ${name}-${kind} LINKER_LANGUAGE C)
        target_include_directories(${target} INTERFACE
            $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
        target_link_libraries(${target} PRIVATE ${ARGN})
        tamis_build_on_demand(${target})
    endforeach()

    set(exports ${PROJECT_BINARY_DIR}/${library}.map)
    configure_file(${PROJECT_SOURCE_DIR}/cmake/${library}.map.in ${exports} @ONLY)
    set_target_properties(${library}-shared PROPERTIES
        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS ${exports})
    target_link_options(${library}-shared PRIVATE
        LINKER:--exclude-libs,ALL LINKER:--version-script=${exports})

    if(BUILD_SHARED_LIBS)
        add_library(tamis::${name} ALIAS ${library}-shared)
    else()
        add_library(tamis::${name} ALIAS ${library}-static)
    endif()
endfunction()

# Builds a library on libtamis. The shared one finds tamis_* in the shared libtamis, beside it, and
# then takes a hidden copy of the private helpers that it needs from the static one. Those
# read private structs, so it also asks for a symbol whose version names this very release.
function(tamis_link_core library)
    target_link_libraries(${library}-static PUBLIC tamis-static)
    target_link_libraries(${library}-shared
        PUBLIC tamis-shared PRIVATE $<BUILD_INTERFACE:tamis-static>)
    set_target_properties(${library}-shared PROPERTIES
        INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)
    target_sources(tamis-shared PRIVATE ${PROJECT_SOURCE_DIR}/base/release.c)
    target_sources(${library}-shared PRIVATE ${PROJECT_SOURCE_DIR}/formats/release.c)
endfunction()
