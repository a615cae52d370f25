tamis_add_objects(tamis tamis-base
    arena.c error.c pool.c reason.c shortest.c text.c utf8.c version.c wait.c)
tamis_mark_cold(
    shortest.c)
