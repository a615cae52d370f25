tamis_add_objects(tamis tamis-dispatch cpu.c decode.c dispatch.c kernels.c)
target_compile_definitions(tamis-dispatch PRIVATE $<$<NOT:$<BOOL:${TAMIS_SIMD}>>:TAM_SCALAR_ONLY>)
