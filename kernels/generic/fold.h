/* The inner loops of min and max. Include after the tier's lanes.h. */
#ifndef TAMIS_KERNELS_GENERIC_FOLD_H
#define TAMIS_KERNELS_GENERIC_FOLD_H

/* Folds whole words of values into a pair that starts as any one valid value, twice. `valid` is a
 * mask, or NULL for all rows. Integers give their least and greatest. Floats give the greatest of
 * their bits as signed and as unsigned: if there are both signs, the two ends of the order. */
typedef void fold_words(struct tam_value pair[2], const uint8_t *values, const uint64_t *valid,
                        size_t words);

/* Enough independent chains to hide the latency of a compare and a select. */
#define FOLD_CHAINS(width) TAM_MIN(4, (width)*VEC_GROUPS)

static TAM_INLINE enum tam_order side_order(size_t side, enum tam_order order)
{
    return order != TAM_FLOAT ? order : side ? TAM_UNSIGNED : TAM_SIGNED;
}

/* Where only signed compares are fast, an unsigned chain is kept with its sign bits flipped. */
static TAM_INLINE bool side_is_flipped(size_t side, enum tam_order order, size_t width)
{
    return VEC_SIGNED_64 && width == 8 && side_order(side, order) == TAM_UNSIGNED;
}

/* Into the form that the side's chains have, or back. */
static TAM_INLINE vec flip_side(vec x, size_t side, enum tam_order order, size_t width)
{
    return side_is_flipped(side, order, width) ? vec_xor(x, vec_splat(tam_sign_bit(8), 8)) : x;
}

static TAM_INLINE vec fold_side(vec a, vec b, size_t side, enum tam_order order, size_t width)
{
    const enum tam_order as =
        side_is_flipped(side, order, width) ? TAM_SIGNED : side_order(side, order);

    return side || order == TAM_FLOAT ? vec_max(a, b, as, width) : vec_min(a, b, as, width);
}

static TAM_INLINE void fold_word(vec chains[2][4], const uint8_t *at, const uint64_t *valid,
                                 vec filler, enum tam_order order, size_t width)
{
    TAM_UNROLL
    for (size_t i = 0; i < width * VEC_GROUPS; i++) {
        const size_t c = i % FOLD_CHAINS(width);
        vec x = vec_load(at + i * VEC_BYTES);

        if (valid)
            x = vec_select(vmask_load(valid, i, width), x, filler, width);
        x = vec_in_register(x);
        chains[0][c] = fold_side(chains[0][c], flip_side(x, 0, order, width), 0, order, width);
        chains[1][c] = fold_side(chains[1][c], flip_side(x, 1, order, width), 1, order, width);
    }
}

static TAM_INLINE void fold_narrow(struct tam_value pair[2], const uint8_t *values,
                                   const uint64_t *valid, size_t words, enum tam_order order,
                                   size_t width)
{
    const vec filler = vec_splat(pair[0].words[0], width);
    const vec a = flip_side(filler, 0, order, width), b = flip_side(filler, 1, order, width);
    vec chains[2][4] = {{a, a, a, a}, {b, b, b, b}};
    const size_t part = tam_stream_words(words);

    /* A word of narrow values is too little work for one turn of a loop. */
    for (; TAM_STREAMS == 1 && width * VEC_GROUPS <= 8 && !valid && words >= 4; words -= 4) {
        TAM_UNROLL
        for (size_t w = 0; w < 4; w++, values += 64 * width)
            fold_word(chains, values, NULL, filler, order, width);
    }
    for (size_t turn = 0; valid && turn < part; turn++)
        for (size_t w = turn; w < words; w += part)
            fold_word(chains, values + w * 64 * width, &valid[w], filler, order, width);
    for (size_t turn = 0; !valid && turn < part; turn++)
        for (size_t w = turn; w < words; w += part)
            fold_word(chains, values + w * 64 * width, NULL, filler, order, width);

    TAM_UNROLL
    for (size_t side = 0; side < 2; side++) {
        vec all = chains[side][0];

        TAM_UNROLL
        for (size_t c = 1; c < FOLD_CHAINS(width); c++)
            all = fold_side(all, chains[side][c], side, order, width);
        for (size_t lanes = VEC_BYTES / 8; lanes > 1; lanes /= 2)
            all = fold_side(vec_even(all, all), vec_odd(all, all), side, order, width);
        for (size_t bytes = 4; bytes >= width; bytes /= 2)
            all = fold_side(all, vec_shift_right(all, 8 * bytes), side, order, width);
        all = flip_side(all, side, order, width);
        memcpy(&pair[side], &all, width);
    }
}

