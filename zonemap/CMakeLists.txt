tamis_add_objects(tamis tamis-zonemap export.c measure.c verdict.c zone.c zonemap.c)
