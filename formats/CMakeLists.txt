tamis_add_objects(tamis-formats tamis-formats-core
    decompress.c listing.c open.c snapshot.c sniff.c uri.c write.c)

add_subdirectory(descriptor)
add_subdirectory(folder)
add_subdirectory(io)
add_subdirectory(ipc)
add_subdirectory(json)
add_subdirectory(lance)
add_subdirectory(parquet)
add_subdirectory(remote)
add_subdirectory(store)
add_subdirectory(text)
