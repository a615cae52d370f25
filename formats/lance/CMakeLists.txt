tamis_add_proto(lance.proto)
tamis_add_objects(tamis-formats tamis-formats-lance
    blob.c column.c dataset.c deletions.c file.c identity.c jsonb.c logical.c lone.c message.c
    prefetch.c reader.c roaring.c row_ids.c schema.c source.c versions.c)

add_subdirectory(codecs)
add_subdirectory(index)
add_subdirectory(v20)
add_subdirectory(v21)
