tamis_add_objects(tamis-formats tamis-formats-json jansson_load.c json.c)
