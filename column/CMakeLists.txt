tamis_add_objects(tamis tamis-column
    arena.c array.c base.c check.c column.c concat.c error.c field.c format.c match.c name.c pool.c print_number.c
    print_time.c project.c schema.c select.c select_nested.c select_views.c shortest.c text.c type_name.c
    utf8.c validate.c view.c widen.c)