/* Few decimals need more than 64 bits. Folds the low limbs of a word, and returns zero if those
 * were all of each value. Junk under a null can only make it nonzero. */
static TAM_INLINE vec fold_short_word(vec chains[2][2], const uint8_t *at, const uint64_t *valid,
                                      vec filler)
{
    vec excess = vec_splat(0, 8);

    TAM_UNROLL
    for (size_t i = 0; i < 8 * VEC_GROUPS; i++) {
        const struct shortened x = load_shortened(at + 2 * i * VEC_BYTES, 16);
        const vec low =
            valid ? vec_select(vmask_load(valid, i, 8), vec_reorder(x.low), filler, 8) : x.low;

        excess = vec_in_register(vec_or(excess, x.excess));
        chains[0][i % 2] = vec_in_register(vec_min(chains[0][i % 2], low, TAM_SIGNED, 8));
        chains[1][i % 2] = vec_in_register(vec_max(chains[1][i % 2], low, TAM_SIGNED, 8));
    }
    return excess;
}

/* False, with the pair as it was, unless each value fits 64 bits. */
static TAM_INLINE bool fold_short(struct tam_value pair[2], const uint8_t *values,
                                  const uint64_t *valid, size_t words)
{
    const vec filler = vec_splat(pair[0].words[0], 8);
    const size_t part = tam_stream_words(words);
    vec chains[2][2] = {{filler, filler}, {filler, filler}};
    int64_t lanes[4 * VEC_BYTES / 8];

    for (size_t turn = 0; turn < part; turn++) {
        vec excess = vec_splat(0, 8);

        /* Several streams are checked together, once a turn. One stream has only one turn. */
        for (size_t w = turn; w < words && (TAM_STREAMS > 1 || vec_is_zero(excess)); w += part) {
            const uint8_t *at = values + w * 64 * 16;

            excess = vec_or(excess, valid ? fold_short_word(chains, at, &valid[w], filler)
                                          : fold_short_word(chains, at, NULL, filler));
        }
        if (!vec_is_zero(excess))
            return false;
    }
    TAM_UNROLL
    for (size_t i = 0; i < 4; i++)
        vec_store(lanes + i * VEC_BYTES / 8, chains[i / 2][i % 2]);

    int64_t least = lanes[0], most = lanes[0];

    for (size_t i = 1; i < TAM_COUNT(lanes); i++) {
        least = TAM_MIN(least, lanes[i]);
        most = TAM_MAX(most, lanes[i]);
    }
    pair[0] = (struct tam_value){{(uint64_t)least, -(uint64_t)(least < 0)}};
    pair[1] = (struct tam_value){{(uint64_t)most, -(uint64_t)(most < 0)}};
    return true;
}

