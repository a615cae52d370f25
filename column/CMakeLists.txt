tamis_add_objects(tamis tamis-column arena.c base.c error.c pool.c text.c utf8.c)
