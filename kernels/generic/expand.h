/* Expansion of runs and of dictionaries. Include after the tier's compress.h and lanes.h. */
#ifndef TAMIS_KERNELS_GENERIC_EXPAND_H
#define TAMIS_KERNELS_GENERIC_EXPAND_H

#include "kernels/slots/expand.h"

enum {
    CODE_TILE = 1024, /* codes that are checked at once, and then used while they are in L1 */
    STRING_STEP = 8,
};

/* Every run stores TAM_SLACK bytes, so short ones take no branch on their length. Lengths are
 * loaded eight at a time, ahead of the stores whose addresses they decide. */
static TAM_INLINE size_t run_rows(uint8_t *out, const uint8_t *values, const uint8_t *lengths,
                                  size_t runs, size_t n, size_t width)
{
    const size_t limit = n * width;
    size_t at = 0;

    for (size_t run = 0; run < runs && at < limit;) {
        const size_t step = runs - run >= 8 ? 8 : 1, stop = run + step;
        uint64_t ahead = tam_load_uint(lengths + run, 0, step);

        for (; run < stop && at < limit; run++, ahead >>= 8) {
            const vec value = width == 16 ? vec_table(values + 16 * run)
                                          : vec_splat(tam_load_uint(values, run, width), width);
            const size_t end = at + (ahead & 0xff) * width;

            do {
                TAM_UNROLL
                for (size_t i = 0; i < TAM_SLACK; i += VEC_BYTES)
                    vec_store(out + at + i, value);
                at += TAM_SLACK;
            } while (at < end && at < limit);
            at = end;
        }
    }
    return TAM_MIN(at, limit) / width;
}

static TAM_NOINLINE bool codes_are_below(const uint8_t *codes, size_t n, size_t count)
{
    vec greatest = vec_splat(0, 4);
    uint32_t lanes[VEC_ROWS], result = 0;
    size_t i = 0;

    for (; i + 2 * VEC_ROWS <= n; i += 2 * VEC_ROWS) {
        const vec a = vec_load(codes + 4 * i), b = vec_load(codes + 4 * i + VEC_BYTES);

        greatest = vec_max(greatest, vec_max(a, b, TAM_UNSIGNED, 4), TAM_UNSIGNED, 4);
    }
    vec_store(lanes, greatest);
    for (size_t lane = 0; lane < VEC_ROWS; lane++)
        result = TAM_MAX(result, lanes[lane]);
    for (; i < n; i++)
        if (tam_load_uint(codes, i, 4) >= count)
            return false;
    return result < count;
}

/* Expands whole vectors from a dictionary that fits in registers. Returns how many rows it took. */
#ifndef OWN_PICK_ENTRIES
static TAM_INLINE size_t pick_entries(uint8_t *out, const uint8_t *values, size_t count,
                                      const uint8_t *codes, size_t n, size_t width)
{
    uint32_t table[VEC_PICKS] = {0};
    size_t i = 0;

    if (width == 1 && count <= 32) {
        memcpy(table, values, count);
        for (; i + VEC_BYTES <= n; i += VEC_BYTES)
            vec_store(out + i, vec_look_up_two(vec_table(table), vec_table(table + 4),
                                               load_as_bytes(codes + 4 * i)));
    } else if (width == 4 && count <= VEC_FEW_PICKS && VEC_NATIVE) {
        memcpy(table, values, 4 * count);
        for (; i + VEC_ROWS <= n; i += VEC_ROWS)
            vec_store(out + 4 * i, vec_pick(table, vec_load(codes + 4 * i), VEC_FEW_PICKS));
    } else if (width == 4 && count <= VEC_PICKS && VEC_NATIVE) {
        memcpy(table, values, 4 * count);
        for (; i + VEC_ROWS <= n; i += VEC_ROWS)
            vec_store(out + 4 * i, vec_pick(table, vec_load(codes + 4 * i), VEC_PICKS));
    }
    return i;
}
#endif

static TAM_INLINE void copy_entry(uint8_t *out, const uint8_t *values, const uint8_t *codes,
                                  size_t i, size_t width)
{
    const uint8_t *value = values + tam_load_uint(codes, i, 4) * width;

    if (width == VEC_BYTES)
        vec_store(out + i * width, vec_load(value));
    else
        memcpy(out + i * width, value, width);
}

static TAM_INLINE bool code_rows(uint8_t *out, const uint8_t *values, size_t count,
                                 const uint8_t *codes, size_t n, size_t width)
{
    for (size_t rows; n; n -= rows, codes += 4 * rows, out += rows * width) {
        rows = TAM_MIN(n, CODE_TILE);
        if (!codes_are_below(codes, rows, count))
            return false;

        size_t i = pick_entries(out, values, count, codes, rows, width);

        for (; i + 8 <= rows; i += 8) {
            TAM_UNROLL
            for (size_t k = 0; k < 8; k++)
                copy_entry(out, values, codes, i + k, width);
        }
        for (; i < rows; i++)
            copy_entry(out, values, codes, i, width);
    }
    return true;
}

