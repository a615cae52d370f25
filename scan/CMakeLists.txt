tamis_add_objects(tamis tamis-scan
    batches.c build.c callbacks.c conform.c count.c explain.c fragment_list.c iterator.c locate.c
    morsel.c prefetch.c run.c scan.c scheduler.c source.c stream.c unify.c worker.c)
