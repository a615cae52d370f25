/* What the lanes.h of every tier adds to its vector.h: lanes that change size, and look-ups. */
#ifndef TAMIS_KERNELS_GENERIC_LANES_H
#define TAMIS_KERNELS_GENERIC_LANES_H

/* For products and shifts, which the compiler spells well for every tier. */
typedef uint16_t lanes_16 __attribute__((vector_size(VEC_BYTES)));
typedef uint32_t lanes_32 __attribute__((vector_size(VEC_BYTES)));
typedef uint64_t lanes_64 __attribute__((vector_size(VEC_BYTES)));

/* The rows in a vector of 32-bit lanes. */
#define VEC_ROWS (VEC_BYTES / 4)

/* A vector is made of blocks of 16 bytes, and this loads each from an address of its own. */
#define VEC_BLOCKS (VEC_BYTES / 16)
static TAM_INLINE vec vec_load_blocks(const uint8_t *const at[VEC_BLOCKS]);

/* Loads just enough integers of `from` bytes to fill lanes of `to`, which is larger, and 4 or 8. */
static TAM_INLINE vec vec_load_widened(const uint8_t *at, enum tam_order order, size_t from,
                                       size_t to);

/* The low or high halves of each lane of a and b, of `width` bytes: 8 or 16. They come in an order
 * of the tier's choice. vec_reorder() turns that into the order of the rows, and back. */
static TAM_INLINE vec vec_lows(vec a, vec b, size_t width);
static TAM_INLINE vec vec_highs(vec a, vec b, size_t width);
static TAM_INLINE vec vec_reorder(vec v);

/* Narrows `width` vectors, whose lanes are all below 256, to one of bytes. For widths 2 and 4. */
static TAM_INLINE vec vec_to_bytes(const vec *v, size_t width);

/* A vector with these 16 bytes in each 128 bits, and its bytes at indices below 16. */
static TAM_INLINE vec vec_table(const void *bytes);
static TAM_INLINE vec vec_look_up(vec table, vec indices);

/* Within each 128 bits: the bytes at indices below 32, of a's followed by b's. */
static TAM_INLINE vec vec_look_up_two(vec a, vec b, vec indices);

/* Looks each index up in a table of `count` 32-bit values, which the compiler keeps in registers.
 * `count` is one of two constants that the tier defines: VEC_PICKS, or the cheaper VEC_FEW_PICKS.
 */
static TAM_INLINE vec vec_pick(const uint32_t *table, vec indices, size_t count);

/* The values of `table` at the next VEC_BYTES / width indices, for widths 4 and 8. It uses plain
 * loads, as a gather instruction is slower on most CPUs. */
static TAM_INLINE vec vec_fetch(const void *table, const void *indices, size_t width);

/* For 32-bit lanes: whether bit number place % 32 of the word is set. The result is good only for
 * vmask_narrow(). */
static TAM_INLINE vmask vec_has_bit(vec words, vec places);

/* For 64-bit lanes: the whole product of their low halves, which are signed. */
static TAM_INLINE vec vec_multiply_lows(vec a, vec b);

/* The low or high 32 bits of each 64-bit lane of a, then of b. */
static TAM_INLINE vec vec_low_halves(vec a, vec b)
{
    return vec_reorder(vec_lows(a, b, 8));
}

static TAM_INLINE vec vec_high_halves(vec a, vec b)
{
    return vec_reorder(vec_highs(a, b, 8));
}

/* vec_to_bytes() for any width up to 8. */
static TAM_INLINE vec narrow_to_bytes(const vec *v, size_t width)
{
    vec halves[4];

    if (width < 8)
        return width == 1 ? v[0] : vec_to_bytes(v, width);
    TAM_UNROLL
    for (size_t i = 0; i < 4; i++)
        halves[i] = vec_low_halves(v[2 * i], v[2 * i + 1]);
    return vec_to_bytes(halves, 4);
}

/* Loads VEC_BYTES integers of 32 bits, which are all below 256, as bytes. */
static TAM_INLINE vec load_as_bytes(const uint8_t *at)
{
    vec four[4];

    TAM_UNROLL
    for (size_t i = 0; i < 4; i++)
        four[i] = vec_load(at + i * VEC_BYTES);
    return vec_to_bytes(four, 4);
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
