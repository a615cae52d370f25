add_executable(tamis-cli
    arguments.c cpu.c descriptor.c explain.c format.c interrupt.c main.c meter.c output.c parameters.c
    query.c report.c scan.c schema.c take.c zonemap.c)
tamis_configure(tamis-cli)
# Static, so that it runs from any prefix.
target_link_libraries(tamis-cli PRIVATE tamis::formats-static)
set_target_properties(tamis-cli PROPERTIES
    OUTPUT_NAME tamis RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
tamis_build_on_demand(tamis-cli)
