/* A check for each member of the table. Buffers have exactly the size that the slot asks for. */
#include "dispatch/cpu.h"
#include "kernels/chunk.h"
#include "kernels/value.h"
#include "tests/kernels/check_arithmetic.h"
#include "tests/kernels/check_decode.h"
#include "tests/kernels/check_encodings.h"
#include "tests/kernels/check_packed.h"
#include "tests/kernels/check_selection.h"
#include "tests/kernels/check_sets.h"
#include "tests/kernels/check_strings.h"
#include "tests/kernels/harness.h"

static size_t slot_width(const struct trial *t)
{
    return (size_t)1 << t->slot % TAM_WIDTHS;
}

/* Wide values often fit 64 bits, up to some row. */
static uint8_t *shorten_wide(struct trial *t, uint8_t *values, size_t width)
{
    const size_t rows = random_below(t, 2) * random_below(t, 3 * t->n);

    for (size_t i = 0; width > 8 && i < TAM_MIN(rows, t->n); i++)
        memset(values + i * width + 8, values[i * width + 7] >> 7 ? 0xff : 0, width - 8);
    return values;
}

static void check_range_of(struct trial *t, enum tam_order order)
{
    const size_t width = slot_width(t);
    const uint8_t *values = shorten_wide(t, random_values(t, order, width), width);
    const struct tam_range range = random_range(t, values, order, width);
    uint64_t *want = random_mask(t), *got = copy_mask(t, want);

    if (!tam_mask_count(want, t->n))
        values = trial_unreadable(t);
    if (order == TAM_FLOAT) {
        t->reference->range.floats[t->slot](want, values, t->n, &range);
        t->tested->range.floats[t->slot](got, values, t->n, &range);
    } else {
        t->reference->range.integers[t->slot](want, values, t->n, &range);
        t->tested->range.integers[t->slot](got, values, t->n, &range);
    }
    trial_same(t, "mask", want, got, 8 * tam_words(t->n));
}

static void check_range(struct trial *t)
{
    check_range_of(t, t->slot > TAM_W64 || random_below(t, 2) ? TAM_SIGNED : TAM_UNSIGNED);
}

static void check_range_float(struct trial *t)
{
    check_range_of(t, TAM_FLOAT);
}

static void check_logic(struct trial *t)
{
    const uint8_t *bits = random_bitmap(t, t->offset);
    uint64_t *want = random_mask(t);
    uint64_t *got =
        t->slot == TAM_COPY ? trial_buffer(t, 8 * tam_words(t->n), 8) : copy_mask(t, want);

    t->reference->bitmap.logic[t->slot](want, bits, t->offset, t->n);
    t->tested->bitmap.logic[t->slot](got, bits, t->offset, t->n);
    trial_same(t, "mask", want, got, 8 * tam_words(t->n));
}

static void check_bit_count(struct trial *t)
{
    const uint8_t *bits = random_bitmap(t, t->offset);

    trial_same_size(t, "count", t->reference->bitmap.count(bits, t->offset, t->n),
                    t->tested->bitmap.count(bits, t->offset, t->n));
}

static void check_indices(struct trial *t)
{
    const uint64_t *mask = random_mask(t);
    const uint32_t base = (uint32_t)random_below(t, UINT32_MAX - TRIAL_MOST_ROWS);
    const size_t size = 4 * tam_mask_count(mask, t->n);
    uint32_t *want = trial_buffer(t, size + TAM_SLACK, 4),
             *got = trial_buffer(t, size + TAM_SLACK, 4);

    trial_same_size(t, "count", t->reference->bitmap.indices(want, mask, t->n, base),
                    t->tested->bitmap.indices(got, mask, t->n, base));
    trial_same(t, "indices", want, got, size);
}

static void check_compact_bits(struct trial *t)
{
    const uint8_t *bits = random_bitmap(t, t->offset);
    const uint64_t *mask = random_mask(t);
    const size_t size = 8 * tam_words(tam_mask_count(mask, t->n));
    uint64_t *want = trial_buffer(t, size + TAM_SLACK, 8),
             *got = trial_buffer(t, size + TAM_SLACK, 8);

    trial_same_size(t, "count", t->reference->compact.bits(want, bits, t->offset, mask, t->n),
                    t->tested->compact.bits(got, bits, t->offset, mask, t->n));
    trial_same(t, "bits", want, got, size);
}

