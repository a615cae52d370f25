tamis_require(Criterion HEADER criterion/criterion.h LIBRARY criterion
              PACKAGE libcriterion-dev WITHOUT BUILD_TESTING)

add_library(tamis-test-reexec OBJECT support/reexec.c)
tamis_configure(tamis-test-reexec)

add_library(tamis-test-scarcity OBJECT support/scarcity.c)
tamis_configure(tamis-test-scarcity)
target_include_directories(tamis-test-scarcity PRIVATE ${PROJECT_SOURCE_DIR})
foreach(name mmap munmap newlocale pthread_create tam_arena_alloc tam_arena_copy
        tam_arena_grow tam_buffer_new)
    target_link_options(tamis-test-scarcity INTERFACE LINKER:--wrap=${name})
endforeach()

# A Criterion program that sees the private headers and links the static libraries.
function(tamis_add_test name)
    add_executable(${name} ${ARGN})
    tamis_configure(${name})
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
    target_link_libraries(${name} PRIVATE tamis-static tamis-Criterion tamis-test-reexec m)
    add_test(NAME ${name} COMMAND ${name})
    # Without abort_on_error, Criterion prints a leak and passes.
    set_tests_properties(${name} PROPERTIES TIMEOUT 600
        ENVIRONMENT "ASAN_OPTIONS=abort_on_error=1;UBSAN_OPTIONS=print_stacktrace=1")
endfunction()

# Runs the tests of a folder again on an emulated x86 CPU, where they must find the tier `isa`.
function(tamis_emulate_tests folder cpu isa)
    get_directory_property(tests DIRECTORY ${folder} TESTS)
    foreach(test IN LISTS tests)
        add_test(NAME ${test}-on-${cpu} COMMAND ${TAMIS_QEMU_X86} $<TARGET_FILE:${test}>)
        set(environment TAMIS_TEST_QEMU=${TAMIS_QEMU_X86} QEMU_CPU=${cpu},check=off
                        TAMIS_TEST_EXPECT_ISA=${isa})
        set_tests_properties(${test}-on-${cpu} PROPERTIES
            LABELS old-x86 TIMEOUT 600 ENVIRONMENT "${environment}")
    endforeach()
endfunction()

add_subdirectory(kernels)
add_subdirectory(core)
if(TAMIS_FORMATS)
    add_subdirectory(functions)
    add_subdirectory(formats)
    add_subdirectory(fuzz)
endif()
if(TAMIS_FORMATS AND NOT CMAKE_CROSSCOMPILING)
    add_subdirectory(life)
endif()

find_program(TAMIS_QEMU_X86 qemu-x86_64)
if(TAMIS_QEMU_X86 AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND NOT TAMIS_SANITIZE)
    tamis_emulate_tests(kernels Nehalem portable)
    tamis_emulate_tests(kernels Haswell avx2)
endif()

# Preloaded, so they take neither the sanitizers nor our hidden visibility.
foreach(name changes faults hints)
    add_library(${name} MODULE cli/${name}.c)
    target_compile_definitions(${name} PRIVATE _GNU_SOURCE)
    target_compile_options(${name} PRIVATE -Wall -Wextra $<$<BOOL:${TAMIS_WERROR}>:-Werror>)
    target_link_libraries(${name} PRIVATE ${CMAKE_DL_LIBS})
endforeach()
