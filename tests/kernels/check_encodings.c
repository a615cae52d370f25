/* Checks of the kernels that decode packed blocks, split bytes, levels, runs and dictionaries. */
#include "tests/kernels/check_encodings.h"

static size_t slot_width(const struct trial *t)
{
    return (size_t)1 << t->slot;
}

void check_unpack(struct trial *t)
{
    const size_t size = TAM_BLOCK_VALUES * slot_width(t), bits = t->n % (8 * slot_width(t) + 1);
    const void *packed = bits ? random_bytes(t, bits * TAM_STRIPE_BYTES) : trial_unreadable(t);
    void *want = trial_buffer(t, size, 1), *got = trial_buffer(t, size, 1);

    t->reference->unpack.block[t->slot](want, packed, bits);
    t->tested->unpack.block[t->slot](got, packed, bits);
    trial_same(t, "values", want, got, size);
}

void check_unsplit(struct trial *t)
{
    const size_t width = slot_width(t), stride = t->n + random_below(t, 2) * t->offset;
    const void *planes = random_bytes(t, (width - 1) * stride + t->n);
    void *want = trial_buffer(t, t->n * width, 1), *got = trial_buffer(t, t->n * width, 1);

    t->reference->convert.unsplit[t->slot](want, planes, stride, t->n);
    t->tested->convert.unsplit[t->slot](got, planes, stride, t->n);
    trial_same(t, "values", want, got, t->n * width);
}

void check_levels_up_to(struct trial *t)
{
    const uint8_t *levels = random_values(t, TAM_UNSIGNED, 2);
    const uint16_t most = (uint16_t)random_bound(t, levels, TAM_UNSIGNED, 2).words[0];
    const size_t size = 8 * tam_words(t->n);
    uint64_t *want = trial_buffer(t, size, 8), *got = trial_buffer(t, size, 8);

    trial_same_size(t, "result", t->reference->unpack.levels_up_to(want, levels, t->n, most),
                    t->tested->unpack.levels_up_to(got, levels, t->n, most));
    trial_same(t, "mask", want, got, size);
}

/* The runs may hold fewer rows than n, or more. */
void check_expand_runs(struct trial *t)
{
    const size_t width = slot_width(t), longest = random_below(t, 2) ? 255 : 1 + random_below(t, 9);
    const size_t runs = random_below(t, 3 * t->n / longest + 3), size = t->n * width + TAM_SLACK;
    const void *values = random_bytes(t, runs * width);
    uint8_t *lengths = trial_buffer(t, runs, 1);
    void *want = trial_buffer(t, size, 1), *got = trial_buffer(t, size, 1);

    for (size_t i = 0; i < runs; i++)
        lengths[i] = (uint8_t)random_below(t, longest + 1);

    const size_t rows = t->reference->expand.runs[t->slot](want, values, lengths, runs, t->n);

    trial_same_size(t, "result", rows,
                    t->tested->expand.runs[t->slot](got, values, lengths, runs, t->n));
    trial_same(t, "values", want, got, rows * width);
}

/* Mostly around the sizes that fit a register. */
static size_t random_count(struct trial *t)
{
    return 1 + random_below(t, random_below(t, 4) ? (size_t)18 << random_below(t, 4) : 3000);
}

static const void *random_codes(struct trial *t, size_t count, bool may_stray)
{
    const size_t strays[] = {count, count + 256, (size_t)INT32_MAX + 1, UINT32_MAX};
    void *codes = trial_buffer(t, 4 * t->n, 1);

    for (size_t i = 0; i < t->n; i++)
        tam_store_int(codes, i, 4, (int64_t)random_below(t, count));
    if (may_stray && t->n && !random_below(t, 3))
        tam_store_int(codes, random_below(t, t->n), 4, (int64_t)strays[random_below(t, 4)]);
    return codes;
}

static const uint32_t *random_offsets(struct trial *t, size_t count, size_t longest)
{
    uint32_t *offsets = trial_buffer(t, 4 * (count + 1), 4);

    offsets[0] = (uint32_t)t->offset;
    for (size_t i = 0; i < count; i++)
        offsets[i + 1] = offsets[i] + (uint32_t)random_below(t, longest + 1);
    return offsets;
}

void check_expand_codes(struct trial *t)
{
    const size_t count = random_count(t), size = t->n * slot_width(t);
    const void *values = random_bytes(t, count * slot_width(t));
    const void *codes = random_codes(t, count, true);
    void *want = trial_buffer(t, size, 1), *got = trial_buffer(t, size, 1);
    const bool fits = t->reference->expand.codes[t->slot](want, values, count, codes, t->n);

    trial_same_size(t, "result", fits,
                    t->tested->expand.codes[t->slot](got, values, count, codes, t->n));
    trial_same(t, "values", want, got, fits ? size : 0);
}

/* Some strings are so long that their ends pass 32 bits. */
void check_expand_offsets(struct trial *t)
{
    const size_t count = random_count(t), size = t->n * slot_width(t);
    const uint32_t *offsets = random_offsets(t, count, (INT32_MAX / count) >> random_below(t, 28));
    const void *codes = random_codes(t, count, true);
    const size_t start = random_word(t) >> (24 + random_below(t, 40));
    void *want = trial_buffer(t, size, 1), *got = trial_buffer(t, size, 1);
    const size_t end =
        t->reference->expand.offsets[t->slot](want, offsets, count, codes, t->n, start);

    trial_same_size(t, "result", end,
                    t->tested->expand.offsets[t->slot](got, offsets, count, codes, t->n, start));
    trial_same(t, "offsets", want, got, end == SIZE_MAX ? 0 : size);
}

void check_expand_bytes(struct trial *t)
{
    const size_t count = random_count(t);
    const uint32_t *offsets = random_offsets(t, count, random_below(t, t->n < 5000 ? 200 : 40));
    const void *data = random_bytes(t, offsets[count] + TAM_SLACK);
    const void *codes = random_codes(t, count, false);
    void *ends = trial_buffer(t, 4 * t->n, 1);
    const size_t size = t->reference->expand.offsets[TAM_W32](ends, offsets, count, codes, t->n, 0);
    void *want = trial_buffer(t, size + TAM_SLACK, 1), *got = trial_buffer(t, size + TAM_SLACK, 1);

    t->reference->expand.bytes(want, data, offsets, codes, t->n);
    t->tested->expand.bytes(got, data, offsets, codes, t->n);
    trial_same(t, "bytes", want, got, size);
}
