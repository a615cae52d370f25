tamis_add_objects(tamis tamis-scan
    address.c batches.c build.c callbacks.c conform.c count.c divide.c estimate.c explain.c
    fill.c fragment_list.c gather.c iterator.c locate.c morsel.c prefetch.c ranges.c run.c
    scan.c scheduler.c scout.c source.c stream.c take.c unify.c worker.c)
tamis_mark_cold(conform.c divide.c estimate.c explain.c gather.c locate.c ranges.c scan.c take.c)
