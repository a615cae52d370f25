tamis_add_objects(tamis-formats tamis-formats-core
    decompress.c file_durable.c file_input.c file_output.c folder.c open.c sniff.c uri.c write.c)

add_subdirectory(descriptor)
add_subdirectory(ipc)
add_subdirectory(json)
add_subdirectory(lance)
add_subdirectory(store)
add_subdirectory(text)
