/* Filters on Arrow record batches. A row passes when the predicate is TRUE under SQL's three-valued
 * logic; docs/filters.md has the language.
 *
 * A batch is a struct array of the schema that the filter was compiled for, without null rows.
 * EINVAL if the shape of a column that is used does not fit; a wrong type of the same shape goes
 * unnoticed, so see tamis_schema_check(). A bitmap or selection has (rows + 7) / 8 bytes, with row
 * i in bit i % 8 of byte i / 8, whatever the batch's offset.
 *
 * A filter learns from the rows it sees, so one thread at a time may run it: compile one for each
 * thread. It stays usable after a failure, but a bitmap or indices may then be partly written. */
#ifndef TAMIS_FILTER_H
#define TAMIS_FILTER_H

#include <tamis/arrow.h>
#include <tamis/cpu.h>
#include <tamis/expr.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tamis_filter tamis_filter;

typedef enum tamis_float_order {
    TAMIS_FLOAT_SQL,  /* all NaNs are equal, and above every number */
    TAMIS_FLOAT_IEEE, /* a NaN is neither equal to, below nor above anything */
} tamis_float_order;

typedef struct tamis_filter_options {
    size_t size;
    tamis_isa isa;
    tamis_float_order float_order;
    /* The columns of filtered batches, as in tamis_scan_options; NULL for all. */
    const char *const *columns;
    size_t n_columns;
    /* Checks the columns that each call uses as tamis_array_validate() does. */
    bool validate;
    const tamis_allocator *allocator;
} tamis_filter_options;

/* Compiles the text of a WHERE clause. EINVAL for a syntax error, an unknown column or a type
 * mismatch; ENOTSUP for arithmetic, CASE or an unknown function; EOVERFLOW past the limits in
 * docs/filters.md. */
TAMIS_API int tamis_filter_compile(const struct ArrowSchema *schema, const char *where,
                                   const tamis_filter_options *options, tamis_filter **out,
                                   tamis_error *error);

/* The same from a builder's expression. If the builder has failed, reports why, and `where` may be
 * NULL. */
TAMIS_API int tamis_filter_compile_expr(const struct ArrowSchema *schema,
                                        const tamis_builder *builder, const tamis_expr *where,
                                        const tamis_filter_options *options, tamis_filter **out,
                                        tamis_error *error);

TAMIS_API void tamis_filter_free(tamis_filter *filter);

/* The schema of filtered batches. The caller releases it. */
TAMIS_API int tamis_filter_schema(const tamis_filter *filter, struct ArrowSchema *out,
                                  tamis_error *error);

/* Sets the bits of the rows that pass and clears all others. Allocates nothing once warm, unless it
 * validates. */
TAMIS_API int tamis_filter_mask(tamis_filter *filter, const struct ArrowArray *batch,
                                uint8_t *bitmap, tamis_error *error);

/* The same for the rows whose bit is already set; the others stay clear, and cost little. */
TAMIS_API int tamis_filter_refine(tamis_filter *filter, const struct ArrowArray *batch,
                                  uint8_t *bitmap, tamis_error *error);

/* Lists, in rising order, the rows of `selection` (NULL: all) that pass. `indices` has room for
 * every row of the batch. EOVERFLOW for a batch of more than 2^32 rows. */
TAMIS_API int tamis_filter_indices(tamis_filter *filter, const struct ArrowArray *batch,
                                   const uint8_t *selection, uint32_t *indices, int64_t *count,
                                   tamis_error *error);

/* Copies the rows that pass into a new batch, which the caller releases. It shares nothing with
 * `batch`, so it may outlive it. */
TAMIS_API int tamis_filter_apply(tamis_filter *filter, const struct ArrowArray *batch,
                                 struct ArrowArray *out, tamis_error *error);

/* The same for the rows of `selection` (NULL: all). */
TAMIS_API int tamis_filter_apply_selected(tamis_filter *filter, const struct ArrowArray *batch,
                                          const uint8_t *selection, struct ArrowArray *out,
                                          tamis_error *error);

/* The same, but takes `batch`, even on failure. That lets `out` share dictionaries and the data of
 * views with it, and everything when all rows pass. If it does, `batch` is released along with
 * `out`, on whichever thread that is. */
TAMIS_API int tamis_filter_consume(tamis_filter *filter, struct ArrowArray *batch,
                                   const uint8_t *selection, struct ArrowArray *out,
                                   tamis_error *error);

#ifdef __cplusplus
}
#endif

#endif
