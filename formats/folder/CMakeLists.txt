tamis_add_objects(tamis-formats tamis-formats-folder
    adapt.c bucket.c field_ids.c manifest.c members.c partitions.c place.c reader.c search.c
    source.c tables.c unify.c)
tamis_mark_cold(
    bucket.c field_ids.c manifest.c members.c partitions.c place.c search.c source.c tables.c
    unify.c)
