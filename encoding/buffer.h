/* Buffers and bitmaps that grow at their end, and then become those of an Arrow array. */
#ifndef TAMIS_ENCODING_BUFFER_H
#define TAMIS_ENCODING_BUFFER_H

#include "encoding/decoder.h"

/* The slow path of tam_growing_reserve(). */
TAM_MUST_USE int tam_growing_move(struct tam_decoder *decoder, struct tam_growing *buffer,
                                  size_t more);

/* Makes room for `more` bytes after the buffer's size. EOVERFLOW past the decoder's limits. */
TAM_MUST_USE static inline int tam_growing_reserve(struct tam_decoder *decoder,
                                                   struct tam_growing *buffer, size_t more)
{
    if (buffer->data && more <= buffer->capacity - buffer->size)
        return 0;
    return tam_growing_move(decoder, buffer, more);
}

static inline uint8_t *tam_growing_end(const struct tam_growing *buffer)
{
    return buffer->data + buffer->size;
}

static inline void tam_growing_free(struct tam_growing *buffer)
{
    tam_release(buffer->owner);
}

/* Makes the buffer the index-th of an array, which shares it. Its size is taken from the budget. */
TAM_MUST_USE int tam_growing_give(struct tam_decoder *decoder, struct tam_growing *buffer,
                                  struct ArrowArray *array, size_t index);

/* Appends the n offsets that follow the first at `offsets`, each `from_width` bytes wide, moved so
 * that the first would be `base`. The buffer has room for them. */
void tam_growing_add_offsets(struct tam_growing *buffer, size_t width, const void *offsets,
                             size_t from_width, size_t n, size_t base);

/* Starts zeroed. It stores nothing for as long as only tam_bitmap_add_ones() was called, so a
 * column without nulls pays nothing for its validity. */
struct tam_bitmap {
    struct tam_growing words;
    size_t length;
};

TAM_MUST_USE int tam_bitmap_add_ones(struct tam_decoder *decoder, struct tam_bitmap *bitmap,
                                     size_t n);
TAM_MUST_USE int tam_bitmap_add_same(struct tam_decoder *decoder, struct tam_bitmap *bitmap,
                                     bool bit, size_t n);

/* Appends the selected rows of `bits`, which has `per_row` bits for each row. With a mask, there
 * are at most TAM_DECODE_TILE rows. */
TAM_MUST_USE int tam_bitmap_add(struct tam_decoder *decoder, struct tam_bitmap *bitmap,
                                const void *bits, size_t per_row, struct tam_rows rows);

/* Appends n bits of a validity bitmap from `start`, or n ones if `validity` is NULL. */
TAM_MUST_USE static inline int tam_bitmap_add_validity(struct tam_decoder *decoder,
                                                       struct tam_bitmap *bitmap,
                                                       const void *validity, size_t start, size_t n)
{
    return validity ? tam_bitmap_add(decoder, bitmap, validity, 1, tam_all_rows(start, n))
                    : tam_bitmap_add_ones(decoder, bitmap, n);
}

/* Makes the bitmap an array's validity, unless it has no nulls, and sets the array's null count. */
void tam_bitmap_give_validity(const struct tam_decoder *decoder, const struct tam_bitmap *bitmap,
                              struct ArrowArray *array);

#endif
