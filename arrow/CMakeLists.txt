tamis_add_objects(tamis tamis-arrow
    array.c blank.c check.c column.c cover.c field.c format.c match.c metadata.c name.c
    print_number.c print_time.c project.c rescale.c schema.c select.c select_nested.c select_views.c
    stream_error.c table.c text.c type_name.c validate.c validate_host.c view.c widen.c)
tamis_mark_cold(
    field.c name.c print_number.c type_name.c)
