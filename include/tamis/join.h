/* What a join or a top-N knows of its keys, as a test in a filter: an exact set, a Bloom filter, or
 * a threshold that tightens.
 *
 * Each becomes a value of an expression. Use it as the only member of TAMIS_OP_IN, or as the
 * parameter of `key IN $keys`. Builders, filters and scans hold their own references, and any
 * number of threads share it without a copy.
 *
 * A value that is tested against a set or a Bloom filter must be of the keys' kind: a number, a
 * date or timestamp, a time, a duration, a boolean, or bytes. Its type may differ, and it is
 * compared exactly. Strings are not read as UUIDs, and a timestamp with a zone needs keys with one
 * unless the filter's zone is UTC. */
#ifndef TAMIS_JOIN_H
#define TAMIS_JOIN_H

#include <tamis/arrow.h>
#include <tamis/expr.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tamis_set tamis_set;

/* Copies the values of an array of any length and layout, which is trusted to be valid. A null
 * among them acts as in an IN list. Returns ENOTSUP for a type without an order, such as a list. */
TAMIS_API int tamis_set_new(const struct ArrowSchema *type, const struct ArrowArray *keys,
                            tamis_set **out, tamis_error *error);
TAMIS_API void tamis_set_free(tamis_set *set);

/* Zones and statistics prune by the least and the greatest key, unless those are bytes or NaN. */
TAMIS_API tamis_expr *tamis_expr_set(tamis_builder *builder, tamis_set *set);

/* A split-block Bloom filter, with the layout and the hashing that Parquet has for `type`. Its keys
 * pass, and so do a few other values. */
typedef struct tamis_bloom tamis_bloom;

/* `size` is a multiple of 32 bytes. With 1.5 bytes for each key, under 1% of other values pass. It
 * starts as a copy of `bits`, such as those in a Parquet file, or empty if that is NULL. Returns
 * ENOTSUP for floats, decimals, booleans and nested types. */
TAMIS_API int tamis_bloom_new(const struct ArrowSchema *type, const void *bits, size_t size,
                              tamis_bloom **out, tamis_error *error);
TAMIS_API void tamis_bloom_free(tamis_bloom *bloom);

/* Adds the values of an array of the filter's type, but not its nulls. No other thread may use the
 * Bloom filter meanwhile. */
TAMIS_API int tamis_bloom_add(tamis_bloom *bloom, const struct ArrowArray *keys,
                              tamis_error *error);

/* Returns its `size` bytes, which last as long as it does. */
TAMIS_API const void *tamis_bloom_bits(const tamis_bloom *bloom);

TAMIS_API tamis_expr *tamis_expr_bloom(tamis_builder *builder, tamis_bloom *bloom);

/* A range that may be narrowed while scans and filters use it. At first it has all values, but not
 * NULL. Zones, row groups and pages are pruned by the range as it is when a scan comes to them.
 * Rows that were read ahead may pass by an earlier range, so the engine must still test them.
 *
 * It tests a column of exactly its type, and may stand under AND and OR only. Floats are in the
 * order TAMIS_FLOAT_SQL. */
typedef struct tamis_threshold tamis_threshold;

TAMIS_API int tamis_threshold_new(const struct ArrowSchema *type, tamis_threshold **out,
                                  tamis_error *error);
TAMIS_API void tamis_threshold_free(tamis_threshold *threshold);

/* Keeps of the range only what is `op` the value, such as TAMIS_OP_LT. The value is `size` bytes as
 * Arrow stores them. One thread at a time may call it. Each call keeps a few hundred bytes until
 * the threshold is freed, so call it for a batch, not for a row. */
TAMIS_API int tamis_threshold_tighten(tamis_threshold *threshold, tamis_op op, const void *value,
                                      size_t size, tamis_error *error);

TAMIS_API tamis_expr *tamis_expr_threshold(tamis_builder *builder, tamis_threshold *threshold);

#ifdef __cplusplus
}
#endif

#endif
