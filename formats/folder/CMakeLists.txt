tamis_add_objects(tamis-formats tamis-formats-folder
    adapt.c field_ids.c manifest.c members.c partitions.c place.c reader.c search.c source.c
    tables.c unify.c)
tamis_mark_cold(
    field_ids.c manifest.c members.c partitions.c place.c search.c source.c tables.c unify.c)
