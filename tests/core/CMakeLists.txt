add_library(tamis-test-data STATIC data.c expect.c show.c)
tamis_configure(tamis-test-data)
target_include_directories(tamis-test-data PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(tamis-test-data PUBLIC tamis-static tamis-Criterion)

# A test program that can use data.h and expect.h.
function(tamis_add_core_test name)
    tamis_add_test(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE tamis-test-data)
endfunction()

tamis_add_core_test(test-filter
    builder.c functions.c joins.c limits.c logic.c model.c numbers.c output.c pushdown.c sets.c
    strings.c syntax.c times.c)

tamis_add_core_test(test-filter-memory memory.c pool.c)
target_link_libraries(test-filter-memory PRIVATE tamis-test-scarcity)
tamis_add_core_test(test-scan addresses.c batches.c divide.c mock_source.c morsels.c reader.c
    scan.c scan_life.c scan_shape.c zone_identity.c zonemap.c)
tamis_add_core_test(test-vectors vectors.c)
