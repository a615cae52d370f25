#include "tests/kernels/check_sets.h"

#include "kernels/chunk.h"
#include "kernels/member.h"

static size_t slot_width(const struct trial *t)
{
    return (size_t)1 << t->slot % TAM_WIDTHS;
}

/* The values of dead words must not be read. */
static const void *if_live(struct trial *t, const uint64_t *mask, const void *values)
{
    return tam_mask_count(mask, t->n) ? values : trial_unreadable(t);
}

/* Most lie in or just around `span` values from `base`. Some differ from those in one high bit. */
static uint8_t *values_around(struct trial *t, uint64_t base, size_t span)
{
    const size_t width = slot_width(t);
    uint8_t *values = random_values(t, TAM_SIGNED, width);

    for (size_t i = 0; i < t->n; i++) {
        const uint64_t low = base + random_below(t, span + 4) - 2, sign = -(low >> 63);
        const size_t choice = random_below(t, 8), bit = random_below(t, 8 * width);
        struct tam_value value = {{low, sign, sign, sign}};

        value.words[bit / 64] ^= (uint64_t)(choice == 1) << bit % 64;
        if (choice)
            memcpy(values + i * width, &value, width);
    }
    return values;
}

static uint64_t *random_bits(struct trial *t, size_t count, size_t room)
{
    uint64_t *bits = trial_buffer(t, 8 * tam_words(room), 8);

    for (size_t w = 0; w < tam_words(room); w++)
        bits[w] = random_word(t) & tam_low_bits(count - 64 * w);
    return bits;
}

void check_in_list(struct trial *t)
{
    /* Often close together, around the end of a 32-bit half or elsewhere. */
    const uint64_t base = (random_word(t) << 32 * random_below(t, 2)) - random_below(t, 2) * 20;
    const uint8_t *values = random_below(t, 2) ? random_values(t, TAM_SIGNED, slot_width(t))
                                               : values_around(t, base, 18);
    const size_t places = (size_t)TAM_FEWEST_PLACES << random_below(t, 3);
    const size_t count = 1 + random_below(t, places / 2 + 5);
    uint64_t *members = trial_buffer(t, 8 * count, 8);
    uint64_t *room = trial_buffer(t, sizeof *room * places, 8);
    struct tam_list list = {members, count, random_below(t, 2), 0};
    uint64_t *want = random_mask(t), *got = copy_mask(t, want);

    for (size_t i = 0; i < count; i++)
        members[i] = random_bound(t, values, TAM_SIGNED, slot_width(t)).words[0];
    for (size_t i = random_below(t, 2) * count; i < count; i++)
        members[i] = base + random_below(t, 20);
    values = if_live(t, want, values);
    t->reference->member.list[t->slot](want, values, t->n, &list);
    if (t->slot > TAM_W16 && random_below(t, 4))
        tam_list_arrange(&list, places, room);
    t->tested->member.list[t->slot](got, values, t->n, &list);
    trial_same(t, "mask", want, got, 8 * tam_words(t->n));
}

void check_in_bitset(struct trial *t)
{
    static const size_t sizes[] = {0, 63, 127, 254, 255, 510, 1022, 65535};
    const size_t width = slot_width(t);
    const size_t wanted = sizes[random_below(t, TAM_COUNT(sizes))] + random_below(t, 3);
    const size_t size = TAM_MIN(wanted, (size_t)1 << 8 * TAM_MIN(width, 4));
    uint64_t base = random_below(t, 2) ? random_word(t) : -(uint64_t)random_below(t, size + 1);

    if (!random_below(t, 8))
        base = (uint64_t)INT64_MAX + 1 - random_below(t, 2) * size;

    const struct tam_bitset set = {random_bits(t, size, size + 1), base, (uint32_t)size,
                                   random_below(t, 2)};
    uint64_t *want = random_mask(t), *got = copy_mask(t, want);
    const void *values = if_live(t, want, values_around(t, base, size));

    t->reference->member.bitset[t->slot](want, values, t->n, &set);
    t->tested->member.bitset[t->slot](got, values, t->n, &set);
    trial_same(t, "mask", want, got, 8 * tam_words(t->n));
}

