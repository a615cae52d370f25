tamis_add_proto(layout.proto)
tamis_add_objects(tamis-formats tamis-formats-lance-v21
    buffer.c chunks.c dictionary.c encoding.c index.c packed.c page.c plan.c reader.c shape.c
    values.c zip.c)
