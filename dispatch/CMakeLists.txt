tamis_add_objects(tamis tamis-dispatch column.c compare.c cpu.c decode.c dispatch.c kernels.c)
add_compile_definitions($<$<NOT:$<BOOL:${TAMIS_SIMD}>>:TAM_SCALAR_ONLY>)
