tamis_add_objects(tamis-formats tamis-formats-text json.c jsonl.c table.c)
