tamis_add_proto(index.proto)
tamis_add_objects(tamis-formats tamis-formats-lance-index find.c segment.c zones.c)
