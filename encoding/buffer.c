#include "encoding/buffer.h"

#include "base/mask.h"

/* A guess comes from a few values, so it is trusted only this far. */
#define MOST_EXPECTED ((size_t)64 << 20)

int tam_growing_move(struct tam_decoder *decoder, struct tam_growing *buffer, size_t more)
{
    const size_t limit = decoder->max_buffer_size;
    const size_t guess = TAM_MAX(2 * buffer->capacity, TAM_MIN(buffer->expected, MOST_EXPECTED));
    struct tam_buffer *larger;

    if (more > limit - buffer->size)
        return TAM_FAIL(decoder->error, EOVERFLOW,
                        "a decoded buffer is larger than max_buffer_size, %zu bytes", limit);
    TAM_TRY(tam_budget_check(&decoder->budget, buffer->size + more, decoder->error));

    const size_t most = TAM_MIN(limit, decoder->budget.left);
    const size_t capacity = TAM_MAX(buffer->size + more, TAM_MIN(guess, most));

    TAM_TRY(tam_buffer_new(decoder->pool, capacity, &larger, decoder->error));
    if (buffer->data)
        memcpy(larger->data, buffer->data, buffer->size);
    tam_release(buffer->owner);
    buffer->owner = &larger->ref;
    buffer->data = larger->data;
    buffer->capacity = capacity;
    return 0;
}

int tam_growing_give(struct tam_decoder *decoder, struct tam_growing *buffer,
                     struct ArrowArray *array, size_t index)
{
    TAM_TRY(tam_growing_reserve(decoder, buffer, 0));
    TAM_TRY(tam_budget_spend(&decoder->budget, buffer->size, decoder->error));
    tam_array_keep(array, buffer->owner);
    array->buffers[index] = buffer->data;
    return 0;
}

static TAM_INLINE void shift_offsets(void *restrict out, size_t out_width, const void *restrict in,
                                     size_t in_width, size_t n, uint64_t shift)
{
    for (size_t i = 0; i < n; i++)
        tam_store_int(out, i, out_width, (int64_t)(tam_load_uint(in, i + 1, in_width) + shift));
}

/* With sums of 32 bits and no inlining to hide `restrict`, the compiler vectorizes this. */
static TAM_NOINLINE void shift_offsets_32(uint32_t *restrict out, const void *restrict in, size_t n,
                                          uint32_t shift)
{
    for (size_t i = 0; i < n; i++)
        out[i] = (uint32_t)tam_load_uint(in, i + 1, 4) + shift;
}

void tam_growing_add_offsets(struct tam_growing *buffer, size_t width, const void *offsets,
                             size_t from_width, size_t n, size_t base)
{
    const uint64_t shift = base - tam_load_uint(offsets, 0, from_width);
    void *out = tam_growing_end(buffer);

    if (from_width != width)
        shift_offsets(out, width, offsets, from_width, n, shift);
    else if (width == 4)
        shift_offsets_32(out, offsets, n, (uint32_t)shift);
    else
        shift_offsets(out, 8, offsets, 8, n, shift);
    buffer->size += n * width;
}

/* Extends the stored words, with zeros, to hold n more bits. */
static int extend(struct tam_decoder *decoder, struct tam_bitmap *bitmap, size_t n)
{
    struct tam_growing *words = &bitmap->words;
    const size_t more = 8 * tam_words(bitmap->length + n) - words->size;
    const bool was_stored = words->data;

    TAM_TRY(tam_growing_reserve(decoder, words, more));
    memset(tam_growing_end(words), 0, more);
    words->size += more;
    if (!was_stored)
        tam_mask_fill((uint64_t *)words->data, bitmap->length);
    return 0;
}

int tam_bitmap_add_same(struct tam_decoder *decoder, struct tam_bitmap *bitmap, bool bit, size_t n)
{
    TAM_TRY(extend(decoder, bitmap, n));
    if (bit)
        tam_mask_assign((uint64_t *)bitmap->words.data, bitmap->length, bitmap->length + n, true);
    bitmap->length += n;
    return 0;
}

int tam_bitmap_add_ones(struct tam_decoder *decoder, struct tam_bitmap *bitmap, size_t n)
{
    if (bitmap->words.data)
        return tam_bitmap_add_same(decoder, bitmap, true, n);
    bitmap->length += n;
    return 0;
}

static void append(const struct tamis_kernels *kernels, struct tam_bitmap *bitmap, const void *bits,
                   size_t offset, size_t n)
{
    uint64_t *word = (uint64_t *)bitmap->words.data + bitmap->length / 64;
    const size_t lead = TAM_MIN(-bitmap->length % 64, n);

    if (lead)
        *word++ |= tam_load_bits(bits, offset, lead) << bitmap->length % 64;
    kernels->bitmap.logic[TAM_COPY](word, bits, offset + lead, n - lead);
    bitmap->length += n;
}

int tam_bitmap_add(struct tam_decoder *decoder, struct tam_bitmap *bitmap, const void *bits,
                   size_t per_row, struct tam_rows rows)
{
    const struct tamis_kernels *kernels = decoder->kernels;

    TAM_TRY(extend(decoder, bitmap, rows.count * per_row));
    if (!rows.mask) {
        append(kernels, bitmap, bits, rows.start * per_row, rows.length * per_row);
    } else if (per_row == 1) {
        kernels->compact.bits(decoder->scratch->compacted, bits, rows.start, rows.mask,
                              rows.length);
        append(kernels, bitmap, decoder->scratch->compacted, 0, rows.count);
    } else {
        for (size_t from, to = 0; tam_next_run(rows.mask, rows.length, &from, &to);)
            append(kernels, bitmap, bits, (rows.start + from) * per_row, (to - from) * per_row);
    }
    return 0;
}

void tam_bitmap_give_validity(const struct tam_decoder *decoder, const struct tam_bitmap *bitmap,
                              struct ArrowArray *array)
{
    const void *words = bitmap->words.data;
    const size_t nulls =
        words ? bitmap->length - decoder->kernels->bitmap.count(words, 0, bitmap->length) : 0;

    if (!nulls)
        return;
    tam_array_keep(array, bitmap->words.owner);
    array->buffers[0] = words;
    array->null_count = (int64_t)nulls;
}
