add_library(tamis-duckdb MODULE api.c constant.c extension.c filter.c scan.c table.c types.c)
tamis_configure(tamis-duckdb)
target_include_directories(tamis-duckdb SYSTEM PRIVATE ${TAMIS_DUCKDB_HEADERS})
target_link_libraries(tamis-duckdb PRIVATE tamis-formats-static)
target_link_options(tamis-duckdb PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(tamis-duckdb PROPERTIES OUTPUT_NAME tamis PREFIX "" SUFFIX .duckdb_extension)

file(STRINGS duckdb-version duckdb_version)
string(REGEX REPLACE "^x86_64$" amd64 cpu ${CMAKE_SYSTEM_PROCESSOR})
string(REGEX REPLACE "^aarch64$" arm64 cpu ${cpu})
add_custom_command(TARGET tamis-duckdb POST_BUILD
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/append-footer $<TARGET_FILE:tamis-duckdb>
            ${PROJECT_VERSION} v${duckdb_version} linux_${cpu}
    VERBATIM)
