tamis_add_objects(tamis tamis-scan
    batches.c build.c conform.c explain.c locate.c morsel.c pipeline.c run.c scan.c sieve.c source.c
    stream.c survey.c walk.c)
