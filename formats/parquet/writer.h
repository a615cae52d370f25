/* Tells which program wrote a file. Some have written statistics that are false. */
#ifndef TAMIS_FORMATS_PARQUET_WRITER_H
#define TAMIS_FORMATS_PARQUET_WRITER_H

#include "base/bytes.h"

#define TAM_VERSION_OF(major, minor) ((major)*1000 + (minor))

struct tam_parquet_writer {
    enum {
        WRITER_UNNAMED,
        WRITER_OTHER,
        WRITER_JAVA,
        WRITER_CPP,
        WRITER_POLARS,
        WRITER_FASTPARQUET,
    } program;
    unsigned version; /* by TAM_VERSION_OF(); 0 if it gives none */
};

/* From text such as `parquet-mr version 1.8.1 (build 0)`. */
struct tam_parquet_writer tam_parquet_writer_of(struct tam_bytes created_by);

#endif
