tamis_add_proto(v20.proto)
tamis_add_objects(tamis-formats tamis-formats-lance-v20
    column.c decode.c dictionary.c offsets.c page.c)
