tamis_add_objects(tamis-formats tamis-functions
    case.c catalog.c match.c pattern.c regexp.c tzif.c zone.c zone_file.c zone_rule.c)
tamis_mark_cold(pattern.c tzif.c zone_file.c zone_rule.c)
