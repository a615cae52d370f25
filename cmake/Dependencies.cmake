# Everything that the libraries need. Only cache entries named TAMIS_* are set.

find_package(Threads REQUIRED)

# tamis_require(<name> HEADER <file> [LIBRARY <name>] PACKAGE <Debian's> [WITHOUT <option>])
# Makes the imported target tamis-<name>, or stops and says what to do.
function(tamis_require name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER;LIBRARY;PACKAGE;WITHOUT" "")
    string(TOUPPER "TAMIS_${name}" prefix)
    string(REPLACE - _ prefix ${prefix})
    find_path(${prefix}_INCLUDE_DIR ${arg_HEADER})
    if(arg_LIBRARY)
        find_library(${prefix}_LIBRARY ${arg_LIBRARY})
    endif()
    mark_as_advanced(${prefix}_INCLUDE_DIR ${prefix}_LIBRARY)

    if(NOT ${prefix}_INCLUDE_DIR OR (arg_LIBRARY AND NOT ${prefix}_LIBRARY))
        set(advice "Install it (${arg_PACKAGE} on Debian), or add its prefix to CMAKE_PREFIX_PATH.")
        if(arg_WITHOUT)
            string(APPEND advice " To build without it, pass -D${arg_WITHOUT}=OFF.")
        endif()
        message(FATAL_ERROR "Tamis needs ${name} (${arg_HEADER}), which was not found. ${advice}")
    endif()

    add_library(tamis-${name} INTERFACE IMPORTED)
    target_include_directories(tamis-${name} INTERFACE ${${prefix}_INCLUDE_DIR})
    if(arg_LIBRARY)
        target_link_libraries(tamis-${name} INTERFACE ${${prefix}_LIBRARY})
    endif()
endfunction()

# A library of libtamis-formats. Once installed it is linked by name, wherever it was found here.
macro(tamis_require_for_formats name header package)
    tamis_require(${name} HEADER ${header} LIBRARY ${name} PACKAGE ${package} WITHOUT TAMIS_FORMATS)
    list(APPEND tamis-formats_uses tamis-${name})
    list(APPEND tamis_formats_links $<BUILD_INTERFACE:tamis-${name}> $<INSTALL_INTERFACE:${name}>)
    list(APPEND tamis_formats_flags -l${name})
    list(APPEND tamis_formats_packages ${package})
endmacro()

tamis_require(SIMDe HEADER simde/arm/neon.h PACKAGE libsimde-dev)
tamis_require(xxHash HEADER xxhash.h PACKAGE libxxhash-dev)

# <library>_uses: what its sources compile against.
set(tamis_uses tamis-SIMDe tamis-xxHash)
set(tamis-formats_uses tamis-xxHash)
set(tamis_formats_links "")
set(tamis_formats_flags "")
set(tamis_formats_packages "")
if(TAMIS_FORMATS)
    tamis_require_for_formats(zstd zstd.h libzstd-dev)
    tamis_require_for_formats(lz4 lz4frame.h liblz4-dev)
    tamis_require_for_formats(jansson jansson.h libjansson-dev)
    tamis_require_for_formats(roaring roaring/roaring.h libroaring-dev)
    tamis_require_for_formats(protobuf-c protobuf-c/protobuf-c.h libprotobuf-c-dev)

    # It runs on this machine, also when the build is for another.
    find_program(TAMIS_PROTOC_C protoc-c NO_CMAKE_FIND_ROOT_PATH)
    mark_as_advanced(TAMIS_PROTOC_C)
    if(NOT TAMIS_PROTOC_C)
        message(FATAL_ERROR "Tamis needs protoc-c, which was not found. Install it "
                "(protobuf-c-compiler on Debian). To build without it, pass -DTAMIS_FORMATS=OFF.")
    endif()
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated)
    target_include_directories(tamis-protobuf-c INTERFACE ${PROJECT_BINARY_DIR}/generated)
endif()