/* Writes the ends of whole vectors of rows, from a dictionary whose sizes fit a register and add up
 * within 32 bits. Returns how many rows it took. */
static TAM_INLINE size_t pick_ends(uint8_t *out, const uint32_t *offsets, size_t count,
                                   const uint8_t *codes, size_t n, size_t *end, size_t picks,
                                   size_t width)
{
    uint32_t sizes[VEC_PICKS] = {0};
    const vec start = vec_splat(*end, width);
    vec before = vec_splat(0, 4);
    uint8_t narrow[VEC_BYTES];
    size_t i = 0;

    if (count > picks || offsets[count] - offsets[0] > UINT32_MAX / CODE_TILE)
        return 0;
    for (size_t code = 0; code < count; code++)
        sizes[code] = offsets[code + 1] - offsets[code];
    for (; i + VEC_ROWS <= n; i += VEC_ROWS, out += VEC_ROWS * width) {
        const vec sums = vec_prefix_sums(vec_pick(sizes, vec_load(codes + 4 * i), picks), 4);
        const vec ends = vec_add(before, sums, 4);

        before = vec_add(before, vec_last(sums, 4), 4);
        if (width == 4) {
            vec_store(out, vec_add(start, ends, 4));
            continue;
        }
        vec_store(narrow, ends);
        TAM_UNROLL
        for (size_t at = 0; at < VEC_BYTES; at += VEC_BYTES / 2)
            vec_store(out + 2 * at,
                      vec_add(start, vec_load_widened(narrow + at, TAM_UNSIGNED, 4, 8), 8));
    }
    vec_store(narrow, before);
    *end += tam_load_uint(narrow, 0, 4);
    return i;
}

static TAM_INLINE size_t offset_rows(uint8_t *out, const uint32_t *offsets, size_t count,
                                     const uint8_t *codes, size_t n, size_t end, size_t width)
{
    for (size_t rows; n; n -= rows, codes += 4 * rows, out += rows * width) {
        rows = TAM_MIN(n, CODE_TILE);
        if (!codes_are_below(codes, rows, count))
            return SIZE_MAX;

        /* NOLINTBEGIN(bugprone-branch-clone,misc-redundant-expression): equal only in AVX-512. */
        size_t i = count <= VEC_FEW_PICKS
                       ? pick_ends(out, offsets, count, codes, rows, &end, VEC_FEW_PICKS, width)
                       : pick_ends(out, offsets, count, codes, rows, &end, VEC_PICKS, width);
        /* NOLINTEND(bugprone-branch-clone,misc-redundant-expression) */

        for (; i < rows; i++) {
            const size_t code = tam_load_uint(codes, i, 4);

            end += offsets[code + 1] - offsets[code];
            tam_store_int(out, i, width, (int64_t)end);
        }
    }
    return end;
}

/* Every string is copied as 32 bytes, so most take no branch on their size. The offsets of a step
 * are all loaded before its first store, whose address depends on them. */
static TAM_INLINE uint8_t *copy_strings(uint8_t *out, const uint8_t *data, const uint32_t *offsets,
                                        const uint8_t *codes, size_t n)
{
    uint64_t bounds[STRING_STEP];

    TAM_UNROLL
    for (size_t i = 0; i < n; i++)
        bounds[i] = tam_load_uint(offsets + tam_load_uint(codes, i, 4), 0, 8);
    TAM_UNROLL
    for (size_t i = 0; i < n; i++) {
        const size_t start = (uint32_t)bounds[i], size = (bounds[i] >> 32) - start;

        if (VEC_BYTES == 32)
            vec_store(out, vec_load(data + start));
        else
            memcpy(out, data + start, 32);
        for (size_t at = 32; __builtin_expect(at < size, 0); at += VEC_BYTES)
            vec_store(out + at, vec_load(data + start + at));
        out += size;
    }
    return out;
}

static void expand_bytes(void *out, const void *data, const uint32_t *offsets, const void *codes,
                         size_t n)
{
    const uint8_t *next = codes;

    for (; n >= STRING_STEP; n -= STRING_STEP, next += 4 * STRING_STEP)
        out = copy_strings(out, data, offsets, next, STRING_STEP);
    for (; n; n--, next += 4)
        out = copy_strings(out, data, offsets, next, 1);
}

#include "kernels/generic/expand_slots.h"

#endif
