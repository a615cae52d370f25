tamis_add_core_test(test-formats damage.c decompress.c descriptor.c files.c lance_codecs.c
    reasons.c roaring.c samples.c snapshot.c write.c)
target_link_libraries(test-formats PRIVATE tamis-formats-static ${tamis-formats_uses})
# Google's Snappy is only an oracle, and a build for another CPU does without it.
find_library(TAMIS_SNAPPY_LIBRARY snappy)
if(TAMIS_SNAPPY_LIBRARY AND NOT CMAKE_CROSSCOMPILING)
    target_sources(test-formats PRIVATE snappy.c)
    target_link_libraries(test-formats PRIVATE ${TAMIS_SNAPPY_LIBRARY})
endif()
tamis_add_core_test(test-splits splits.c samples.c)
target_link_libraries(test-splits PRIVATE tamis-formats-static tamis-test-scarcity)
tamis_add_core_test(test-store store.c)
target_link_libraries(test-store PRIVATE tamis-formats-static)
