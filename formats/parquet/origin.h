/* A column chunk, and all that is needed to read it. It borrows what it points to. */
#ifndef TAMIS_FORMATS_PARQUET_ORIGIN_H
#define TAMIS_FORMATS_PARQUET_ORIGIN_H

#include "formats/parquet/codec.h"
#include "formats/parquet/footer.h"

struct tam_parquet_origin {
    struct tam_file *file;
    const struct tam_parquet_footer *footer;
    const struct tam_parquet_row_group *group;
    struct tam_parquet_inflaters *inflaters;
    const struct tam_parquet_leaf *leaf;
    struct tam_parquet_chunk chunk;
};

#endif
