tamis_add_proto(v20.proto)
tamis_add_objects(tamis-formats tamis-formats-lance-v20
    cache.c column.c decode.c dictionary.c join.c offsets.c page.c)
