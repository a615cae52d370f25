tamis_add_objects(tamis-formats tamis-formats-descriptor
    descriptor.c fallback.c plan.c read.c run.c spark_read.c spark_write.c)
