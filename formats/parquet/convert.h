/* Turns the words that a page stores into Arrow's values, where the two differ. */
#ifndef TAMIS_FORMATS_PARQUET_CONVERT_H
#define TAMIS_FORMATS_PARQUET_CONVERT_H

#include "formats/parquet/schema.h"

/* Converts the words at n row numbers, or the first n words if `rows` is NULL. Up to 7 bytes after
 * the last word may be read. A footer follows every page, so that is safe in a mapped file too. */
void tam_parquet_convert(const struct tam_parquet_leaf *leaf, void *out, const uint8_t *words,
                         const uint32_t *rows, size_t n);

/* ENOTSUP unless the leaf's unit holds each of n INT96 timestamps exactly. */
TAM_MUST_USE int tam_parquet_check_julian(const struct tam_parquet_leaf *leaf, const uint8_t *words,
                                          size_t n, tamis_error *error);

/* Gives a big-endian integer another size. Returns false if it does not fit, or has no bytes. */
bool tam_parquet_resize_decimal(uint8_t *out, size_t size, struct tam_bytes value);

#endif
