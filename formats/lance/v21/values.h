/* The values of a leaf, as they are gathered from chunks into one array. */
#ifndef TAMIS_FORMATS_LANCE_V21_VALUES_H
#define TAMIS_FORMATS_LANCE_V21_VALUES_H

#include "formats/lance/v21/encoding.h"

/* The values of a page's dictionary, or its constant. */
struct tam_v21_dictionary {
    size_t count;
    const uint8_t *data;     /* with slack */
    const uint32_t *offsets; /* of strings */
    struct tam_held *held;   /* the same as an array */
};

struct tam_v21_values {
    struct tam_v21_job *job;
    const struct tam_field *type, *item; /* the item is what lies below any fixed-size lists */
    size_t n_lists, items;               /* in a value */
    size_t width;                        /* of a value, if its items are of fixed width */
    size_t count, expected;
    struct tam_v21_buffer data, offsets;
    struct tam_v21_bitmap bits;                         /* booleans */
    struct tam_v21_bitmap validity[TAM_V21_MOST_LISTS]; /* of the items of each list */
};

/* For about `expected` values of a leaf's type. The caller frees them. */
void tam_v21_values_init(struct tam_v21_values *values, struct tam_v21_job *job,
                         const struct tam_field *type, size_t expected);
void tam_v21_values_free(struct tam_v21_values *values);

/* Appends some values of a block; with a mask, out of at most a tile. */
TAM_MUST_USE int tam_v21_add_values(struct tam_v21_values *values,
                                    const struct tam_v21_block *block, struct tam_rows rows);

/* The same, but all of the rows are appended, and those outside the mask may be blank. */
TAM_MUST_USE int tam_v21_add_needed(struct tam_v21_values *values,
                                    const struct tam_v21_block *block, struct tam_rows rows);

/* Appends the first `count` of a chunk's n words, computing them in place. */
TAM_MUST_USE int tam_v21_add_computed(struct tam_v21_values *values,
                                      const struct tam_v21_encoding *encoding,
                                      const struct tam_bytes *buffers, size_t n, size_t count);

/* `fsst` is NULL for a string that is not compressed. */
TAM_MUST_USE int tam_v21_add_string(struct tam_v21_values *values, const struct tam_fsst *fsst,
                                    struct tam_bytes string);

/* Zeros, or empty strings. */
TAM_MUST_USE int tam_v21_add_blanks(struct tam_v21_values *values, size_t n);

/* Appends what n uint32 codes, which are checked here, stand for. */
TAM_MUST_USE int tam_v21_add_coded(struct tam_v21_values *values,
                                   const struct tam_v21_dictionary *dictionary, const void *codes,
                                   size_t n);

/* Makes n values of fixed width that `owner` keeps alive the only ones, without a copy. */
void tam_v21_borrow_values(struct tam_v21_values *values, const uint8_t *data, size_t n,
                           struct tam_ref *owner);

/* The array has no nulls but for items of lists. The caller releases it, also after a failure. */
TAM_MUST_USE int tam_v21_values_finish(struct tam_v21_values *values, struct ArrowArray *out);

static inline int tam_v21_bad_code(const struct tam_v21_job *job)
{
    return tam_v21_corrupt(job, "a code is outside its dictionary");
}

#endif
