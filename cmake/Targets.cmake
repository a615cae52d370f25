# Each folder compiles once, into object libraries that serve both the static and the shared build.

find_package(Threads REQUIRED)
find_package(PkgConfig)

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
endfunction()

# tamis_add_objects(<tamis or tamis-formats> <target> <source>...)
function(tamis_add_objects library target)
    add_library(${target} OBJECT ${ARGN})
    tamis_configure(${target})
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
    set_property(GLOBAL APPEND PROPERTY ${library}_OBJECTS $<TARGET_OBJECTS:${target}>)
endfunction()

# Makes <library>-static and <library>-shared.
function(tamis_add_library library)
    get_property(objects GLOBAL PROPERTY ${library}_OBJECTS)
    add_library(${library}-static STATIC ${objects})
    set_target_properties(${library}-static PROPERTIES OUTPUT_NAME ${library})
    if(library STREQUAL tamis)
        target_link_libraries(${library}-static PRIVATE Threads::Threads m)
    else()
        target_link_libraries(${library}-static PUBLIC tamis-static PRIVATE zstd lz4)
    endif()
endfunction()
