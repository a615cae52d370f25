/* Decompresses pages, with any of Parquet's codecs. */
#ifndef TAMIS_FORMATS_PARQUET_CODEC_H
#define TAMIS_FORMATS_PARQUET_CODEC_H

#include "base/error.h"
#include "formats/parquet/format.h"
#include "formats/parquet/snappy.h"

/* ENOTSUP, by name, for a codec that Tamis lacks. */
TAM_MUST_USE int tam_parquet_check_codec(int64_t codec, tamis_error *error);

/* EINVAL if the codec cannot make `size` bytes of so few. Call it before making room for them. */
TAM_MUST_USE int tam_parquet_check_ratio(enum tam_parquet_codec codec, size_t input_size,
                                         size_t size, tamis_error *error);

/* Decompresses up to TAM_SNAPPY_BLOCKS pages, whose sizes are below 2 GiB. */
TAM_MUST_USE int tam_parquet_inflate(enum tam_parquet_codec codec,
                                     const struct tam_inflation *pages, size_t n,
                                     tamis_error *error);

#endif