static void check_compact(struct trial *t)
{
    const uint8_t *values = random_values(t, TAM_UNSIGNED, slot_width(t));
    const uint64_t *mask = random_mask(t);
    const size_t size = slot_width(t) * tam_mask_count(mask, t->n);
    void *want = trial_buffer(t, size + TAM_SLACK, 1), *got = trial_buffer(t, size + TAM_SLACK, 1);

    trial_same_size(t, "count", t->reference->compact.values[t->slot](want, values, mask, t->n),
                    t->tested->compact.values[t->slot](got, values, mask, t->n));
    trial_same(t, "values", want, got, size);
}

static void check_compact_offsets(struct trial *t)
{
    const void *offsets = t->n ? random_strings(t, slot_width(t)).offsets : trial_unreadable(t);
    const uint64_t *mask = random_mask(t);
    const size_t size = slot_width(t) * (tam_mask_count(mask, t->n) + 1);
    void *want = trial_buffer(t, size + TAM_SLACK, 1), *got = trial_buffer(t, size + TAM_SLACK, 1);

    trial_same_size(t, "last offset",
                    t->reference->compact.offsets[t->slot](want, offsets, mask, t->n),
                    t->tested->compact.offsets[t->slot](got, offsets, mask, t->n));
    trial_same(t, "offsets", want, got, size);
}

static void check_compact_bytes(struct trial *t)
{
    const struct strings strings = random_strings(t, slot_width(t));
    const void *offsets = t->n ? strings.offsets : trial_unreadable(t);
    const uint64_t *mask = random_mask(t);
    void *ends = trial_buffer(t, slot_width(t) * (t->n + 1) + TAM_SLACK, 1);
    const size_t size = t->reference->compact.offsets[t->slot](ends, offsets, mask, t->n);
    void *want = trial_buffer(t, size + TAM_SLACK, 1), *got = trial_buffer(t, size + TAM_SLACK, 1);

    t->reference->compact.bytes[t->slot](want, strings.data, offsets, mask, t->n);
    t->tested->compact.bytes[t->slot](got, strings.data, offsets, mask, t->n);
    trial_same(t, "bytes", want, got, size);
}

static void check_minmax(struct trial *t)
{
    const enum tam_order order = (enum tam_order)(t->slot / TAM_WIDTHS);
    const size_t width = slot_width(t), index = t->slot % TAM_WIDTHS;
    const uint8_t *values = random_values(t, order, width);
    const uint8_t *validity = random_below(t, 3) ? random_bitmap(t, t->offset) : NULL;
    struct tam_extremes want, *got = trial_buffer(t, sizeof *got, 8);

    t->reference->minmax.numbers[order][index](&want, values, validity, t->offset, t->n);
    t->tested->minmax.numbers[order][index](got, values, validity, t->offset, t->n);
    trial_same_size(t, "null count", want.null_count, got->null_count);
    trial_same_size(t, "NaN count", want.nan_count, got->nan_count);
    if (want.null_count + want.nan_count < t->n) {
        trial_same(t, "min", &want.min, &got->min, width);
        trial_same(t, "max", &want.max, &got->max, width);
    }
}

#define MEMBER(member)                                                                             \
    .name = #member, .start = offsetof(struct tamis_kernels, member),                              \
    .slots = sizeof((struct tamis_kernels *)0)->member / sizeof(any_kernel *)

