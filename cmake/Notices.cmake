# SIMDe and xxHash are compiled in, and their licences ask that a binary come with their notices.
# Each is the comment that starts its header, so it is that of the version in use.

# tamis_add_notice(<name> <header>)
function(tamis_add_notice name header)
    file(READ ${header} text LIMIT 8192)
    string(FIND "${text}" "*/" end)
    string(SUBSTRING "${text}" 0 ${end} text)
    string(REGEX REPLACE "(^/|\n )[*] ?" "\n" text "${text}")
    file(APPEND ${tamis_notices} "\n== ${name}\n${text}\n")
endfunction()

set(tamis_notices ${PROJECT_BINARY_DIR}/NOTICES)
file(WRITE ${tamis_notices} "The binaries of Tamis hold code from these libraries.\n")
tamis_add_notice(SIMDe ${TAMIS_SIMDE_INCLUDE_DIR}/simde/simde-common.h)
tamis_add_notice(xxHash ${TAMIS_XXHASH_INCLUDE_DIR}/xxhash.h)

# The wheel and the jar carry copies of the other libraries. Those packages are made on Debian, which
# keeps each licence in a known place.
foreach(package IN LISTS tamis_formats_packages)
    if(EXISTS /usr/share/doc/${package}/copyright)
        file(READ /usr/share/doc/${package}/copyright text)
        string(REGEX REPLACE "-dev$" "" name ${package})
        file(APPEND ${tamis_notices} "\n== ${name}, in the wheel and the jar\n\n${text}")
    endif()
endforeach()
