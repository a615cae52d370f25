tamis_add_objects(tamis tamis-dispatch cpu.c decode.c dispatch.c kernels.c)
