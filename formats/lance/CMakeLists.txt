tamis_add_proto(lance.proto)
tamis_add_objects(tamis-formats tamis-formats-lance column.c file.c message.c)

add_subdirectory(codecs)
add_subdirectory(v20)
