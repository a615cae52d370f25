tamis_add_objects(tamis-formats tamis-formats-lance-codecs general.c)