static TAM_INLINE void fold_wide(struct tam_value pair[2], const uint8_t *values,
                                 const uint64_t *valid, size_t words, size_t width)
{
    enum { LANES = VEC_BYTES / 8 };
    struct wide ends[2] = {wide_splat(&pair[0], width), wide_splat(&pair[1], width)};
    const uint64_t all = UINT64_MAX;

    for (size_t i = 0; i < words * 64 / LANES; i++) {
        const struct wide x = wide_load(values + i * LANES * width, width);
        const vmask counts = vmask_load(valid ? &valid[i * LANES / 64] : &all, i % (64 / LANES), 8);
        const vmask less = vmask_and(wide_greater(&ends[0], &x, width), counts, 8);
        const vmask greater = vmask_and(wide_greater(&x, &ends[1], width), counts, 8);

        prefetch_lines_after(values + i * LANES * width, LANES * width);
        TAM_UNROLL
        for (size_t limb = 0; limb < width / 8; limb++) {
            ends[0].limbs[limb] = vec_select(less, x.limbs[limb], ends[0].limbs[limb], 8);
            ends[1].limbs[limb] = vec_select(greater, x.limbs[limb], ends[1].limbs[limb], 8);
        }
    }

    uint64_t lanes[2][4][LANES];
    TAM_UNROLL
    for (size_t limb = 0; limb < width / 8; limb++) {
        vec_store(lanes[0][limb], ends[0].limbs[limb]);
        vec_store(lanes[1][limb], ends[1].limbs[limb]);
    }
    for (size_t i = 0; i < 2 * LANES; i++) {
        struct tam_value value = {0};

        for (size_t limb = 0; limb < width / 8; limb++)
            value.words[limb] = lanes[i / LANES][limb][i % LANES];
        tam_widen(&pair[0], &pair[1], &value, TAM_SIGNED, width);
    }
}

static TAM_NOINLINE void fold_u8(struct tam_value pair[2], const uint8_t *values,
                                 const uint64_t *valid, size_t words)
{
    fold_narrow(pair, values, valid, words, TAM_UNSIGNED, 1);
}

static TAM_NOINLINE void fold_u16(struct tam_value pair[2], const uint8_t *values,
                                  const uint64_t *valid, size_t words)
{
    fold_narrow(pair, values, valid, words, TAM_UNSIGNED, 2);
}

static TAM_NOINLINE void fold_u32(struct tam_value pair[2], const uint8_t *values,
                                  const uint64_t *valid, size_t words)
{
    fold_narrow(pair, values, valid, words, TAM_UNSIGNED, 4);
}

static TAM_NOINLINE void fold_u64(struct tam_value pair[2], const uint8_t *values,
                                  const uint64_t *valid, size_t words)
{
    fold_narrow(pair, values, valid, words, TAM_UNSIGNED, 8);
}

static TAM_NOINLINE void fold_i8(struct tam_value pair[2], const uint8_t *values,
                                 const uint64_t *valid, size_t words)
{
    fold_narrow(pair, values, valid, words, TAM_SIGNED, 1);
}

static TAM_NOINLINE void fold_i16(struct tam_value pair[2], const uint8_t *values,
                                  const uint64_t *valid, size_t words)
{
    fold_narrow(pair, values, valid, words, TAM_SIGNED, 2);
}

static TAM_NOINLINE void fold_i32(struct tam_value pair[2], const uint8_t *values,
                                  const uint64_t *valid, size_t words)
{
    fold_narrow(pair, values, valid, words, TAM_SIGNED, 4);
}

static TAM_NOINLINE void fold_i64(struct tam_value pair[2], const uint8_t *values,
                                  const uint64_t *valid, size_t words)
{
    fold_narrow(pair, values, valid, words, TAM_SIGNED, 8);
}

static TAM_NOINLINE void fold_i128(struct tam_value pair[2], const uint8_t *values,
                                   const uint64_t *valid, size_t words)
{
    if (!fold_short(pair, values, valid, words))
        fold_wide(pair, values, valid, words, 16);
}

static TAM_NOINLINE void fold_i256(struct tam_value pair[2], const uint8_t *values,
                                   const uint64_t *valid, size_t words)
{
    fold_wide(pair, values, valid, words, 32);
}

static TAM_NOINLINE void fold_f16(struct tam_value pair[2], const uint8_t *values,
                                  const uint64_t *valid, size_t words)
{
    fold_narrow(pair, values, valid, words, TAM_FLOAT, 2);
}

static TAM_NOINLINE void fold_f32(struct tam_value pair[2], const uint8_t *values,
                                  const uint64_t *valid, size_t words)
{
    fold_narrow(pair, values, valid, words, TAM_FLOAT, 4);
}

#ifndef OWN_FOLD_DOUBLES
static TAM_NOINLINE void fold_doubles(struct tam_value pair[2], const uint8_t *values,
                                      const uint64_t *valid, size_t words)
{
    fold_narrow(pair, values, valid, words, TAM_FLOAT, 8);
}
#endif

#endif
