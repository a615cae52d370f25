# The gate measures every table of benchmarks, but needs neither Google Benchmark nor C++.
file(GLOB sources CONFIGURE_DEPENDS ../*.c)
set(tables "")
foreach(source IN LISTS sources)
    file(STRINGS ${source} table REGEX "^BENCH_TABLE")
    if(table)
        list(APPEND tables ${source})
    endif()
endforeach()

add_executable(tamis-gate EXCLUDE_FROM_ALL driver.c orders.c scans.c slots.c ../job.c ${tables})
tamis_configure(tamis-gate)
target_include_directories(tamis-gate PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(tamis-gate PRIVATE tamis::formats-static tamis-SIMDe)
# Or the first case to call a function of the C library would pay for looking it up.
target_link_options(tamis-gate PRIVATE LINKER:-z,now)
set_target_properties(tamis-gate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
