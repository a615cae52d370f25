tamis_add_objects(tamis tamis-vector
    convert.c convert_host.c convert_plan.c matrix.c rows.c schema.c type.c)
