tamis_add_core_test(test-functions call.c case.c patterns.c regexp.c zones.c)
target_link_libraries(test-functions PRIVATE tamis-formats-static tamis-pcre2-8)
tamis_add_core_test(test-functions-memory call.c memory.c)
target_link_libraries(test-functions-memory PRIVATE tamis-formats-static tamis-test-scarcity)
