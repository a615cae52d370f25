/* Decompresses untrusted LZ4 and zstd data. Thread-safe. */
#ifndef TAMIS_FORMATS_DECOMPRESS_H
#define TAMIS_FORMATS_DECOMPRESS_H

#include "base/pool.h"
#include "base/text.h"

enum tam_codec { TAM_CODEC_NONE, TAM_CODEC_LZ4_FRAME, TAM_CODEC_ZSTD };

/* Decompresses `input` into a new buffer of `size` bytes. Returns EINVAL unless it yields exactly
 * that many, and EOVERFLOW if `size` is above `limit`. A size that the input is too short to
 * produce is refused before anything is allocated. */
TAM_MUST_USE int tam_decompress(enum tam_codec codec, struct tam_bytes input, size_t size,
                                size_t limit, struct tam_pool *pool, struct tam_buffer **out,
                                tamis_error *error);

/* Fills the `size` bytes at `out`. Returns EINVAL unless `input` yields exactly that many. */
TAM_MUST_USE int tam_inflate_lz4_frame(struct tam_bytes input, uint8_t *out, size_t size,
                                       tamis_error *error);

/* The checks and errors of tam_decompress(), for readers that call LZ4 or zstd themselves. For an
 * LZ4 block, pass TAM_CODEC_LZ4_FRAME, which has the same bounds. */

TAM_MUST_USE int tam_check_inflation(enum tam_codec codec, size_t input_size, size_t size,
                                     size_t limit, tamis_error *error);

TAM_MUST_USE int tam_zstd_failed(size_t result, tamis_error *error);

static inline int tam_wrong_inflation(size_t size, tamis_error *error)
{
    return TAM_FAIL(error, EINVAL, "a buffer does not decompress to its stated %zu bytes", size);
}

#endif
