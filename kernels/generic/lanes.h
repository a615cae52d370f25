/* What the lanes.h of every tier adds to its vector.h: lanes that change size, and look-ups. */
#ifndef TAMIS_KERNELS_GENERIC_LANES_H
#define TAMIS_KERNELS_GENERIC_LANES_H

/* For products and shifts, which the compiler spells well for every tier. */
typedef uint32_t lanes_32 __attribute__((vector_size(VEC_BYTES)));
typedef uint64_t lanes_64 __attribute__((vector_size(VEC_BYTES)));

/* Loads just enough integers of `from` bytes to fill lanes of `to`, which is larger, and 4 or 8. */
static TAM_INLINE vec vec_load_widened(const uint8_t *at, enum tam_order order, size_t from,
                                       size_t to);

/* The low or high 32 bits of each 64-bit lane of a, then of b. */
static TAM_INLINE vec vec_low_halves(vec a, vec b);
static TAM_INLINE vec vec_high_halves(vec a, vec b);

/* Four vectors of 32-bit lanes below 256, as one of bytes. */
static TAM_INLINE vec vec_to_bytes(const vec *four);

/* A vector with these 16 bytes in each 128 bits, and its bytes at indices below 16. */
static TAM_INLINE vec vec_table(const void *bytes);
static TAM_INLINE vec vec_look_up(vec table, vec indices);

/* The 32-bit words of `table` at each index. By plain loads: a gather is slower on most CPUs. */
static TAM_INLINE vec vec_fetch(const void *table, const uint32_t *indices);

#endif
