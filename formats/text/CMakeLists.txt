tamis_add_objects(tamis-formats tamis-formats-text
    calendar.c json.c jsonl.c number.c shortest.c table.c)
