#include "kernels/value.h"
#include "tests/kernels/harness.h"

/* SplitMix64. */
uint64_t random_word(struct trial *trial)
{
    uint64_t z = trial->random += 0x9e3779b97f4a7c15;

    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

size_t random_below(struct trial *trial, size_t limit)
{
    return (random_word(trial) >> 32) * limit >> 32;
}

/* Each bit is set with a chance of 2^-(rarity + 1), and never from a rarity of 8 on. */
static uint64_t sparse_word(struct trial *trial, size_t rarity)
{
    uint64_t word = rarity < 8 ? random_word(trial) : 0;

    for (size_t i = 0; i < rarity && word; i++)
        word &= random_word(trial);
    return word;
}

static void fill_bits(struct trial *trial, uint8_t *bytes, size_t size)
{
    const size_t stretch = (size_t)8 << 4 * random_below(trial, 4); /* bytes of one density */
    size_t rarity = 0;
    uint64_t flip = 0;

    for (size_t i = 0; i < size; i += 8) {
        if (i % stretch == 0) {
            rarity = random_below(trial, 10);
            flip = -(uint64_t)random_below(trial, 2);
        }
        const uint64_t word = sparse_word(trial, rarity) ^ flip;
        memcpy(bytes + i, &word, TAM_MIN(size - i, 8));
    }
}

uint8_t *random_bitmap(struct trial *trial, size_t offset)
{
    const size_t size = trial->n ? (offset + trial->n + 7) / 8 : 0;
    uint8_t *bitmap = trial_buffer(trial, size, 1);

    fill_bits(trial, bitmap, size);
    return bitmap;
}

uint64_t *random_mask(struct trial *trial)
{
    uint64_t *mask = trial_buffer(trial, 8 * tam_words(trial->n), 8);

    fill_bits(trial, (uint8_t *)mask, 8 * tam_words(trial->n));
    if (trial->n % 64)
        mask[trial->n / 64] &= tam_low_bits(trial->n % 64);
    return mask;
}

uint64_t *copy_mask(struct trial *trial, const uint64_t *mask)
{
    const size_t size = 8 * tam_words(trial->n);

    return memcpy(trial_buffer(trial, size, 8), mask, size);
}

/* Up to 8 bytes: zeros, denormals, infinities, NaNs, the ends of either order, and neighbours. */
static uint64_t extreme_limb(struct trial *trial, enum tam_order order, size_t width)
{
    const uint64_t choice = random_word(trial);
    const uint64_t base = order == TAM_FLOAT && choice & 1 ? tam_infinity_bits(width) : 0;

    return (base | (choice & 2 ? tam_sign_bit(width) : 0)) + (choice >> 2) % 3 - 1;
}

static struct tam_value random_value(struct trial *trial, enum tam_order order, size_t width,
                                     bool extreme)
{
    struct tam_value value = {0};

    for (size_t i = 0; i < tam_words(8 * width); i++)
        value.words[i] =
            extreme ? extreme_limb(trial, order, TAM_MIN(width, 8)) : random_word(trial);
    return value;
}

/* Signs and NaNs change at a random row each, since min and max adapt to what they have seen. */
uint8_t *random_values(struct trial *trial, enum tam_order order, size_t width)
{
    const size_t n = trial->n, top_width = TAM_MIN(width, 8), top = (width - 1) / 8;
    const uint64_t sign = tam_sign_bit(top_width), first_sign = random_word(trial) & sign;
    const size_t signs_from = random_below(trial, 2) * random_below(trial, 2 * n);
    const size_t nans_from = random_below(trial, 2) * random_below(trial, 4 * n);
    const uint64_t kept_bits = random_below(trial, 4) ? UINT64_MAX : sign | random_below(trial, 8);
    const size_t extreme_odds = (size_t)1 << 5 * random_below(trial, 4);
    uint8_t *values = trial_buffer(trial, n * width, 1);

    for (size_t i = 0; i < n; i++) {
        struct tam_value value =
            random_value(trial, order, width, !random_below(trial, extreme_odds));

        value.words[top] &= kept_bits;
        if (i < signs_from)
            value.words[top] = (value.words[top] & ~sign) | first_sign;
        if (order == TAM_FLOAT && i < nans_from && tam_bits_are_nan(value.words[0], width))
            value.words[0] &= ~(sign >> 2);
        memcpy(values + i * width, &value, width);
    }
    return values;
}

struct tam_value random_bound(struct trial *trial, const uint8_t *values, enum tam_order order,
                              size_t width)
{
    struct tam_value bound;

    do {
        bound = random_value(trial, order, width, random_below(trial, 4));
        if (trial->n && random_below(trial, 2)) {
            memcpy(&bound, values + random_below(trial, trial->n) * width, width);
            bound.words[0] += random_below(trial, 3) - 1;
        }
    } while (order == TAM_FLOAT && tam_bits_are_nan(bound.words[0], width));
    return bound;
}

struct strings random_strings(struct trial *trial, size_t offset_width)
{
    static const size_t limits[] = {1, 2, 12, 40, 200};
    const size_t limit = limits[random_below(trial, TAM_COUNT(limits) - (trial->n > 5000))];
    /* Sometimes just under the greatest offset of 32 bits, or across 2^32 in those of 64. */
    const size_t far = offset_width == 4 ? INT32_MAX - TRIAL_BUFFER_SIZE : UINT32_MAX - 200;
    const size_t first = limit > 1 ? random_below(trial, 100) + random_below(trial, 2) * far : 0;
    struct strings strings = {.offsets = trial_buffer(trial, (trial->n + 1) * offset_width, 1)};

    tam_store_int(strings.offsets, 0, offset_width, (int64_t)first);
    for (size_t i = 1; i <= trial->n; i++) {
        strings.size += random_below(trial, limit);
        tam_store_int(strings.offsets, i, offset_width, (int64_t)(first + strings.size));
    }
    if (limit == 1)
        return strings;

    uint8_t *bytes = trial_buffer(trial, strings.size, 1);
    for (size_t i = 0; i < strings.size; i += 8) {
        const uint64_t word = random_word(trial);

        memcpy(bytes + i, &word, TAM_MIN(strings.size - i, 8));
    }
    strings.data = bytes - first;
    return strings;
}

uint8_t *random_bytes(struct trial *t, size_t size)
{
    uint8_t *bytes = trial_buffer(t, size, 1);

    for (size_t at = 0; at < size; at += 8) {
        const uint64_t word = random_word(t);

        memcpy(bytes + at, &word, TAM_MIN(size - at, 8));
    }
    return bytes;
}

struct tam_range random_range(struct trial *trial, const uint8_t *values, enum tam_order order,
                              size_t width)
{
    const struct tam_value a = random_bound(trial, values, order, width);
    const struct tam_value b = random_bound(trial, values, order, width);
    const bool swap = order == TAM_FLOAT
                          ? tam_float_rank(b.words[0], width) < tam_float_rank(a.words[0], width)
                          : tam_value_less(&b, &a, order, width);

    return (struct tam_range){swap ? b : a, swap ? a : b, random_below(trial, 2)};
}