const struct check checks[] = {
    {MEMBER(range.integers), .run = check_range},
    {MEMBER(range.floats), .run = check_range_float},
    {MEMBER(member.list), .run = check_in_list},
    {MEMBER(member.bitset), .run = check_in_bitset},
    {MEMBER(member.bloom), .run = check_in_bloom},
    {MEMBER(pair.compare), .run = check_pair},
    {MEMBER(pair.to_int64), .run = check_to_int64},
    {MEMBER(bitmap.logic), .run = check_logic},
    {MEMBER(bitmap.count), .run = check_bit_count},
    {MEMBER(bitmap.indices), .run = check_indices},
    {MEMBER(compact.bits), .run = check_compact_bits},
    {MEMBER(compact.values), .run = check_compact},
    {MEMBER(compact.offsets), .run = check_compact_offsets},
    {MEMBER(compact.bytes), .run = check_compact_bytes},
    {MEMBER(minmax.numbers), .run = check_minmax},
    {MEMBER(convert.decode), .run = check_decode},
    {MEMBER(convert.unsplit), .run = check_unsplit},
    {MEMBER(strings.equal), .run = check_strings_equal},
    {MEMBER(strings.start), .run = check_strings_start},
    {MEMBER(strings.end), .run = check_strings_end},
    {MEMBER(strings.contain), .run = check_strings_contain},
    {MEMBER(strings.within), .run = check_strings_within},
    {MEMBER(strings.in), .run = check_strings_in},
    {MEMBER(strings.pair), .run = check_strings_pair},
    {MEMBER(strings.minmax), .run = check_strings_minmax},
    {MEMBER(unpack.block), .run = check_unpack},
    {MEMBER(unpack.levels_up_to), .run = check_levels_up_to},
    {MEMBER(expand.runs), .run = check_expand_runs},
    {MEMBER(expand.codes), .run = check_expand_codes},
    {MEMBER(expand.offsets), .run = check_expand_offsets},
    {MEMBER(expand.bytes), .run = check_expand_bytes},
    {MEMBER(packed.unpack), .run = check_packed_unpack},
    {MEMBER(packed.range), .run = check_packed_range},
    {MEMBER(packed.in_set), .run = check_packed_in_set},
    {MEMBER(fastlanes.range), .run = check_fastlanes_range},
    {MEMBER(fastlanes.in_set), .run = check_fastlanes_in_set},
    {MEMBER(selection.from_bytes), .run = check_from_bytes},
    {MEMBER(selection.to_bytes), .run = check_to_bytes},
    {MEMBER(selection.integer_range), .run = check_listed_integers},
    {MEMBER(selection.float_range), .run = check_listed_floats},
    {MEMBER(arithmetic.integers), .run = check_integer_operation},
    {MEMBER(arithmetic.small_product), .run = check_small_product},
    {MEMBER(arithmetic.small_sum), .run = check_small_sum},
    {MEMBER(arithmetic.floats), .run = check_float_operation},
    {MEMBER(arithmetic.to_double), .run = check_to_double},
    {MEMBER(arithmetic.calendar), .run = check_calendar},
    {MEMBER(arithmetic.change_case), .run = check_change_case},
    {MEMBER(bloom.probe), .run = check_split_block_probe},
};

const size_t check_count = TAM_COUNT(checks);

bool slot_is_left(unsigned tier, const struct check *check, size_t slot)
{
    static const struct {
        unsigned tiers;
        const char *name;
        size_t slot;
    } left[] = {
        {TAM_CPU_AVX512, "compact.bits", 0},
        {TAM_CPU_NEON, "arithmetic.integers", TAM_MULTIPLY},
        {TAM_CPU_PORTABLE, "range.integers", TAM_W256},
        {TAM_CPU_PORTABLE, "convert.unsplit", TAM_W16},
        {TAM_CPU_PORTABLE, "convert.unsplit", TAM_W32},
        {TAM_CPU_PORTABLE, "convert.unsplit", TAM_W64},
        {TAM_CPU_PORTABLE, "convert.decode",
         TAMIS_ELEMENT_FLOAT64 * TAM_ELEMENTS + TAMIS_ELEMENT_INT8},
        {TAM_CPU_PORTABLE, "selection.integer_range", TAM_W32},
        {TAM_CPU_PORTABLE, "selection.integer_range", TAM_W64},
        {TAM_CPU_PORTABLE, "expand.offsets", TAM_W32},
        {TAM_CPU_PORTABLE, "expand.offsets", TAM_W64},
        {TAM_CPU_PORTABLE, "minmax.numbers", TAM_SIGNED * TAM_WIDTHS + TAM_W128},
        {TAM_CPU_PORTABLE, "minmax.numbers", TAM_SIGNED * TAM_WIDTHS + TAM_W256},
    };

    for (size_t i = 0; i < TAM_COUNT(left); i++)
        if (left[i].tiers & tier && left[i].slot == slot && strcmp(left[i].name, check->name) == 0)
            return true;
    return false;
}
