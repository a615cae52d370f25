tamis_add_objects(tamis-formats tamis-formats-ipc
    batch.c body.c column.c dictionary.c flatbuffer.c message.c reader.c schema_read.c
    schema_write.c source.c views.c writer.c)
