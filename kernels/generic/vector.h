/* What the vector.h of every tier gives to the shared loops, which are written once against it.
 *
 * A tier defines `vec`, of VEC_BYTES bytes, and `vmask`, which says true or false of each lane.
 * VEC_SIGNED_64 is true if it compares lanes of 64 bits faster signed than unsigned, and VEC_NATIVE
 * is false if SIMDe emulates it. VEC_STREAMS is true if vec_stream() passes the caches. It then
 * includes this file and defines what that declares. `width` is a lane's size in bytes: 1, 2, 4
 * or 8. It and `order`, TAM_SIGNED or TAM_UNSIGNED, are constants that fold away.
 *
 * The shared loops build each step of 64 rows from these functions. Where a tier's instructions can
 * do a step better, the tier defines OWN_STEP_NAME and a step_name() of its own before it includes
 * the loop, which then leaves out the shared version. */
#ifndef TAMIS_KERNELS_GENERIC_VECTOR_H
#define TAMIS_KERNELS_GENERIC_VECTOR_H

#include "kernels/chunk.h"
#include "kernels/value.h"

/* The vectors that 64 rows of one byte take. */
#define VEC_GROUPS (64 / VEC_BYTES)

/* Before a loop over groups, whose unrolling gains nothing and takes long to compile. */
#define NO_UNROLL _Pragma("GCC unroll 1")

/* Before one that a native tier unrolls, or leaves to the compiler. An emulated group is so long
 * that copies of it would only make the library larger. */
#if VEC_NATIVE
#define UNROLL_IF_NATIVE TAM_UNROLL
#define MAY_UNROLL_IF_NATIVE
#else
#define UNROLL_IF_NATIVE     NO_UNROLL
#define MAY_UNROLL_IF_NATIVE NO_UNROLL
#endif

static TAM_INLINE vec vec_load(const void *at);
static TAM_INLINE void vec_store(void *at, vec v);
static TAM_INLINE vec vec_splat(uint64_t value, size_t width);

/* Stores to an aligned address, past the caches if the tier can. vec_stream_end() orders these
 * before later stores. */
static TAM_INLINE void vec_stream(uint8_t *at, vec v);
static TAM_INLINE void vec_stream_end(void);

/* Has the compiler make a vector once, and in its turn. Otherwise it loads it again for each use,
 * which halves the speed from L2, and shuffles the loads of a word, so that the CPU no longer sees
 * a stream to fetch from memory. */
static TAM_INLINE vec vec_in_register(vec v);

static TAM_INLINE vec vec_and(vec a, vec b);
static TAM_INLINE vec vec_or(vec a, vec b);
static TAM_INLINE vec vec_xor(vec a, vec b);
static TAM_INLINE vec vec_and_not(vec a, vec b); /* a & ~b */

static TAM_INLINE vec vec_add(vec a, vec b, size_t width);
static TAM_INLINE vec vec_sub(vec a, vec b, size_t width);
static TAM_INLINE vec vec_min(vec a, vec b, enum tam_order order, size_t width);
static TAM_INLINE vec vec_max(vec a, vec b, enum tam_order order, size_t width);

/* On lanes of 64 bits. */
static TAM_INLINE vec vec_shift_left(vec v, size_t bits);
static TAM_INLINE vec vec_shift_right(vec v, size_t bits);
static TAM_INLINE vec vec_popcount(vec v);
static TAM_INLINE vec vec_even(vec a, vec b); /* lanes 0, 2, 4... of a, then those of b */
static TAM_INLINE vec vec_odd(vec a, vec b);

static TAM_INLINE vmask vec_equal(vec a, vec b, size_t width);
static TAM_INLINE vmask vec_greater(vec a, vec b, enum tam_order order, size_t width);
static TAM_INLINE vec vec_select(vmask m, vec if_true, vec if_false, size_t width);

/* For the bits of floats: whether x is further from zero than the bound that has its sign. */
static TAM_INLINE vmask vec_beyond(vec x, vec negative, vec positive, size_t width);

static TAM_INLINE vmask vmask_and(vmask a, vmask b, size_t width);
static TAM_INLINE vmask vmask_or(vmask a, vmask b, size_t width);

/* The bits of a mask's word for the i-th vector of its 64 rows. Good only for vec_select(),
 * directly or through vmask_and(). */
static TAM_INLINE vmask vmask_load(const uint64_t *word, size_t i, size_t width);

/* From compares to a mask's word takes two steps, which keep few registers live: `width` results
 * make one with a byte for each row, and VEC_GROUPS of those make the word. */