void check_in_bloom(struct trial *t)
{
    const unsigned shift = 26 - (unsigned)random_below(t, 11);
    const size_t size = (size_t)1 << (32 - shift);
    const struct tam_bloom bloom = {random_bits(t, size, size), shift};
    uint64_t *want = random_mask(t), *got = copy_mask(t, want);
    const void *values = if_live(t, want, random_values(t, TAM_SIGNED, slot_width(t)));

    t->reference->member.bloom[t->slot](want, values, t->n, &bloom);
    t->tested->member.bloom[t->slot](got, values, t->n, &bloom);
    trial_same(t, "mask", want, got, 8 * tam_words(t->n));
}

void check_pair(struct trial *t)
{
    const enum tam_order order = (enum tam_order)(t->slot / TAM_WIDTHS);
    const size_t width = slot_width(t), index = t->slot % TAM_WIDTHS, choice = random_below(t, 16);
    const struct tam_pairing how = {choice & 1, choice & 2, {choice & 4, choice & 8}};
    uint8_t *a = random_values(t, order, width), *b = random_values(t, order, width);
    uint64_t *want = random_mask(t), *got = copy_mask(t, want);

    /* Half of the rows are equal, or differ only in the top bit of one byte. */
    for (size_t i = 0; i < t->n; i++) {
        if (random_below(t, 2)) {
            memcpy(b + i * width, a + i * width, width);
            b[i * width + random_below(t, width)] ^= (uint8_t)(random_below(t, 2) << 7);
        }
    }

    const void *x = if_live(t, want, a), *y = if_live(t, want, b);

    t->reference->pair.compare[order][index](want, x, y, t->n, how);
    t->tested->pair.compare[order][index](got, x, y, t->n, how);
    trial_same(t, "mask", want, got, 8 * tam_words(t->n));
}

void check_to_int64(struct trial *t)
{
    static const int64_t factors[] = {1, 1, 10, 1000000, 86400000000000, 1000000000000000000};
    const size_t order = t->slot / TAM_WIDTHS, index = t->slot % TAM_WIDTHS;
    const int64_t factor = factors[random_below(t, TAM_COUNT(factors))];
    const int64_t edge = INT64_MAX / factor * ((int64_t)random_below(t, 3) - 1);
    uint64_t *want = random_mask(t), *got = copy_mask(t, want);
    const void *values = if_live(t, want, values_around(t, (uint64_t)edge, 1));
    int64_t *wanted = trial_buffer(t, 512 * tam_words(t->n), 8);
    int64_t *products = trial_buffer(t, 512 * tam_words(t->n), 8);

    t->reference->pair.to_int64[order][index](want, wanted, values, t->n, factor);
    t->tested->pair.to_int64[order][index](got, products, values, t->n, factor);
    trial_same(t, "mask", want, got, 8 * tam_words(t->n));
    for (size_t i = 0; i < t->n; i++)
        if (tam_bit(want, i))
            trial_same(t, "products", &wanted[i], &products[i], 8);
}

/* With one bit in 16 clear, over half of the rows pass. */
void check_split_block_probe(struct trial *t)
{
    const uint32_t n_blocks = 1 + (uint32_t)random_below(t, 100);
    uint8_t *blocks = trial_buffer(t, 32 * (size_t)n_blocks, 1);
    uint64_t *want = random_mask(t), *got = copy_mask(t, want);
    const void *values = if_live(t, want, random_values(t, TAM_SIGNED, (size_t)1 << t->slot));

    for (size_t i = 0; i < 32 * (size_t)n_blocks; i++)
        blocks[i] = (uint8_t) ~(1u << random_below(t, 16));
    t->reference->bloom.probe[t->slot](want, values, t->n, blocks, n_blocks);
    t->tested->bloom.probe[t->slot](got, values, t->n, blocks, n_blocks);
    trial_same(t, "mask", want, got, 8 * tam_words(t->n));
}
