add_library(tamis-test-harness OBJECT
    harness.c inputs.c checks.c check_decode.c check_decoders.c check_encodings.c check_packed.c
    check_selection.c check_sets.c check_strings.c check_arithmetic.c)
tamis_configure(tamis-test-harness)
target_include_directories(tamis-test-harness PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(tamis-test-harness PRIVATE tamis-Criterion)
if(TAMIS_SANITIZE AND CMAKE_C_COMPILER_ID MATCHES Clang)
    # One test puts a kernel of the wrong type in every slot.
    target_compile_options(tamis-test-harness PRIVATE -fno-sanitize=function)
endif()

tamis_add_test(test-kernels differential.c checker.c decode.c known.c known_strings.c known_sets.c
    known_encodings.c known_arithmetic.c public.c public_columns.c public_support.c dispatch.c)
target_link_libraries(test-kernels PRIVATE tamis-test-harness tamis-xxHash)

# The model is the same on every CPU, and very slow under an emulator.
if(NOT CMAKE_CROSSCOMPILING)
    add_subdirectory(avx512)
endif()
