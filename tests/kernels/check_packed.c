#include "tests/kernels/check_packed.h"

/* Often thinned out, so that the greatest value is rare and the small ones are common. */
static const uint8_t *random_packed(struct trial *t, size_t size)
{
    uint8_t *bytes = random_bytes(t, size);
    const size_t kept = random_below(t, 2) ? 1 : 1 + random_below(t, 2 * size + 1);

    for (size_t i = 0; kept > 1 && i + 1 < size; i++)
        bytes[i] = random_below(t, kept) ? 0 : bytes[i];
    return bytes;
}

static const uint64_t *random_set(struct trial *t)
{
    uint64_t *set = trial_buffer(t, 32, 8);

    for (size_t w = 0; w < 4; w++)
        set[w] = random_word(t);
    return set;
}

/* At or next to `value`, at an end of the values of so many bits, or anywhere. */
static uint64_t bound_near(struct trial *t, uint64_t value, size_t bits)
{
    const uint64_t choices[] = {value, value, value + 1, value - 1, 0, UINT64_MAX, random_word(t)};

    return choices[random_below(t, TAM_COUNT(choices))] & tam_low_bits(bits);
}

void check_packed_unpack(struct trial *t)
{
    const size_t bits = 1 + random_below(t, 32), size = 4 * 64 * tam_words(t->n);
    const void *packed = random_bytes(t, (t->n * bits + 7) / 8);
    uint32_t *want = trial_buffer(t, size, 4), *got = trial_buffer(t, size, 4);

    t->reference->packed.unpack(want, packed, bits, t->n);
    t->tested->packed.unpack(got, packed, bits, t->n);
    trial_same(t, "values", want, got, 4 * t->n);
}

void check_packed_range(struct trial *t)
{
    const size_t bits = 1 + random_below(t, 32);
    const void *packed = random_packed(t, (t->n * bits + 7) / 8);
    const uint64_t value = t->n ? tam_load_bits(packed, random_below(t, t->n) * bits, bits) : 0;
    const uint64_t a = bound_near(t, value, bits), b = bound_near(t, value, 32);
    const struct tam_range range = {{{TAM_MIN(a, b)}}, {{TAM_MAX(a, b)}}, random_below(t, 2)};
    uint64_t *want = random_mask(t), *got = copy_mask(t, want);

    t->reference->packed.range(want, packed, bits, t->n, &range);
    t->tested->packed.range(got, packed, bits, t->n, &range);
    trial_same(t, "mask", want, got, 8 * tam_words(t->n));
}

void check_packed_in_set(struct trial *t)
{
    const size_t bits = 1 + random_below(t, 8);
    const void *packed = random_packed(t, (t->n * bits + 7) / 8);
    const uint64_t *set = random_set(t);
    uint64_t *want = random_mask(t), *got = copy_mask(t, want);

    trial_same_size(t, "greatest", t->reference->packed.in_set(want, packed, bits, t->n, set),
                    t->tested->packed.in_set(got, packed, bits, t->n, set));
    trial_same(t, "mask", want, got, 8 * tam_words(t->n));
}

void check_fastlanes_range(struct trial *t)
{
    const size_t width = (size_t)1 << t->slot, bits = 1 + t->n % (8 * width);
    const void *packed = random_packed(t, bits * TAM_STRIPE_BYTES);
    const uint64_t value = tam_block_value(packed, bits, random_below(t, TAM_BLOCK_VALUES), width);
    const struct tam_range range = {
        {{bound_near(t, value, bits)}}, {{bound_near(t, value, bits)}}, random_below(t, 2)};

    t->n = TAM_BLOCK_VALUES;

    uint64_t *want = random_mask(t), *got = copy_mask(t, want);

    t->reference->fastlanes.range[t->slot](want, packed, bits, &range);
    t->tested->fastlanes.range[t->slot](got, packed, bits, &range);
    trial_same(t, "mask", want, got, TAM_BLOCK_VALUES / 8);
}

void check_fastlanes_in_set(struct trial *t)
{
    const size_t bits = 1 + t->n % 8;
    const void *packed = random_packed(t, bits * TAM_STRIPE_BYTES);
    const uint64_t *set = random_set(t);

    t->n = TAM_BLOCK_VALUES;

    uint64_t *want = random_mask(t), *got = copy_mask(t, want);

    trial_same_size(t, "greatest", t->reference->fastlanes.in_set[t->slot](want, packed, bits, set),
                    t->tested->fastlanes.in_set[t->slot](got, packed, bits, set));
    trial_same(t, "mask", want, got, TAM_BLOCK_VALUES / 8);
}