static TAM_INLINE vmask vmask_narrow(const vmask *results, size_t width);
static TAM_INLINE uint64_t vmask_word(const vmask *groups);

/* A bit for each lane of one vector. For widths 4 and 8. */
static TAM_INLINE uint32_t vmask_bits(vmask m, size_t width);

/* Copies `size` bytes, and adds zeros up to `padded_size`, which is a multiple of 64. */
#ifndef OWN_COPY_PADDED
static TAM_INLINE void copy_padded(uint8_t *to, const uint8_t *from, size_t size,
                                   size_t padded_size)
{
    memset(to, 0, padded_size);
    memcpy(to, from, size);
}
#endif

/* The values of a chunk, safe to read in whole words: the last few are copied, and zeros added. */
static TAM_INLINE const uint8_t *chunk_values(struct tam_padded *padded, const uint8_t *values,
                                              size_t rows, size_t width)
{
    if (rows >= 64)
        return values;
    copy_padded(padded->bytes, values, rows * width, 64 * width);
    return padded->bytes;
}

/* For loops that look too little ahead for the CPU to fetch later rows in time. A prefetch never
 * faults. */
static TAM_INLINE void prefetch_after(const uint8_t *at)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    __builtin_prefetch((const void *)((uintptr_t)at + 2048));
}

static TAM_INLINE void prefetch_lines_after(const uint8_t *at, size_t size)
{
    TAM_UNROLL
    for (size_t line = 0; line < size; line += 64)
        prefetch_after(at + line);
}

static TAM_INLINE bool vec_is_zero(vec v)
{
    return vmask_bits(vec_equal(v, vec_splat(0, 4), 4), 4) == tam_low_bits(VEC_BYTES / 4);
}

/* 8 * VEC_BYTES bits from any bit on. Reads only the bytes that hold them. */
static TAM_INLINE vec vec_load_bits(const uint8_t *at, size_t shift)
{
    return vec_or(vec_shift_right(vec_load(at), shift),
                  vec_shift_left(vec_load(at + (shift != 0)), -shift % 8));
}

/* vec_beyond() by two compares. From -0 to the negative bound are the least signed integers, and
 * from 0 to the positive one the least unsigned. */
static TAM_INLINE vmask beyond_both(vec x, vec negative, vec positive, size_t width)
{
    return vmask_and(vec_greater(x, negative, TAM_SIGNED, width),
                     vec_greater(x, positive, TAM_UNSIGNED, width), width);
}

/* VEC_BYTES / 8 integers of 16 or 32 bytes, with a vector for each of their 64-bit limbs. */
struct wide {
    vec limbs[4];
};

static TAM_INLINE struct wide wide_load(const uint8_t *at, size_t width);

#ifndef OWN_WIDE_LOAD
static TAM_INLINE struct wide wide_load(const uint8_t *at, size_t width)
{
    const vec a = vec_load(at), b = vec_load(at + VEC_BYTES);
    const vec even = vec_even(a, b), odd = vec_odd(a, b);

    if (width == 16)
        return (struct wide){{even, odd}};

    const vec c = vec_load(at + 2 * VEC_BYTES), d = vec_load(at + 3 * VEC_BYTES);
    const vec even2 = vec_even(c, d), odd2 = vec_odd(c, d);
    return (struct wide){
        {vec_even(even, even2), vec_even(odd, odd2), vec_odd(even, even2), vec_odd(odd, odd2)}};
}
#endif

static TAM_INLINE struct wide wide_splat(const void *value, size_t width)
{
    struct wide splat = {0};

    TAM_UNROLL
    for (size_t i = 0; i < width / 8; i++)
        splat.limbs[i] = vec_splat(tam_load_uint(value, i, 8), 8);
    return splat;
}

/* Signed. The result has lanes of 64 bits. */
static TAM_INLINE vmask wide_greater(const struct wide *a, const struct wide *b, size_t width)
{
    vmask greater = vec_greater(a->limbs[0], b->limbs[0], TAM_UNSIGNED, 8);

    TAM_UNROLL
    for (size_t i = 1; i < width / 8; i++) {
        const enum tam_order order = i == width / 8 - 1 ? TAM_SIGNED : TAM_UNSIGNED;

        greater = vmask_or(vec_greater(a->limbs[i], b->limbs[i], order, 8),
                           vmask_and(vec_equal(a->limbs[i], b->limbs[i], 8), greater, 8), 8);
    }
    return greater;
}

#endif
