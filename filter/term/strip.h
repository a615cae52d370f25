/* Computes terms for a strip: a run of rows few enough that all their intermediate values stay in
 * the CPU's nearest caches. */
#ifndef TAMIS_FILTER_TERM_STRIP_H
#define TAMIS_FILTER_TERM_STRIP_H

#include "base/mask.h"
#include "filter/term/term.h"
#include "kernels/string_row.h"

#define TAM_STRIP_ROWS 2048

/* Integers are held in 64 bits while their magnitudes stay below this, which leaves room for the
 * errors of computing bounds in doubles. */
#define TAM_MOST_NARROW 9.2e18

/* Some rows of an Arrow array: row i is its row `base + i`, or `base + picks[i]`. */
struct tam_stored {
    const struct tam_field *field;
    const struct ArrowArray *array;
    size_t base;
    const size_t *picks;
};

static inline size_t tam_stored_slot(const struct tam_stored *stored, size_t i)
{
    return (size_t)stored->array->offset + stored->base + (stored->picks ? stored->picks[i] : i);
}

/* The items of a row of lists or maps. */
static inline struct tam_span tam_stored_items(const struct tam_stored *list, size_t row)
{
    return tam_items_at(list->field, list->array, tam_stored_slot(list, row));
}

/* The values of a term. Those of rows that are not live may be anything. */
struct tam_strip_values {
    union {
        struct { /* one of the two arrays is set */
            const int64_t *narrow;
            const struct tam_wide *wide;
            double bound; /* of the magnitudes in `narrow` */
        };
        const double *reals;
        struct tam_strings strings;
        struct tam_stored stored;
    };
};

/* Memory that is used again for each strip. Starts zeroed. */
struct tam_workspace {
    struct tam_arena overflow; /* what `block` had no room for */
    uint8_t *block;
    size_t size, used;
    struct tam_workspace *nested;
};

void tam_workspace_free(struct tam_workspace *workspace);

/* Returns a workspace for strips within a strip, or NULL when out of memory. */
struct tam_workspace *tam_workspace_nested(struct tam_workspace *workspace);

struct tam_strip {
    const struct tamis_kernels *kernels;
    struct tam_workspace *workspace;
    size_t n;
    /* The rows that are wanted, and that no term has found to be NULL. */
    uint64_t *live;
    /* Sets *out to the strip's rows of a column, and *depth to how many of the column's steps that
     * has taken: at least the first. */
    int (*find)(struct tam_strip *strip, const struct tam_column *column, struct tam_stored *out,
                size_t *depth);
    tamis_error *error;
};

/* Starts a strip, and reuses all the memory of the previous one. */
void tam_strip_begin(struct tam_strip *strip);

/* Both return NULL when out of memory. The second gives room for the strip's rows, rounded up
 * to 64. */
void *tam_strip_alloc(const struct tam_strip *strip, size_t size);

static inline void *tam_strip_array(const struct tam_strip *strip, size_t width)
{
    return tam_strip_alloc(strip, 64 * tam_words(strip->n) * width);
}

/* The first live row from `row` on, or n. */
static inline size_t tam_next_live(const struct tam_strip *strip, size_t row)
{
    return tam_next_set(strip->live, row, strip->n);
}

/* The caller must have entered the default floating-point mode. */
TAM_MUST_USE int tam_strip_compute(struct tam_strip *strip, const struct tam_term *term,
                                   struct tam_strip_values *out);

static inline struct tam_wide tam_exact_at(const struct tam_strip_values *values, size_t row)
{
    return values->narrow ? tam_wide_of(values->narrow[row]) : values->wide[row];
}

static inline struct tam_bytes tam_text_at(const struct tam_strip_values *values, size_t row)
{
    return tam_string_at(&values->strings, row, values->strings.layout);
}

/* Makes *out narrow, and returns its array to fill in, or NULL when out of memory. */
int64_t *tam_strip_integers(const struct tam_strip *strip, double bound,
                            struct tam_strip_values *out);

/* Sets *out to the bits of a mask. */
TAM_MUST_USE int tam_strip_booleans(const struct tam_strip *strip, const uint64_t *mask,
                                    struct tam_strip_values *out);

/* Sets *out to wide values, or to the same as narrow ones if those of all live rows fit. */
TAM_MUST_USE int tam_strip_narrow(const struct tam_strip *strip, const struct tam_wide *wide,
                                  struct tam_strip_values *out);

/* Lowers the bound of narrow values to their greatest magnitude. */
void tam_strip_tighten(const struct tam_strip *strip, struct tam_strip_values *values);

/* Lowers it to `most` if no magnitude is greater, and returns whether that is so. This is the
 * quicker of the two. */
bool tam_strip_try_bound(const struct tam_strip *strip, struct tam_strip_values *values,
                         int64_t most);

/* Runs a primitive by its `of_row`. */
TAM_MUST_USE int tam_strip_by_rows(struct tam_strip *strip, const struct tam_term *term,
                                   struct tam_strip_values *arguments,
                                   struct tam_strip_values *out);

/* Copies the strings of the live rows end to end. */
TAM_MUST_USE int tam_strip_pack(const struct tam_strip *strip, const tamis_string *strings,
                                struct tam_strip_values *out);

/* Returns an entry for each row, which is set for the live ones, or NULL when out of memory. */
tamis_string *tam_strip_list(const struct tam_strip *strip, const struct tam_strip_values *values);

#endif
