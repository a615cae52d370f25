tamis_add_objects(tamis-formats tamis-formats-ipc
    batch.c body.c dictionary.c flatbuffer.c merge.c message.c reader.c schema_read.c
    schema_write.c source.c writer.c)
