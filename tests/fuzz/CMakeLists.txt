add_library(tamis-fuzz-targets OBJECT
    descriptor.c files.c filter.c folder.c fuzz.c ipc.c lance.c parquet.c rows.c sample.c scans.c
    tzif.c vector.c zonemap.c)
target_include_directories(tamis-fuzz-targets PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(tamis-fuzz-targets PUBLIC tamis-formats-static)
foreach(function local_storage path_resolve)
    target_link_options(tamis-fuzz-targets INTERFACE LINKER:--wrap=tam_${function})
endforeach()

function(tamis_add_fuzz_program name)
    add_executable(${name} ${ARGN})
    tamis_configure(${name})
    target_link_libraries(${name} PRIVATE tamis-fuzz-targets)
endfunction()

tamis_configure(tamis-fuzz-targets)
tamis_add_fuzz_program(tamis-replay replay.c)

if(TAMIS_SANITIZE MATCHES fuzzer)
    tamis_add_fuzz_program(tamis-fuzz mutate.c mutate_lance.c mutate_parquet.c)
    target_link_options(tamis-fuzz PRIVATE -fsanitize=fuzzer)
    # Only the library's branches should guide libFuzzer.
    target_compile_options(tamis-fuzz PRIVATE -fno-sanitize=fuzzer-no-link)
    target_compile_options(tamis-fuzz-targets PRIVATE -fno-sanitize=fuzzer-no-link)
endif()
