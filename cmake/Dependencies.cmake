# Everything that the libraries need. Only cache entries named TAMIS_* are set.

find_package(Threads REQUIRED)

# tamis_read_version(<variable> <header> <macro>...)
# Joins the values of the macros with dots. One that the header lacks counts as 0.
function(tamis_read_version out header)
    set(parts "")
    foreach(macro IN LISTS ARGN)
        set(pattern "#[ \t]*define[ \t]+${macro}[ \t]+\"?([0-9.]+)")
        file(STRINGS ${header} line REGEX ${pattern} LIMIT_COUNT 1)
        if(line MATCHES ${pattern})
            list(APPEND parts ${CMAKE_MATCH_1})
        else()
            list(APPEND parts 0)
        endif()
    endforeach()
    list(JOIN parts . version)
    set(${out} ${version} PARENT_SCOPE)
endfunction()

# tamis_require(<name> HEADER <file> [LIBRARY <name>] PACKAGE <Debian's> [WITHOUT <option>]
#               [VERSION <oldest> FROM <macro of the header>...])
# Makes the imported target tamis-<name>, or stops and says what to do.
function(tamis_require name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER;LIBRARY;PACKAGE;WITHOUT;VERSION" FROM)
    string(TOUPPER "TAMIS_${name}" prefix)
    string(REPLACE - _ prefix ${prefix})
    find_path(${prefix}_INCLUDE_DIR ${arg_HEADER})
    if(arg_LIBRARY)
        find_library(${prefix}_LIBRARY ${arg_LIBRARY})
    endif()
    mark_as_advanced(${prefix}_INCLUDE_DIR ${prefix}_LIBRARY)

    set(advice "or add its prefix to CMAKE_PREFIX_PATH.")
    if(arg_WITHOUT)
        string(APPEND advice " To build without it, pass -D${arg_WITHOUT}=OFF.")
    endif()
    if(NOT ${prefix}_INCLUDE_DIR OR (arg_LIBRARY AND NOT ${prefix}_LIBRARY))
        message(FATAL_ERROR "Tamis needs ${name} (${arg_HEADER}), which was not found. "
                "Install it (${arg_PACKAGE} on Debian), ${advice}")
    endif()

    set(header ${${prefix}_INCLUDE_DIR}/${arg_HEADER})
    tamis_read_version(found ${header} ${arg_FROM})
    if(arg_VERSION AND found VERSION_LESS arg_VERSION)
        # So that the next run searches again.
        unset(${prefix}_INCLUDE_DIR CACHE)
        unset(${prefix}_LIBRARY CACHE)
        message(FATAL_ERROR "Tamis needs ${name} ${arg_VERSION} or later, but ${header} is of "
                "version ${found}. Install a newer one, ${advice}")
    endif()

    add_library(tamis-${name} INTERFACE IMPORTED)
    target_include_directories(tamis-${name} INTERFACE ${${prefix}_INCLUDE_DIR})
    if(arg_LIBRARY)
        target_link_libraries(tamis-${name} INTERFACE ${${prefix}_LIBRARY})
    endif()
endfunction()

# A library of libtamis-formats. Once installed it is linked by name, wherever it was found here.
macro(tamis_require_for_formats name header package)
    tamis_require(${name} HEADER ${header} LIBRARY ${name} PACKAGE ${package} WITHOUT TAMIS_FORMATS
                  ${ARGN})
    list(APPEND tamis-formats_uses tamis-${name})
    list(APPEND tamis_formats_links $<BUILD_INTERFACE:tamis-${name}> $<INSTALL_INTERFACE:${name}>)
    list(APPEND tamis_formats_flags -l${name})
    list(APPEND tamis_formats_packages ${package})
endmacro()

# docs/install.md says what sets each of the oldest versions.
tamis_require(SIMDe HEADER simde/simde-common.h PACKAGE libsimde-dev
              VERSION 0.7.2 FROM SIMDE_VERSION_MAJOR SIMDE_VERSION_MINOR SIMDE_VERSION_MICRO)
tamis_require(xxHash HEADER xxhash.h PACKAGE libxxhash-dev
              VERSION 0.8.0 FROM XXH_VERSION_MAJOR XXH_VERSION_MINOR XXH_VERSION_RELEASE)

# <library>_uses: what its sources compile against.
set(tamis_uses tamis-SIMDe tamis-xxHash)
set(tamis-formats_uses tamis-xxHash)
set(tamis_formats_links "")
set(tamis_formats_flags "")
set(tamis_formats_packages "")
if(TAMIS_FORMATS)
    tamis_require_for_formats(zstd zstd.h libzstd-dev
        VERSION 1.4.0 FROM ZSTD_VERSION_MAJOR ZSTD_VERSION_MINOR ZSTD_VERSION_RELEASE)
    tamis_require_for_formats(lz4 lz4.h liblz4-dev
        VERSION 1.8.0 FROM LZ4_VERSION_MAJOR LZ4_VERSION_MINOR LZ4_VERSION_RELEASE)
    tamis_require_for_formats(deflate libdeflate.h libdeflate-dev)
    tamis_require_for_formats(brotlidec brotli/decode.h libbrotli-dev)
    tamis_require_for_formats(brotlicommon brotli/types.h libbrotli-dev) # for static programs
    tamis_require_for_formats(jansson jansson.h libjansson-dev VERSION 2.11 FROM JANSSON_VERSION)
    tamis_require_for_formats(protobuf-c protobuf-c/protobuf-c.h libprotobuf-c-dev
        VERSION 1.0.0 FROM PROTOBUF_C_VERSION)
    tamis_require_for_formats(pcre2-8 pcre2.h libpcre2-dev VERSION 10.32 FROM PCRE2_MAJOR PCRE2_MINOR)
    tamis_require_for_formats(utf8proc utf8proc.h libutf8proc-dev)
    list(REMOVE_DUPLICATES tamis_formats_packages)

    # The generator is either a program, protoc-c, or only a plugin of protoc. Both run on this
    # machine, also when the build is for another.
    find_program(TAMIS_PROTOC_C NAMES protoc-c protoc-gen-c NAMES_PER_DIR NO_CMAKE_FIND_ROOT_PATH)
    set(tamis_protoc ${TAMIS_PROTOC_C})
    if(TAMIS_PROTOC_C MATCHES "protoc-gen-c$")
        cmake_path(GET TAMIS_PROTOC_C PARENT_PATH plugin_folder)
        find_program(TAMIS_PROTOC protoc HINTS ${plugin_folder} NO_CMAKE_FIND_ROOT_PATH)
        set(tamis_protoc ${TAMIS_PROTOC} --plugin=protoc-gen-c=${TAMIS_PROTOC_C})
    endif()
    mark_as_advanced(TAMIS_PROTOC_C TAMIS_PROTOC)
    if(tamis_protoc MATCHES -NOTFOUND)
        message(FATAL_ERROR "Tamis needs protoc-c, or else protoc and its plugin protoc-gen-c. "
                "Install either (protobuf-c-compiler on Debian), or add its prefix to "
                "CMAKE_PREFIX_PATH. To build without it, pass -DTAMIS_FORMATS=OFF.")
    endif()
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated)
    target_include_directories(tamis-protobuf-c INTERFACE ${PROJECT_BINARY_DIR}/generated)
endif()
