tamis_add_objects(tamis tamis-zonemap
    bytes.c chart.c columns.c envelope.c export.c identity.c index.c match.c measure.c merge.c
    pruner.c verdict.c zone.c zonemap.c)
tamis_mark_cold(bytes.c envelope.c verdict.c)
