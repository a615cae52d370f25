tamis_add_objects(tamis tamis-column
    arena.c array.c base.c blank.c check.c column.c concat.c conform.c cover.c error.c field.c
    format.c match.c metadata.c name.c pool.c print_number.c
    print_time.c project.c rescale.c schema.c select.c select_nested.c select_views.c shortest.c table.c text.c type_name.c
    utf8.c validate.c validate_host.c view.c widen.c)
tamis_add_objects(tamis tamis-vector
    vector/convert.c vector/convert_host.c vector/convert_plan.c vector/matrix.c vector/rows.c
    vector/schema.c vector/type.c)
tamis_mark_cold(field.c name.c print_number.c shortest.c type_name.c)
