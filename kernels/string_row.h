/* One string at a time. Nothing here reads past a string, or calls libc for a short one. */
#ifndef TAMIS_KERNELS_STRING_ROW_H
#define TAMIS_KERNELS_STRING_ROW_H

#include "kernels/strings.h"

/* A view has its size, then either the string or its first 4 bytes, its buffer and its offset. */
enum { TAM_VIEW_BYTES = 16, TAM_VIEW_ROOM = 12 };

/* `layout` is that of `s`, as a constant where the caller has one. Not for views. */
static TAM_INLINE const uint8_t *tam_string_start(const struct tam_strings *s, size_t row,
                                                  enum tam_string_layout layout)
{
    if (layout == TAM_FIXED_SIZE)
        return s->rows + row * s->width;
    return s->data + tam_load_uint(s->rows, row, layout == TAM_OFFSETS_32 ? 4 : 8);
}

/* Where a long view points. For a short view, pass 0 rather than all ones as `is_long`: the result
 * is then junk, but it is safe to compute. */
static TAM_INLINE const uint8_t *tam_view_target(const struct tam_strings *s, const uint8_t *view,
                                                 size_t is_long)
{
    const uintptr_t target =
        s->buffers
            ? (uintptr_t)s->buffers[tam_load_uint(view, 2, 4) & is_long] + tam_load_uint(view, 3, 4)
            : tam_load_uint(view, 1, 8);

    return (const uint8_t *)target; /* NOLINT(performance-no-int-to-ptr) */
}

static TAM_INLINE struct tam_bytes tam_string_at(const struct tam_strings *s, size_t row,
                                                 enum tam_string_layout layout)
{
    if (layout != TAM_VIEWS) {
        const uint8_t *start = tam_string_start(s, row, layout);

        return (struct tam_bytes){start, (size_t)(tam_string_start(s, row + 1, layout) - start)};
    }

    /* Without a branch, as short and long strings often mix at random. */
    const uint8_t *view = s->rows + row * TAM_VIEW_BYTES;
    const size_t size = tam_load_uint(view, 0, 4);
    size_t is_long = -(size_t)(size > TAM_VIEW_ROOM);

    TAM_HIDE_SIZE(is_long);

    const uintptr_t inside = (uintptr_t)view + 4;
    const uintptr_t outside = (uintptr_t)tam_view_target(s, view, is_long);

    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return (struct tam_bytes){(const uint8_t *)(inside ^ ((inside ^ outside) & is_long)), size};
}

/* Up to 8 bytes, with zeros after them. */
static TAM_INLINE uint64_t tam_load_short(const uint8_t *at, size_t size)
{
    if (size >= 4)
        return tam_load_uint(at, 0, 4) | tam_load_uint(at + size - 4, 0, 4) << 8 * (size - 4);
    if (!size)
        return 0;
    return at[0] | (uint64_t)at[size / 2] << 8 * (size / 2) |
           (uint64_t)at[size - 1] << 8 * (size - 1);
}

static TAM_INLINE uint64_t tam_difference(const uint8_t *a, const uint8_t *b, size_t at,
                                          size_t width)
{
    return tam_load_uint(a + at, 0, width) ^ tam_load_uint(b + at, 0, width);
}

/* Up to 32 bytes it branches on the size alone, which the CPU predicts for a constant. */
static TAM_INLINE bool tam_same_bytes(const uint8_t *a, const uint8_t *b, size_t size)
{
    if (size < 4)
        return tam_load_short(a, size) == tam_load_short(b, size);
    if (size <= 8)
        return !(tam_difference(a, b, 0, 4) | tam_difference(a, b, size - 4, 4));

    const uint64_t ends = tam_difference(a, b, 0, 8) | tam_difference(a, b, size - 8, 8);

    if (size <= 16)
        return !ends;
    if (size <= 32)
        return !(ends | tam_difference(a, b, 8, 8) | tam_difference(a, b, size - 16, 8));
    return !ends && !memcmp(a + 8, b + 8, size - 16);
}

static TAM_INLINE bool tam_same_string(struct tam_bytes a, struct tam_bytes b)
{
    return a.size == b.size && tam_same_bytes(a.data, b.data, b.size);
}

/* -1, 0 or 1. */
static TAM_INLINE int tam_string_order(struct tam_bytes a, struct tam_bytes b)
{
    const size_t size = TAM_MIN(a.size, b.size);
    uint64_t x, y;

    if (size < 8) {
        x = tam_load_short(a.data, size);
        y = tam_load_short(b.data, size);
    } else {
        size_t at = 0;

        while (at + 8 < size && !tam_difference(a.data, b.data, at, 8))
            at += 8;
        at = TAM_MIN(at, size - 8);
        x = tam_load_uint(a.data + at, 0, 8);
        y = tam_load_uint(b.data + at, 0, 8);
    }
    if (x == y)
        return (a.size > b.size) - (a.size < b.size);
    return 2 * (__builtin_bswap64(x) > __builtin_bswap64(y)) - 1;
}

/* A string's size and its first `limbs` groups of 4 bytes, as integers that vectors can compare.
 * Keys sort as their strings do, by their signed limbs and then by size, unless the limbs tie and
 * both strings were cut. */
enum { TAM_KEY_LIMBS = 3 };

struct tam_string_key {
    uint32_t limbs[TAM_KEY_LIMBS]; /* big-endian, padded with zeros, the top bit flipped */
    uint32_t size;
};

static TAM_INLINE uint32_t tam_key_limb(uint64_t bytes)
{
    return __builtin_bswap32((uint32_t)bytes) ^ UINT32_C(1) << 31;
}

static inline struct tam_string_key tam_string_key_of(struct tam_bytes string, size_t limbs)
{
    struct tam_string_key key = {.size = (uint32_t)TAM_MIN(string.size, INT32_MAX)};

    for (size_t i = 0; i < limbs; i++) {
        const size_t at = TAM_MIN(4 * i, string.size);

        key.limbs[i] = tam_key_limb(tam_load_short(string.data + at, TAM_MIN(string.size - at, 4)));
    }
    return key;
}

/* The fewest limbs that hold a string of this size, or all of them. */
static inline size_t tam_limbs_for(size_t size)
{
    return size <= 4 ? 1 : size <= 8 ? 2 : TAM_KEY_LIMBS;
}

#endif
