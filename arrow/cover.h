/* Computes the union of ranges, in order to drop the child rows or buffer bytes that no range uses.
 * The ranges of list views, dense unions and string views may leave gaps, overlap and come in any
 * order. A cover finds the rows that they use, and where each range starts once the other rows are
 * dropped.
 *
 * Zero-initialize a cover. Then make three passes over the ranges, none of which may be empty:
 * 1. Call tam_cover_add() for each, then tam_cover_begin_marks().
 * 2. Call tam_cover_mark() for each, then tam_cover_rows().
 * 3. Call tam_cover_place() for each, then tam_cover_free(). */
#ifndef TAMIS_ARROW_COVER_H
#define TAMIS_ARROW_COVER_H

#include "arrow/select.h"
#include "base/mask.h"

struct tam_cover {
    size_t start, end; /* all the ranges lie between these */
    size_t total;      /* the sum of their lengths */
    bool is_unordered; /* some range starts before the end of an earlier one */

    /* `marks` is NULL if the ranges lie end to end. Otherwise it is a mask of the rows in use,
     * counted from `start`. For each nonzero word of it, `ranks` has the number of bits set in
     * earlier words. */
    struct tam_buffer *marks;
    size_t *ranks;
};

static inline void tam_cover_add(struct tam_cover *cover, size_t start, size_t length)
{
    cover->is_unordered |= start < cover->end;
    cover->start = cover->end ? TAM_MIN(cover->start, start) : start;
    cover->end = TAM_MAX(cover->end, start + length);
    cover->total += length;
}

static inline bool tam_cover_is_contiguous(const struct tam_cover *cover)
{
    return !cover->is_unordered && cover->total == cover->end - cover->start;
}

TAM_MUST_USE int tam_cover_begin_marks(struct tam_cover *cover, struct tam_pool *pool,
                                       tamis_error *error);

static inline void tam_cover_mark(struct tam_cover *cover, size_t start, size_t length)
{
    if (!cover->marks)
        return;

    uint64_t *mask = cover->marks->data;
    const size_t row = start - cover->start;

    if (length > 64) {
        tam_mask_assign(mask, row, row + length, true);
        return;
    }

    /* Writes two words, to avoid a branch on whether the range crosses a word boundary. The mask
     * has a spare word for this. */
    const uint64_t bits = UINT64_MAX >> (64 - length);

    mask[row / 64] |= bits << row % 64;
    mask[row / 64 + 1] |= bits >> 1 >> (63 - row % 64);
}

/* Returns the rows in use. The result has a mask only if there are gaps. That mask is valid until
 * tam_cover_free(). */
struct tam_rows tam_cover_rows(struct tam_cover *cover);

/* Returns the new start of the range that began at `start`: the number of used rows before it. */
static inline size_t tam_cover_place(const struct tam_cover *cover, size_t start)
{
    const size_t row = start - cover->start;

    if (!cover->marks)
        return row;

    const uint64_t *mask = cover->marks->data;

    return cover->ranks[row / 64] + tam_popcount(mask[row / 64] & tam_low_bits(row % 64));
}

static inline void tam_cover_free(struct tam_cover *cover)
{
    tam_drop_buffer(cover->marks);
}

#endif
