tamis_add_proto(layout.proto)
tamis_add_objects(tamis-formats tamis-formats-lance-v21
    blocks.c chunks.c encoding.c index.c packed.c page.c plan.c reader.c zip.c)
