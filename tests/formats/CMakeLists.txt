tamis_add_core_test(test-formats damage.c decompress.c descriptor.c files.c lance_codecs.c
    reasons.c roaring.c samples.c write.c)
target_link_libraries(test-formats PRIVATE tamis-formats-static ${tamis-formats_uses})
tamis_add_core_test(test-splits splits.c samples.c)
target_link_libraries(test-splits PRIVATE tamis-formats-static tamis-test-scarcity)
tamis_add_core_test(test-store store.c)
target_link_libraries(test-store PRIVATE tamis-formats-static)
