/* What the lanes.h of every tier adds to its vector.h: lanes that change size, and look-ups. */
#ifndef TAMIS_KERNELS_GENERIC_LANES_H
#define TAMIS_KERNELS_GENERIC_LANES_H

/* For products and shifts, which the compiler spells well for every tier. */
typedef uint32_t lanes_32 __attribute__((vector_size(VEC_BYTES)));
typedef uint64_t lanes_64 __attribute__((vector_size(VEC_BYTES)));

/* Loads just enough integers of `from` bytes to fill lanes of `to`, which is larger, and 4 or 8. */
static TAM_INLINE vec vec_load_widened(const uint8_t *at, enum tam_order order, size_t from,
                                       size_t to);

/* The low or high halves of each lane of a and b, of `width` bytes: 8 or 16. They come in an order
 * of the tier's choice. vec_reorder() turns that into the order of the rows, and back. */
static TAM_INLINE vec vec_lows(vec a, vec b, size_t width);
static TAM_INLINE vec vec_highs(vec a, vec b, size_t width);
static TAM_INLINE vec vec_reorder(vec v);

/* Four vectors of 32-bit lanes below 256, as one of bytes. */
static TAM_INLINE vec vec_to_bytes(const vec *four);

/* A vector with these 16 bytes in each 128 bits, and its bytes at indices below 16. */
static TAM_INLINE vec vec_table(const void *bytes);
static TAM_INLINE vec vec_look_up(vec table, vec indices);

/* Within each 128 bits: the bytes at indices below 32, of a's followed by b's. */
static TAM_INLINE vec vec_look_up_two(vec a, vec b, vec indices);

/* Of eight 32-bit values, those at each index below 8. */
static TAM_INLINE vec vec_pick(const uint32_t *eight, vec indices);

/* The 32-bit words of `table` at each index. By plain loads: a gather is slower on most CPUs. */
static TAM_INLINE vec vec_fetch(const void *table, const uint32_t *indices);

/* The low or high 32 bits of each 64-bit lane of a, then of b. */
static TAM_INLINE vec vec_low_halves(vec a, vec b)
{
    return vec_reorder(vec_lows(a, b, 8));
}

static TAM_INLINE vec vec_high_halves(vec a, vec b)
{
    return vec_reorder(vec_highs(a, b, 8));
}

/* The lowest limbs of VEC_BYTES / 8 integers of 16 or 32 bytes, and zero in `excess` for those
 * that they hold whole. Both need vec_reorder(). */
struct shortened {
    vec low, excess;
};

static TAM_INLINE struct shortened load_shortened(const uint8_t *at, size_t width)
{
    struct wide x;

    if (width == 16) {
        const vec a = vec_in_register(vec_load(at)), b = vec_in_register(vec_load(at + VEC_BYTES));

        x = (struct wide){{vec_lows(a, b, 16), vec_highs(a, b, 16)}};
    } else {
        x = wide_load(at, width);
    }

    const vec sign = (vec)((lanes_64)x.limbs[0] >> 63);
    vec excess = vec_add(x.limbs[1], sign, 8);

    if (width == 16)
        return (struct shortened){x.limbs[0], excess};
    excess = vec_or(excess, vec_or(vec_add(x.limbs[2], sign, 8), vec_add(x.limbs[3], sign, 8)));
    return (struct shortened){vec_reorder(x.limbs[0]), vec_reorder(excess)};
}

/* Those limbs plus `addend`, in the order of the rows; `otherwise` where they do not suffice. */
static TAM_INLINE vec load_short_sums(const uint8_t *at, uint64_t addend, uint64_t otherwise,
                                      size_t width)
{
    const struct shortened x = load_shortened(at, width);

    return vec_reorder(vec_select(vec_equal(x.excess, vec_splat(0, 8), 8),
                                  vec_add(x.low, vec_splat(addend, 8), 8), vec_splat(otherwise, 8),
                                  8));
}

#endif
