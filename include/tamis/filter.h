/* Filters on Arrow record batches. A row passes when the predicate is TRUE under SQL's three-valued
 * logic. docs/filters.md describes the language.
 *
 * A batch is a struct array without null rows, of the schema that the filter was compiled for. A
 * call returns EINVAL if a column that it uses has the wrong shape (buffers, children or length).
 * It cannot detect a wrong type of the same shape: use tamis_schema_check() for that.
 *
 * A `bitmap` or `selection` argument has (rows + 7) / 8 bytes. Row i is bit i % 8 of byte i / 8,
 * regardless of the batch's offset.
 *
 * A filter adapts to the rows that it sees, so only one thread at a time may run it. Clone it
 * for each thread. After a failure the filter stays usable, but the output bitmap or indices may be
 * partly written. */
#ifndef TAMIS_FILTER_H
#define TAMIS_FILTER_H

#include <tamis/arrow.h>
#include <tamis/cpu.h>
#include <tamis/function.h>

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
    /* The columns to keep in filtered batches, named as in tamis_scan_options. NULL keeps all. */
    const char *const *columns;
    size_t n_columns;
    /* Makes each call check the columns that it uses, as tamis_array_validate() does. */
    bool validate;
    const tamis_allocator *allocator;
    const tamis_session *session; /* the time zone, parameters and further functions */
} tamis_filter_options;

/* Compiles `where`, the text of a WHERE clause, for batches of `schema`. Returns EINVAL for a
 * syntax error, an unknown column or a type mismatch. Returns ENOTSUP for SQL that Tamis does not
 * evaluate, and EOVERFLOW beyond the limits in docs/filters.md. */
TAMIS_API int tamis_filter_compile(const struct ArrowSchema *schema, const char *where,
                                   const tamis_filter_options *options, tamis_filter **out,
                                   tamis_error *error);

/* Like tamis_filter_compile(), but compiles an expression made with `builder`. If the builder has
 * failed, this returns its failure, and `where` may be NULL. */
TAMIS_API int tamis_filter_compile_expr(const struct ArrowSchema *schema,
                                        const tamis_builder *builder, const tamis_expr *where,
                                        const tamis_filter_options *options, tamis_filter **out,
                                        tamis_error *error);

/* Makes a filter for another thread, which shares all that was compiled. The original may be
 * running meanwhile, and they may be freed in any order. */
TAMIS_API int tamis_filter_clone(tamis_filter *filter, tamis_filter **out, tamis_error *error);

TAMIS_API void tamis_filter_free(tamis_filter *filter);

/* Sets *out to the schema of filtered batches. The caller releases it. */
TAMIS_API int tamis_filter_schema(const tamis_filter *filter, struct ArrowSchema *out,
                                  tamis_error *error);

/* Tests every row of `batch`: sets its bit in `bitmap` if it passes, and clears the bit otherwise.
 * Once earlier calls have grown the filter's scratch memory, this allocates nothing unless
 * `validate` is set. */
TAMIS_API int tamis_filter_mask(tamis_filter *filter, const struct ArrowArray *batch,
                                uint8_t *bitmap, tamis_error *error);

/* Like tamis_filter_mask(), but tests only the rows whose bit is already set in `bitmap`. The other
 * bits stay clear, and their rows cost little time. */
TAMIS_API int tamis_filter_refine(tamis_filter *filter, const struct ArrowArray *batch,
                                  uint8_t *bitmap, tamis_error *error);

/* Writes the numbers of the rows that pass to `indices`, in ascending order, and sets *count to how
 * many there are. Only the rows set in `selection` are tested, or all rows if it is NULL. `indices`
 * must have room for every row of the batch. Returns EOVERFLOW for a batch of more than 2^32
 * rows. */
TAMIS_API int tamis_filter_indices(tamis_filter *filter, const struct ArrowArray *batch,
                                   const uint8_t *selection, uint32_t *indices, int64_t *count,
                                   tamis_error *error);

/* Copies the rows that pass into a new batch, *out, which the caller releases. *out shares no
 * memory with `batch`, so it may outlive `batch`. */
TAMIS_API int tamis_filter_apply(tamis_filter *filter, const struct ArrowArray *batch,
                                 struct ArrowArray *out, tamis_error *error);

/* Like tamis_filter_apply(), but tests only the rows set in `selection`, or all rows if it is
 * NULL. */
TAMIS_API int tamis_filter_apply_selected(tamis_filter *filter, const struct ArrowArray *batch,
                                          const uint8_t *selection, struct ArrowArray *out,
                                          tamis_error *error);

/* Like tamis_filter_apply_selected(), but takes ownership of `batch`, even on failure. *out can
 * then share the batch's dictionaries and the data buffers of its views, and all its buffers when
 * every row passes. If anything is shared, `batch` is released together with *out, on the thread
 * that releases *out. */
TAMIS_API int tamis_filter_consume(tamis_filter *filter, struct ArrowArray *batch,
                                   const uint8_t *selection, struct ArrowArray *out,
                                   tamis_error *error);

#ifdef __cplusplus
}
#endif

#endif
