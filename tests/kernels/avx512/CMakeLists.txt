# kernels/avx512/ as it is, with this folder's <immintrin.h> in place of the compiler's. These
# objects come before libtamis, so the linker takes none of the native ones.
tamis_add_test(test-avx512-model model.c ${PROJECT_SOURCE_DIR}/dispatch/dispatch.c)
target_link_libraries(test-avx512-model PRIVATE tamis-test-harness)

foreach(layer avx512 vbmi2)
    get_directory_property(files DIRECTORY ${PROJECT_SOURCE_DIR}/kernels DEFINITION ${layer}_files)
    list(TRANSFORM files PREPEND ${PROJECT_SOURCE_DIR}/kernels/avx512/)
    add_library(tamis-${layer}-model OBJECT ${files})
    tamis_configure(tamis-${layer}-model)
    target_link_libraries(test-avx512-model PRIVATE tamis-${layer}-model)
endforeach()
target_compile_definitions(tamis-vbmi2-model PRIVATE MODEL_VBMI2)

foreach(target test-avx512-model tamis-avx512-model tamis-vbmi2-model)
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR})
    target_link_libraries(${target} PRIVATE ${tamis_uses})
    target_compile_definitions(${target} PRIVATE TAM_AVX512_MODEL)
    # Optimizing the model takes far longer than running it. SIMDe needs signed lanes to wrap.
    target_compile_options(${target} PRIVATE -O0 -fwrapv -Wno-psabi)
endforeach()
