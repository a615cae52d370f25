/* The context of one call that decodes: the kernels, the limits on its memory, its scratch space
 * and the place for its error. A decoder belongs to one thread. */
#ifndef TAMIS_ENCODING_DECODER_H
#define TAMIS_ENCODING_DECODER_H

#include "arrow/select.h"
#include "arrow/view.h"
#include "encoding/budget.h"

/* The most values, and the most levels, that fit in the scratch space. */
#define TAM_DECODE_TILE 65536

/* Picking single rows (see pick.h) pays if no more than one row in this many is selected. */
#define TAM_PICKED_SHARE 12
#define TAM_MOST_PICKED  (TAM_DECODE_TILE / TAM_PICKED_SHARE)

/* A buffer of the pool that grows at its end; see buffer.h. It starts zeroed, and has TAM_SLACK
 * bytes after its capacity. */
struct tam_growing {
    struct tam_ref *owner;
    uint8_t *data;
    size_t size, capacity;
    size_t expected; /* a guess at the final size, which saves moving the bytes */
};

typedef uint64_t tam_decode_mask[(TAM_DECODE_TILE / 8 + TAM_SLACK) / 8];

/* Blocks are usually small, so only the start of each member is ever touched. */
struct tam_decoder_scratch {
    /* For a format's reader: which rows, levels and values of a block are selected, and the levels
     * themselves. */
    tam_decode_mask rows, levels, values;
    uint16_t rep[TAM_DECODE_TILE + TAM_SLACK / 2], def[TAM_DECODE_TILE + TAM_SLACK / 2];
    uint32_t row_numbers[TAM_MOST_PICKED + TAM_SLACK / 4]; /* of the rows that it picks */
    /* Any function of this folder may overwrite these. */
    tam_decode_mask entries, slots[2], valid, test, compacted;
    uint32_t codes[TAM_DECODE_TILE + TAM_SLACK / 4], unpacked[TAM_DECODE_TILE + 64];
    /* For the reader again: the words of a struct tam_picker, or others that it has converted. */
    uint8_t picked[32 * TAM_MOST_PICKED];
};

struct tam_decoder {
    const struct tamis_kernels *kernels;
    struct tam_pool *pool;
    tamis_error *error;
    size_t max_buffer_size;
    struct tam_budget budget; /* no buffer outgrows it, and those of the result spend it */

    struct tam_decoder_scratch *scratch;
    struct tam_ref *scratch_owner;
    struct tam_growing words;   /* the block that was flattened last */
    struct tam_growing offsets; /* of the strings that were selected last */
};

/* A decoder without limits and without scratch space, which is enough for concatenating. */
static inline struct tam_decoder tam_decoder_unlimited(const struct tamis_kernels *kernels,
                                                       struct tam_pool *pool, tamis_error *error)
{
    return (struct tam_decoder){kernels, pool, error, .max_buffer_size = SIZE_MAX,
                                .budget = TAM_NO_BUDGET};
}

/* Gives a decoder its scratch space. The caller ends it, also after a failure. */
TAM_MUST_USE int tam_decoder_begin(struct tam_decoder *decoder);
void tam_decoder_end(struct tam_decoder *decoder);

/* Returns which of some rows are selected, given their position in a mask that may be NULL. Their
 * own mask is the scratch space's `rows`. */
static inline struct tam_rows tam_selected_rows(const struct tam_decoder *decoder,
                                                const uint64_t *mask, size_t position,
                                                struct tam_span rows)
{
    uint64_t *own = decoder->scratch->rows;

    if (!mask)
        return tam_all_rows(rows.start, rows.length);
    decoder->kernels->bitmap.logic[TAM_COPY](own, mask, position, rows.length);

    const size_t count = decoder->kernels->bitmap.count(own, 0, rows.length);

    return (struct tam_rows){rows.start, rows.length, count < rows.length ? own : NULL, count};
}

/* The failure for encoded data that contradicts itself. */
static inline int tam_corrupt(const struct tam_decoder *decoder, const char *fault)
{
    return TAM_FAIL(decoder->error, EINVAL, "%s", fault);
}

#endif
