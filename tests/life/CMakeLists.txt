# Programs with a plain main(), as Criterion does not run under ThreadSanitizer. pytest runs them.
add_library(tamis-test-jobs OBJECT desk.c host.c jobs.c joins.c)
tamis_configure(tamis-test-jobs)
target_include_directories(tamis-test-jobs PUBLIC ${PROJECT_SOURCE_DIR})

foreach(name allocations forks races stack)
    add_executable(test-${name} ${name}.c)
    tamis_configure(test-${name})
    target_link_libraries(test-${name} PRIVATE tamis-test-jobs tamis-formats-static)
endforeach()
target_link_libraries(test-allocations PRIVATE tamis-test-scarcity)
target_link_options(test-forks PRIVATE LINKER:--wrap=pthread_mutex_unlock)
