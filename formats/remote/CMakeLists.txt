tamis_add_objects(tamis-formats tamis-remote cache.c host.c queue.c storage.c)
tamis_mark_cold(cache.c host.c queue.c storage.c)
