/* Min, max and the counts of nulls and NaNs. Include after the tier's lanes.h. */
#ifndef TAMIS_KERNELS_GENERIC_MINMAX_H
#define TAMIS_KERNELS_GENERIC_MINMAX_H

#include "kernels/generic/fold.h"
#include "kernels/generic/logic.h"
#include "kernels/slots/minmax.h"

/* A chunk stays in the cache if floats make us look twice, and a short first one finds out early
 * whether they will. */
enum { MINMAX_ROWS = 16384, FIRST_FLOAT_ROWS = 128 };

struct chunk {
    const uint8_t *values;
    size_t rows, valid_rows;
    uint64_t valid[MINMAX_ROWS / 64]; /* not filled for whole words that are all valid */
};

/* What earlier chunks of floats held. Each slows the loop, so is assumed only once seen. */
struct seen {
    bool both_signs, nan;
};

static TAM_NOINLINE void load_validity(struct chunk *chunk, const void *validity, size_t offset)
{
    chunk->valid_rows = chunk->rows;
    if (validity) {
        logic_rows(chunk->valid, validity, offset, chunk->rows, TAM_COPY);
        chunk->valid_rows = tam_mask_count(chunk->valid, chunk->rows);
    } else if (chunk->rows < 64) {
        tam_mask_fill(chunk->valid, chunk->rows);
    }
}

/* For a chunk that has a valid row. */
static TAM_INLINE void fold_chunk(struct tam_value pair[2], const struct chunk *chunk,
                                  fold_words *fold, size_t width)
{
    const size_t words = tam_words(chunk->rows);
    const bool masked = chunk->valid_rows < 64 * words;
    size_t first = 0;

    if (masked) {
        while (!chunk->valid[first / 64])
            first += 64;
        first += tam_lowest_bit(chunk->valid[first / 64]);
    }
    memcpy(&pair[0], chunk->values + first * width, width);
    memcpy(&pair[1], chunk->values + first * width, width);
    fold(pair, chunk->values, masked ? chunk->valid : NULL, words);
}

/* Makes NaNs invalid, and returns how many. */
static TAM_INLINE size_t drop_nans(struct chunk *chunk, size_t width)
{
    const vec magnitude = vec_splat(tam_sign_bit(width) - 1, width);
    const vec infinity = vec_splat(tam_infinity_bits(width), width);
    const size_t before = chunk->valid_rows;
    const uint8_t *at = chunk->values;

    if (before == chunk->rows)
        tam_mask_fill(chunk->valid, chunk->rows);
    for (size_t w = 0; w < tam_words(chunk->rows); w++) {
        vmask groups[VEC_GROUPS], results[8];

        UNROLL_IF_NATIVE
        for (size_t g = 0; g < VEC_GROUPS; g++) {
            TAM_UNROLL
            for (size_t i = 0; i < width; i++, at += VEC_BYTES)
                results[i] =
                    vec_greater(vec_and(vec_load(at), magnitude), infinity, TAM_SIGNED, width);
            groups[g] = vmask_narrow(results, width);
        }
        chunk->valid[w] &= ~vmask_word(groups);
    }
    chunk->valid_rows = tam_mask_count(chunk->valid, chunk->rows);
    return before - chunk->valid_rows;
}

#ifdef OWN_FOLD_DOUBLES
#define FOLDS_BY_BITS(width) ((width) < 8)
#else
#define FOLDS_BY_BITS(width) true
#endif

/* Most floats are folded by their bits, which no floating-point mode affects. Those of one sign are
 * in the order of their magnitudes, as their bits are. A NaN lies past the infinity of its sign, so
 * it ends up in the pair. Returns the number of NaNs. */
static TAM_INLINE size_t fold_floats(struct tam_value pair[2], struct chunk *chunk,
                                     struct seen *seen, fold_words *fold_both_signs, size_t width)
{
    fold_words *const fold_one_sign = width == 2 ? fold_i16 : width == 4 ? fold_i32 : fold_i64;

    for (;;) {
        const size_t nans = seen->nan ? drop_nans(chunk, width) : 0;

        if (!chunk->valid_rows)
            return nans;
        seen->both_signs |= !FOLDS_BY_BITS(width);
        if (!seen->both_signs) {
            fold_chunk(pair, chunk, fold_one_sign, width);
            seen->both_signs = (pair[0].words[0] ^ pair[1].words[0]) & tam_sign_bit(width);
        }
        if (seen->both_signs)
            fold_chunk(pair, chunk, fold_both_signs, width);
        if (!tam_bits_are_nan(pair[0].words[0], width) &&
            !tam_bits_are_nan(pair[1].words[0], width))
            return nans;
        *seen = (struct seen){.nan = true}; /* the other sign may have been the NaN's */
    }
}

static TAM_INLINE void minmax_rows(struct tam_extremes *out, const uint8_t *values,
                                   const void *validity, size_t offset, size_t n, fold_words *fold,
                                   enum tam_order order, size_t width)
{
    /* Integers without nulls are read once and need no mask, so their chunks can be longer. */
    const size_t most =
        order != TAM_FLOAT && width <= 8 && !validity ? tam_stream_rows(width) : MINMAX_ROWS;
    struct tam_padded padded;
    struct chunk chunk;
    struct seen seen = {0};

