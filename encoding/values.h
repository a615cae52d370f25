/* Turns the selected rows of blocks into one Arrow array, for every format. It handles the values
 * of a leaf column; levels.h makes their validity, and the lists and structs around them. */
#ifndef TAMIS_ENCODING_VALUES_H
#define TAMIS_ENCODING_VALUES_H

#include "encoding/block.h"
#include "encoding/buffer.h"

struct tam_values {
    struct tam_decoder *decoder;
    const struct tam_field *type;
    const struct tam_field *item; /* the type below any fixed-size lists */
    size_t n_lists, items;        /* the fixed-size lists and the items in a value */
    size_t width;                 /* of a value, if its items are of fixed width */
    size_t count, expected;       /* values so far, and a guess at their final number */
    struct tam_growing data, offsets;
    struct tam_bitmap bits;                           /* booleans */
    struct tam_bitmap validity[TAM_MOST_FIXED_LISTS]; /* of the items of each list */
};

/* Begins an array of about `expected` values. If the type is a tam_field_coded(), the blocks' codes
 * are kept as they are, unchecked, for tam_finish_codes(). The caller frees the values. */
void tam_values_init(struct tam_values *values, struct tam_decoder *decoder,
                     const struct tam_field *type, size_t expected);
void tam_values_free(struct tam_values *values);

/* Appends the selected rows of a block. With a mask, there are at most TAM_DECODE_TILE rows, unless
 * the block is FSST. */
TAM_MUST_USE int tam_values_add(struct tam_values *values, const struct tam_block *block,
                                struct tam_rows rows);

/* Appends all the rows, of which those outside the mask may be left blank. */
TAM_MUST_USE int tam_values_add_needed(struct tam_values *values, const struct tam_block *block,
                                       struct tam_rows rows);

/* Appends one string. `fsst` is NULL if it is not compressed. */
TAM_MUST_USE int tam_values_add_string(struct tam_values *values, const struct tam_fsst *fsst,
                                       struct tam_bytes string);

/* Appends n zeros, or n empty strings. */
TAM_MUST_USE int tam_values_add_blanks(struct tam_values *values, size_t n);

/* Appends n values of fixed width, in no list, which the caller is to write at *out. */
TAM_MUST_USE int tam_values_extend(struct tam_values *values, size_t n, void **out);

/* In place of appending: takes n values of fixed width that `owner` keeps alive, without a copy. */
void tam_values_borrow(struct tam_values *values, const uint8_t *data, size_t n,
                       struct tam_ref *owner);

/* Drops the strings so far, and keeps their memory for the next. */
static inline void tam_values_clear_strings(struct tam_values *values)
{
    values->count = values->data.size = values->offsets.size = 0;
}

/* Makes the array, which has no nulls but for items of lists. The caller releases it, also after a
 * failure. */
TAM_MUST_USE int tam_values_finish(struct tam_values *values, struct ArrowArray *out);

#endif
