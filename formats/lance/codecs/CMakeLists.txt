tamis_add_objects(tamis-formats tamis-formats-lance-codecs bitpack.c fsst.c general.c)
