tamis_add_objects(tamis-formats tamis-store build.c change.c clean.c list.c load.c names.c)
