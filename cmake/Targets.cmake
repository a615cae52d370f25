# Each folder compiles into two object libraries. In the one for the static libraries every symbol
# is hidden, so a host's shared library exports nothing of ours. The other is for our shared ones.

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

# tamis_add_objects_to(<tamis or tamis-formats> <static, shared or both> <target> <source>...)
function(tamis_add_objects_to library kinds target)
    add_library(${target} OBJECT EXCLUDE_FROM_ALL ${ARGN})
    tamis_configure(${target})
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
    target_link_libraries(${target} PRIVATE ${${library}_uses})
    foreach(kind IN LISTS kinds)
        set_property(GLOBAL APPEND PROPERTY ${library}_${kind} $<TARGET_OBJECTS:${target}>)
    endforeach()
endfunction()

# tamis_add_objects(<tamis or tamis-formats> <target> <source>...)
function(tamis_add_objects library target)
    tamis_add_objects_to(${library} static ${target} ${ARGN})
    target_compile_definitions(${target} PRIVATE TAMIS_API=)

    tamis_add_objects_to(${library} shared ${target}-exported ${ARGN})
    # libtamis-formats.so calls the private functions of libtamis.so, which tamis.map.in exports.
    if(library STREQUAL tamis)
        set_target_properties(${target}-exported PROPERTIES C_VISIBILITY_PRESET default)
        target_compile_options(${target}-exported PRIVATE -fno-semantic-interposition)
    endif()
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
    foreach(kind static shared)
        get_property(objects GLOBAL PROPERTY ${library}_${kind})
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
    # Calls within a library stay direct, and a missing symbol is an error at load, not at a call.
    target_link_options(${library}-shared PRIVATE
        LINKER:--exclude-libs,ALL LINKER:--version-script=${exports} LINKER:-Bsymbolic,-z,now)
    if(NOT TAMIS_SANITIZE)
        target_link_options(${library}-shared PRIVATE LINKER:--no-undefined)
    endif()
    if(NOT TAMIS_INSTALL)
        set_target_properties(${library}-shared PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()

    if(BUILD_SHARED_LIBS)
        add_library(tamis::${name} ALIAS ${library}-shared)
    else()
        add_library(tamis::${name} ALIAS ${library}-static)
    endif()
endfunction()

# Builds a library on libtamis. The shared one finds libtamis.so beside itself.
function(tamis_link_core library)
    target_link_libraries(${library}-static PUBLIC tamis-static)
    target_link_libraries(${library}-shared PUBLIC tamis-shared)
    set_target_properties(${library}-shared PROPERTIES
        INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)
endfunction()
