tamis_add_objects(tamis tamis-dispatch cpu.c dispatch.c kernels.c)
