#include "encoding/pick.h"

/* Some rows of one block. */
struct picks {
    const uint32_t *rows;
    size_t count;
    uint32_t first; /* the number that stands for the block's row 0 */
};

static TAM_INLINE size_t row_at(struct picks picks, size_t i)
{
    return (uint32_t)(picks.rows[i] - picks.first);
}

static int pick_strings(struct tam_values *values, const struct tam_block *block,
                        struct picks picks)
{
    for (size_t i = 0, floor = 0; i < picks.count; i++) {
        const size_t start = tam_load_uint(block->offsets, row_at(picks, i), block->width);
        const size_t end = tam_load_uint(block->offsets, row_at(picks, i) + 1, block->width);

        if (start < floor || end < start || end > block->data.size)
            return tam_bad_offsets(values->decoder);
        TAM_TRY(tam_values_add_string(values, block->fsst,
                                      (struct tam_bytes){block->data.data + start, end - start}));
        floor = end;
    }
    return 0;
}

/* A run, and the row at which it starts. */
struct run {
    size_t index, start;
};

/* Moves on to the run that holds `row`. Returns false if the runs end before it. */
static TAM_INLINE bool seek_run(struct run *run, struct tam_bytes lengths, size_t row)
{
    /* Passes over eight runs at a time, adding their lengths in lanes of 16 bits. */
    for (; run->index + 8 <= lengths.size; run->index += 8) {
        const uint64_t eight = tam_load_uint(lengths.data + run->index, 0, 8);
        const uint64_t low = 0x00ff00ff00ff00ff;
        const size_t sum = ((eight & low) + (eight >> 8 & low)) * 0x0001000100010001 >> 48;

        if (run->start + sum > row)
            break;
        run->start += sum;
    }
    while (run->index < lengths.size && run->start + lengths.data[run->index] <= row)
        run->start += lengths.data[run->index++];
    return run->index < lengths.size;
}

/* Returns false if the runs end before the block does: any of their lengths may then be wrong. */
static TAM_INLINE bool pick_runs(uint8_t *out, const struct tam_block *block, struct picks picks,
                                 size_t width)
{
    struct run run = {0};

    for (size_t i = 0; i < picks.count; i++) {
        if (!seek_run(&run, block->run_lengths, row_at(picks, i)))
            return false;
        memcpy(out + i * width, block->data.data + run.index * width, width);
    }
    return seek_run(&run, block->run_lengths, block->count - 1);
}

static TAM_INLINE int pick_words(struct tam_decoder *decoder, uint8_t *out, struct tam_block *block,
                                 struct picks picks, size_t width)
{
    struct tam_group group;

    if (width <= 8 && tam_block_is_group(block, &group)) {
        for (size_t i = 0; i < picks.count; i++)
            tam_store_int(
                out, i, TAM_MIN(width, 8),
                (int64_t)tam_block_value(group.packed, group.bits, row_at(picks, i), width));
        return 0;
    }
    if (block->kind == TAM_BLOCK_RUNS)
        return block->data.size == block->run_lengths.size * width &&
                       pick_runs(out, block, picks, width)
                   ? 0
                   : tam_bad_runs(decoder);
    if (tam_block_needs_flattening(block))
        TAM_TRY(tam_block_flatten(decoder, block));

    const uint8_t *words = block->data.data;

    for (size_t i = 0; i < picks.count; i++)
        memcpy(out + i * width, words + row_at(picks, i) * width, width);
    return 0;
}

int tam_pick(struct tam_picker *picker, struct tam_block *block, const uint32_t *rows, size_t count,
             uint32_t first)
{
    struct tam_decoder *decoder = picker->values->decoder;
    const struct picks picks = {rows, count, first};

    if (block->offsets)
        return pick_strings(picker->values, block, picks);

    const size_t width = block->width;
    struct tam_block *words = &picker->words;
    uint8_t *out = decoder->scratch->picked + words->data.size;

    words->width = width;
    words->dictionary = block->dictionary;
    words->count += count;
    words->data = (struct tam_bytes){decoder->scratch->picked, words->count * width};
    switch (width) {
    case 4:
        return pick_words(decoder, out, block, picks, 4);
    case 8:
        return pick_words(decoder, out, block, picks, 8);
    case 16:
        return pick_words(decoder, out, block, picks, 16);
    default:
        return pick_words(decoder, out, block, picks, width);
    }
}

int tam_pick_finish(const struct tam_picker *picker)
{
    return tam_values_add(picker->values, &picker->words, tam_all_rows(0, picker->words.count));
}
