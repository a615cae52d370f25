/* Parquet files as a source: each is a fragment, and each of its row groups a chunk. */
#ifndef TAMIS_FORMATS_PARQUET_SOURCE_H
#define TAMIS_FORMATS_PARQUET_SOURCE_H

#include "formats/format.h"

extern const struct tam_format tam_parquet_format;

#endif