    *out = (struct tam_extremes){0};
    for (size_t row = 0; row < n; row += chunk.rows) {
        const bool first = row == out->null_count + out->nan_count;
        struct tam_value pair[2] = {0};

        chunk.rows = tam_chunk_rows(n - row, order == TAM_FLOAT && !row ? FIRST_FLOAT_ROWS : most);
        chunk.values = chunk_values(&padded, values + row * width, chunk.rows, width);
        load_validity(&chunk, validity, offset + row);
        out->null_count += chunk.rows - chunk.valid_rows;

        if (order == TAM_FLOAT)
            out->nan_count += fold_floats(pair, &chunk, &seen, fold, width);
        else if (chunk.valid_rows)
            fold_chunk(pair, &chunk, fold, width);
        if (!chunk.valid_rows)
            continue;
        if (first)
            out->min = out->max = pair[0];
        tam_widen(&out->min, &out->max, &pair[0], order, width);
        tam_widen(&out->min, &out->max, &pair[1], order, width);
    }
}

static void minmax_u8(struct tam_extremes *out, const void *values, const void *validity,
                      size_t offset, size_t n)
{
    minmax_rows(out, values, validity, offset, n, fold_u8, TAM_UNSIGNED, 1);
}

static void minmax_u16(struct tam_extremes *out, const void *values, const void *validity,
                       size_t offset, size_t n)
{
    minmax_rows(out, values, validity, offset, n, fold_u16, TAM_UNSIGNED, 2);
}

static void minmax_u32(struct tam_extremes *out, const void *values, const void *validity,
                       size_t offset, size_t n)
{
    minmax_rows(out, values, validity, offset, n, fold_u32, TAM_UNSIGNED, 4);
}

static void minmax_u64(struct tam_extremes *out, const void *values, const void *validity,
                       size_t offset, size_t n)
{
    minmax_rows(out, values, validity, offset, n, fold_u64, TAM_UNSIGNED, 8);
}

static void minmax_i8(struct tam_extremes *out, const void *values, const void *validity,
                      size_t offset, size_t n)
{
    minmax_rows(out, values, validity, offset, n, fold_i8, TAM_SIGNED, 1);
}

static void minmax_i16(struct tam_extremes *out, const void *values, const void *validity,
                       size_t offset, size_t n)
{
    minmax_rows(out, values, validity, offset, n, fold_i16, TAM_SIGNED, 2);
}

static void minmax_i32(struct tam_extremes *out, const void *values, const void *validity,
                       size_t offset, size_t n)
{
    minmax_rows(out, values, validity, offset, n, fold_i32, TAM_SIGNED, 4);
}

static void minmax_i64(struct tam_extremes *out, const void *values, const void *validity,
                       size_t offset, size_t n)
{
    minmax_rows(out, values, validity, offset, n, fold_i64, TAM_SIGNED, 8);
}

static void minmax_i128(struct tam_extremes *out, const void *values, const void *validity,
                        size_t offset, size_t n)
{
    minmax_rows(out, values, validity, offset, n, fold_i128, TAM_SIGNED, 16);
}

static void minmax_i256(struct tam_extremes *out, const void *values, const void *validity,
                        size_t offset, size_t n)
{
    minmax_rows(out, values, validity, offset, n, fold_i256, TAM_SIGNED, 32);
}

static void minmax_f16(struct tam_extremes *out, const void *values, const void *validity,
                       size_t offset, size_t n)
{
    minmax_rows(out, values, validity, offset, n, fold_f16, TAM_FLOAT, 2);
}

static void minmax_f32(struct tam_extremes *out, const void *values, const void *validity,
                       size_t offset, size_t n)
{
    minmax_rows(out, values, validity, offset, n, fold_f32, TAM_FLOAT, 4);
}

static void minmax_f64(struct tam_extremes *out, const void *values, const void *validity,
                       size_t offset, size_t n)
{
    minmax_rows(out, values, validity, offset, n, fold_doubles, TAM_FLOAT, 8);
}

static void install_minmax(struct tam_minmax_slots *slots)
{
    slots->numbers[TAM_UNSIGNED][TAM_W8] = minmax_u8;
    slots->numbers[TAM_UNSIGNED][TAM_W16] = minmax_u16;
    slots->numbers[TAM_UNSIGNED][TAM_W32] = minmax_u32;
    slots->numbers[TAM_UNSIGNED][TAM_W64] = minmax_u64;
    slots->numbers[TAM_SIGNED][TAM_W8] = minmax_i8;
    slots->numbers[TAM_SIGNED][TAM_W16] = minmax_i16;
    slots->numbers[TAM_SIGNED][TAM_W32] = minmax_i32;
    slots->numbers[TAM_SIGNED][TAM_W64] = minmax_i64;
    if (VEC_NATIVE) { /* emulated, scalar is faster */
        slots->numbers[TAM_SIGNED][TAM_W128] = minmax_i128;
        slots->numbers[TAM_SIGNED][TAM_W256] = minmax_i256;
    }
    slots->numbers[TAM_FLOAT][TAM_W16] = minmax_f16;
    slots->numbers[TAM_FLOAT][TAM_W32] = minmax_f32;
    slots->numbers[TAM_FLOAT][TAM_W64] = minmax_f64;
}

#endif
