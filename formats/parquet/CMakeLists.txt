tamis_add_objects(tamis-formats tamis-formats-parquet
    blocks.c bloom.c body.c calendar.c codec.c column.c convert.c delta.c directory.c footer.c
    group.c hint.c hybrid.c int96.c page.c page_values.c read.c schema.c snappy.c source.c
    statistics.c thrift.c type.c writer.c)
tamis_mark_cold(
    bloom.c column.c directory.c footer.c group.c hint.c int96.c read.c schema.c statistics.c type.c
    writer.c)
