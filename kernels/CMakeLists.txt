set(families range.c bitmap.c compact.c compact_strings.c minmax.c convert.c)
list(TRANSFORM families PREPEND scalar/ OUTPUT_VARIABLE sources)
tamis_add_objects(tamis tamis-scalar ${sources})
