tamis_add_objects(tamis-formats tamis-store build.c change.c clean.c default_name.c find.c list.c load.c names.c)
