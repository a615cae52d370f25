tamis_add_objects(tamis tamis-zonemap
    bytes.c chart.c envelope.c export.c index.c measure.c merge.c verdict.c zone.c zonemap.c)
tamis_mark_cold(bytes.c envelope.c)
