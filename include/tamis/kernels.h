/* Kernels on raw pointers, for engines that have vectors of their own.
 *
 * A bitmap is Arrow's: row i is bit i % 8 of byte i / 8. One that is read may start at any bit
 * `offset`, which does not apply to the values. One that is written starts at bit 0, takes exactly
 * (n + 7) / 8 bytes, and gets zeros past its last row.
 *
 * Values may have any alignment, and nothing is read past the n rows. Inputs and outputs must not
 * overlap. Kernels allocate nothing, and any number of threads may share a handle. They fail only
 * with EINVAL, as for a type, width or operation that they do not list, and have then written
 * nothing. Pointers and sizes are trusted. */
#ifndef TAMIS_KERNELS_H
#define TAMIS_KERNELS_H

#include <tamis/cpu.h>

#ifdef __cplusplus
extern "C" {
#endif

/* An output that "needs slack" must have this many bytes after the result. They may get junk. */
#define TAMIS_KERNEL_SLACK 64

typedef struct tamis_kernels tamis_kernels;

/* Little-endian. Dates, times and decimals are the signed integers of their width. */
typedef enum tamis_number {
    TAMIS_NUMBER_INT8,
    TAMIS_NUMBER_INT16,
    TAMIS_NUMBER_INT32,
    TAMIS_NUMBER_INT64,
    TAMIS_NUMBER_INT128,
    TAMIS_NUMBER_INT256,
    TAMIS_NUMBER_UINT8,
    TAMIS_NUMBER_UINT16,
    TAMIS_NUMBER_UINT32,
    TAMIS_NUMBER_UINT64,
    TAMIS_NUMBER_FLOAT16,
    TAMIS_NUMBER_FLOAT32,
    TAMIS_NUMBER_FLOAT64,
} tamis_number;

/* What embedding vectors are made of. */
typedef enum tamis_element {
    TAMIS_ELEMENT_DEFAULT, /* as an option; each function says what it means */
    TAMIS_ELEMENT_FLOAT32,
    TAMIS_ELEMENT_FLOAT64,
    TAMIS_ELEMENT_FLOAT16,
    TAMIS_ELEMENT_BFLOAT16,
    TAMIS_ELEMENT_INT8,
} tamis_element;

/* Where vectors of `dim` elements lie in memory. Row i starts `i * stride` bytes after `data`. */
typedef struct tamis_rows {
    const void *data;
    tamis_element element;
    size_t dim, stride;
    /* 0 if each element's bytes lie together. Otherwise they are byte-stream-split: byte k of
     * element j lies `k * plane + j` bytes after the start of its row. */
    size_t plane;
} tamis_rows;

typedef enum tamis_logic {
    TAMIS_LOGIC_COPY,    /* bits */
    TAMIS_LOGIC_NOT,     /* ~bits */
    TAMIS_LOGIC_AND,     /* bitmap & bits */
    TAMIS_LOGIC_OR,      /* bitmap | bits */
    TAMIS_LOGIC_AND_NOT, /* bitmap & ~bits */
} tamis_logic;

/* The kernels of the tier that tamis_isa_select() gives. Fails as that does, or with ENOMEM. */
TAMIS_API int tamis_kernels_new(tamis_isa cap, tamis_kernels **out, tamis_error *error);

TAMIS_API void tamis_kernels_free(tamis_kernels *kernels);

/* Writes the bitmap of lo <= x && x <= hi, where `lo` and `hi` each point to one value of the type.
 * As in C, -0 equals 0, and no row passes if lo > hi, or if it or a bound is NaN. */
TAMIS_API int tamis_kernels_range(const tamis_kernels *kernels, tamis_number type,
                                  const void *values, size_t n, const void *lo, const void *hi,
                                  uint8_t *bitmap, tamis_error *error);

/* Combines n `bits` into `bitmap`. They may be the same buffer if `offset` is 0. */
TAMIS_API int tamis_kernels_logic(const tamis_kernels *kernels, tamis_logic op, const uint8_t *bits,
                                  size_t offset, size_t n, uint8_t *bitmap, tamis_error *error);

/* How many of the n bits are set. */
TAMIS_API size_t tamis_kernels_count(const tamis_kernels *kernels, const uint8_t *bits,
                                     size_t offset, size_t n);

/* Writes the number, from 0, of each selected row, and returns how many. `out` needs slack. */
TAMIS_API size_t tamis_kernels_indices(const tamis_kernels *kernels, const uint8_t *selection,
                                       size_t offset, uint32_t n, uint32_t *out);

/* Writes the bitmap of the selected rows' bits, and returns how many. `offset` is the
 * selection's. */
TAMIS_API size_t tamis_kernels_compact_bits(const tamis_kernels *kernels, const uint8_t *bits,
                                            size_t bits_offset, const uint8_t *selection,
                                            size_t offset, size_t n, uint8_t *out);

/* Copies the selected values of `width` bytes: 1, 2, 4, 8 or 16. `out` needs slack. */
TAMIS_API int tamis_kernels_compact(const tamis_kernels *kernels, size_t width, const void *values,
                                    const uint8_t *selection, size_t offset, size_t n, void *out,
                                    size_t *count, tamis_error *error);

/* Copies the selected strings, given by n + 1 `offsets` into `data`. Offsets have a `width` of 4 or
 * 8 bytes and are trusted never to fall. Writes *count + 1 offsets from 0, the last of which is the
 * size of `out_data`; pass that as NULL to learn the size alone. Both outputs need slack. */
TAMIS_API int tamis_kernels_compact_strings(const tamis_kernels *kernels, size_t width,
                                            const void *offsets, const void *data,
                                            const uint8_t *selection, size_t offset, size_t n,
                                            void *out_offsets, void *out_data, size_t *count,
                                            tamis_error *error);

/* Finds the least and greatest values that are neither null nor NaN, with -0 below 0. Without any,
 * when the two counts add up to n, `min` and `max` are untouched. Each has room for one value of
 * the type. `validity` may be NULL. */
TAMIS_API int tamis_kernels_minmax(const tamis_kernels *kernels, tamis_number type,
                                   const void *values, const uint8_t *validity, size_t offset,
                                   size_t n, void *min, void *max, size_t *null_count,
                                   size_t *nan_count, tamis_error *error);

/* Writes the selected rows of `in`, or all n if `selection` is NULL, as a row-major matrix of
 * float32 or float64. Reads nothing of the other rows, nor between rows. `out` takes exactly *count
 * rows, and may have any alignment. Also fails for a dimension of 0, and for sizes that overflow.
 *
 * Converts as a cast in C does by default, even in a process that flushes denormals or rounds
 * another way, and so quiets NaNs. The same type in and out keeps every bit, as does bfloat16 to
 * float32. */
TAMIS_API int tamis_kernels_decode(const tamis_kernels *kernels, const tamis_rows *in,
                                   const uint8_t *selection, size_t offset, size_t n,
                                   tamis_element to, void *out, size_t *count, tamis_error *error);

#ifdef __cplusplus
}
#endif

#endif
