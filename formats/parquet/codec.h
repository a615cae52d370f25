/* Decompresses pages, with any of Parquet's codecs. */
#ifndef TAMIS_FORMATS_PARQUET_CODEC_H
#define TAMIS_FORMATS_PARQUET_CODEC_H

#include <stdatomic.h>

#include "base/error.h"
#include "formats/parquet/format.h"
#include "formats/parquet/snappy.h"

/* Idle contexts of zstd, which any thread may take. Making one asks the CPU for its features, which
 * in a virtual machine costs as much as a small page. Starts zeroed. */
struct tam_parquet_inflaters {
    _Atomic(struct ZSTD_DCtx_s *) idle[16];
};

void tam_parquet_inflaters_free(struct tam_parquet_inflaters *inflaters);

/* ENOTSUP, by name, for a codec that Tamis lacks. */
TAM_MUST_USE int tam_parquet_check_codec(int64_t codec, tamis_error *error);

/* EINVAL if the codec cannot make `size` bytes of so few. Call it before making room for them. */
TAM_MUST_USE int tam_parquet_check_ratio(enum tam_parquet_codec codec, size_t input_size,
                                         size_t size, tamis_error *error);

/* Whether the codec can yield just a prefix of a page, and that costs less than all of it. */
bool tam_parquet_prefix_pays(enum tam_parquet_codec codec, size_t prefix, size_t size);

/* Decompresses up to TAM_SNAPPY_BLOCKS pages, whose sizes are below 2 GiB. */
TAM_MUST_USE int tam_parquet_inflate(struct tam_parquet_inflaters *inflaters,
                                     enum tam_parquet_codec codec,
                                     const struct tam_inflation *pages, size_t n,
                                     tamis_error *error);

#endif
