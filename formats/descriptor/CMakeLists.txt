tamis_add_objects(tamis-formats tamis-formats-descriptor
    cache.c descriptor.c estimate.c fallback.c narrow.c parameters.c pinned.c plan.c preflight.c
    read.c run.c scan.c spark_read.c spark_write.c splits.c)
