tamis_add_objects(tamis tamis-encoding
    bitpack.c block.c buffer.c cache.c concat.c decoder.c dictionary.c fsst.c fsst_search.c
    join.c levels.c merge.c pick.c relayout.c spread.c values.c)
