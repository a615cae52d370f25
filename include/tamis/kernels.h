/* Kernels on raw pointers, for engines that have their own column vectors.
 *
 * Bitmaps are laid out as in Arrow: row i is bit i % 8 of byte i / 8. An input bitmap may start at
 * any bit, given by the argument `offset`. That offset never applies to the values. An output
 * bitmap starts at bit 0, takes exactly (n + 7) / 8 bytes, and has zeros after its last row.
 *
 * Values may have any alignment, and nothing beyond the n rows is read. Inputs and outputs must not
 * overlap. Pointers and sizes are not checked.
 *
 * The first part of this header works on bitmaps. The second tests columns against prepared
 * predicates, under a selection in any of three forms.
 *
 * Kernels allocate nothing, and any number of threads may share a handle or a predicate. Their only
 * failure is EINVAL, for example for a type, width or operation that they do not support. A kernel
 * that fails has written nothing, except that a bad index leaves the output undefined. */
#ifndef TAMIS_KERNELS_H
#define TAMIS_KERNELS_H

#include <tamis/cpu.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Where a comment says that an output "needs slack", its buffer must have this many spare bytes
 * after the result. The kernel may overwrite them with junk. */
#define TAMIS_KERNEL_SLACK 64

typedef struct tamis_kernels tamis_kernels;

/* The type of an array's values, which are little-endian. For dates, times and decimals, pass the
 * signed integer type of the same width. */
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

/* The type of the elements of embedding vectors. */
typedef enum tamis_element {
    TAMIS_ELEMENT_DEFAULT, /* only as an option, whose comment says what it means */
    TAMIS_ELEMENT_FLOAT32,
    TAMIS_ELEMENT_FLOAT64,
    TAMIS_ELEMENT_FLOAT16,
    TAMIS_ELEMENT_BFLOAT16,
    TAMIS_ELEMENT_INT8,
} tamis_element;

/* The memory layout of embedding vectors with `dim` elements each. Row i starts `i * stride` bytes
 * after `data`. */
typedef struct tamis_rows {
    const void *data;
    tamis_element element;
    size_t dim, stride;
    /* 0 if the bytes of each element are adjacent. Otherwise the elements are byte-stream-split:
     * byte k of element j lies `k * plane + j` bytes after the start of its row. */
    size_t plane;
} tamis_rows;

/* What tamis_kernels_logic() stores in `bitmap`. */
typedef enum tamis_logic {
    TAMIS_LOGIC_COPY,    /* bits */
    TAMIS_LOGIC_NOT,     /* ~bits */
    TAMIS_LOGIC_AND,     /* bitmap & bits */
    TAMIS_LOGIC_OR,      /* bitmap | bits */
    TAMIS_LOGIC_AND_NOT, /* bitmap & ~bits */
} tamis_logic;

/* Creates a handle to the kernels of the tier that tamis_isa_select() chooses for `cap`. Fails as
 * that function does, or with ENOMEM. */
TAMIS_API int tamis_kernels_new(tamis_isa cap, tamis_kernels **out, tamis_error *error);

TAMIS_API void tamis_kernels_free(tamis_kernels *kernels);

/* Tests lo <= x && x <= hi for each of the n values, and writes the results to `bitmap`. `lo` and
 * `hi` each point to one value of `type`. As in C, -0 equals 0, and a row fails if its value or
 * either bound is NaN. No row passes if lo > hi. */
TAMIS_API int tamis_kernels_range(const tamis_kernels *kernels, tamis_number type,
                                  const void *values, size_t n, const void *lo, const void *hi,
                                  uint8_t *bitmap, tamis_error *error);

/* Applies `op` to n bits of `bits` and `bitmap`, and stores the result in `bitmap`. The two may be
 * the same buffer if `offset` is 0. */
TAMIS_API int tamis_kernels_logic(const tamis_kernels *kernels, tamis_logic op, const uint8_t *bits,
                                  size_t offset, size_t n, uint8_t *bitmap, tamis_error *error);

/* Returns how many of the n bits are set. */
TAMIS_API size_t tamis_kernels_count(const tamis_kernels *kernels, const uint8_t *bits,
                                     size_t offset, size_t n);

/* Writes the number of each selected row to `out`, counting from 0, and returns how many rows are
 * selected. `out` needs slack. */
TAMIS_API size_t tamis_kernels_indices(const tamis_kernels *kernels, const uint8_t *selection,
                                       size_t offset, uint32_t n, uint32_t *out);

/* Copies the bits of the selected rows from `bits` to `out`, and returns how many rows are
 * selected. `bits` starts at bit `bits_offset`, and `selection` at bit `offset`. */
TAMIS_API size_t tamis_kernels_compact_bits(const tamis_kernels *kernels, const uint8_t *bits,
                                            size_t bits_offset, const uint8_t *selection,
                                            size_t offset, size_t n, uint8_t *out);

/* Copies the selected values to `out`, and sets *count to their number. Each value has `width`
 * bytes, which must be 1, 2, 4, 8 or 16. `out` needs slack. */
TAMIS_API int tamis_kernels_compact(const tamis_kernels *kernels, size_t width, const void *values,
                                    const uint8_t *selection, size_t offset, size_t n, void *out,
                                    size_t *count, tamis_error *error);

/* Copies the selected strings, and sets *count to their number. The input is n + 1 `offsets` into
 * `data`. Each offset has `width` bytes, 4 or 8. The offsets must never decrease, which is not
 * checked.
 *
 * Writes *count + 1 offsets to `out_offsets`, starting with 0, and the strings' bytes to
 * `out_data`. The last offset is the number of those bytes: to learn it first, pass NULL as
 * `out_data`. Both outputs need slack. */
TAMIS_API int tamis_kernels_compact_strings(const tamis_kernels *kernels, size_t width,
                                            const void *offsets, const void *data,
                                            const uint8_t *selection, size_t offset, size_t n,
                                            void *out_offsets, void *out_data, size_t *count,
                                            tamis_error *error);

/* Finds the minimum and maximum of the values that are neither null nor NaN, and counts the nulls
 * and the NaNs. -0 counts as less than 0. `min` and `max` must each have room for one value of
 * `type`. They are left unchanged if every value is null or NaN, that is, if the two counts add up
 * to n. `validity` may be NULL if there are no nulls. */
TAMIS_API int tamis_kernels_minmax(const tamis_kernels *kernels, tamis_number type,
                                   const void *values, const uint8_t *validity, size_t offset,
                                   size_t n, void *min, void *max, size_t *null_count,
                                   size_t *nan_count, tamis_error *error);

/* Converts the selected rows of `in` to a row-major matrix in `out`, and sets *count to their
 * number. A NULL `selection` selects all n rows. `to` must be float32 or float64. Neither
 * unselected rows nor the bytes between rows are read. `out` needs room for exactly *count rows,
 * and may have any alignment. A dimension of 0, or sizes that overflow, give EINVAL.
 *
 * Elements are converted as by a C cast in the default floating-point mode, even if the process
 * flushes denormals or has another rounding mode. Like a cast, this turns signalling NaNs into
 * quiet ones. Every bit is kept if the input and output types are equal, and from bfloat16 to
 * float32. */
TAMIS_API int tamis_kernels_decode(const tamis_kernels *kernels, const tamis_rows *in,
                                   const uint8_t *selection, size_t offset, size_t n,
                                   tamis_element to, void *out, size_t *count, tamis_error *error);

/* Columns, selections and predicates */

typedef enum tamis_layout {
    TAMIS_LAYOUT_NUMBERS, /* `values` has n values of `type` */
    /* `values` has n unsigned integers of `bits` bits, from 1 to 32. They lie end to end from the
     * lowest bit of the first byte, as in Parquet. `type` must be TAMIS_NUMBER_UINT32. */
    TAMIS_LAYOUT_PACKED,
    /* Strings: `values` has n + 1 offsets into `data`. Their `type` is an integer of 32 or 64 bits.
     * They must never decrease, not even at rows that are null or unselected. */
    TAMIS_LAYOUT_OFFSETS,
    /* Strings of 16 bytes each, as in DuckDB and Velox: a uint32 size, and then a string of up to
     * 12 bytes, or else its first 4 bytes and a pointer to all of it. The bytes after a short
     * string may be anything. Only the pointers of rows that are selected and not null are
     * followed. */
    TAMIS_LAYOUT_POINTERS,
} tamis_layout;

/* `validity` applies to every layout. Other members that the layout does not mention are ignored.
 */
typedef struct tamis_column {
    tamis_layout layout;
    tamis_number type;
    const void *values, *data;
    size_t bits;
    const uint8_t *validity; /* a bitmap, or NULL if no row is null */
    size_t validity_offset;  /* the bit of `validity` that belongs to row 0 */
} tamis_column;

typedef enum tamis_form {
    TAMIS_FORM_BITMAP, /* from bit 0 */
    TAMIS_FORM_BYTES,  /* a byte for each row: any but 0 selects it, and kernels write 1 */
    /* A selection vector: `count` uint32 row numbers. They must rise strictly and be below n, or
     * the behaviour is undefined. As an output, it needs room for as many rows as the input
     * selects, and slack. */
    TAMIS_FORM_INDICES,
} tamis_form;

/* Some of n rows. A kernel takes one selection `in`, where NULL means all rows, and writes another,
 * `out`, in the form that the caller has set. The two may be the same bitmap or the same bytes. */
typedef struct tamis_selection {
    tamis_form form;
    void *data;
    size_t count; /* of the rows selected. Kernels always set it, and read it only for indices. */
} tamis_selection;

typedef struct tamis_string {
    const char *data;
    size_t size;
} tamis_string;

/* Strings are compared byte by byte. */
typedef enum tamis_match {
    TAMIS_MATCH_EQUAL,    /* any number of strings, of which the row must equal one */
    TAMIS_MATCH_PREFIX,   /* any number, of which the row must start with one */
    TAMIS_MATCH_SUFFIX,   /* one string */
    TAMIS_MATCH_CONTAINS, /* one string */
    TAMIS_MATCH_BETWEEN,  /* two strings: the least that passes, and the greatest */
} tamis_match;

typedef enum tamis_comparison {
    TAMIS_COMPARE_EQ,
    TAMIS_COMPARE_NE,
    TAMIS_COMPARE_LT,
    TAMIS_COMPARE_LE,
    TAMIS_COMPARE_GT,
    TAMIS_COMPARE_GE,
} tamis_comparison;

/* A test of one column against constants, prepared for the tier of a handle. The four functions
 * that make one keep no pointer, so their arguments and the handle may be freed afterwards. They
 * fail with EINVAL or ENOMEM. Floats compare as in C: -0 equals 0, and a NaN equals nothing and
 * lies in no range. */
typedef struct tamis_predicate tamis_predicate;

/* lo <= x && x <= hi, where `lo` and `hi` each point to one value of `type`. For x < c, pass the
 * type's least value (or -infinity) and the value just below c. */
TAMIS_API int tamis_predicate_range(const tamis_kernels *kernels, tamis_number type, const void *lo,
                                    const void *hi, tamis_predicate **out, tamis_error *error);

/* x is one of `count` values of `type`. They may come in any order and repeat, and there may be
 * none. */
TAMIS_API int tamis_predicate_set(const tamis_kernels *kernels, tamis_number type,
                                  const void *values, size_t count, tamis_predicate **out,
                                  tamis_error *error);

/* For the codes of a dictionary of `count` entries: bit x of the bitmap `passing` is set. To get
 * that bitmap, test the dictionary as a column. A code outside the dictionary does not pass, unless
 * this predicate is negated: for NOT, negate the test of the dictionary. `type` is an integer of up
 * to 64 bits. */
TAMIS_API int tamis_predicate_codes(const tamis_kernels *kernels, tamis_number type,
                                    const uint8_t *passing, size_t count, tamis_predicate **out,
                                    tamis_error *error);

TAMIS_API int tamis_predicate_strings(const tamis_kernels *kernels, tamis_match match,
                                      const tamis_string *strings, size_t count,
                                      tamis_predicate **out, tamis_error *error);

/* Makes the values that failed pass, NaNs too, and those that passed fail. Nulls still fail. Not
 * thread-safe. */
TAMIS_API void tamis_predicate_negate(tamis_predicate *predicate);

TAMIS_API void tamis_predicate_free(tamis_predicate *predicate);

/* Selects the rows of `in` that are not null and pass. The column must have the predicate's type,
 * or for a predicate on strings, either layout of strings. */
TAMIS_API int tamis_predicate_test(const tamis_predicate *predicate, const tamis_column *column,
                                   size_t n, const tamis_selection *in, tamis_selection *out,
                                   tamis_error *error);

/* Selects the rows of `in` where neither column is null and `a` compares so with `b`. Both must
 * have TAMIS_LAYOUT_NUMBERS and one type, or both be strings. As in C, a NaN passes only
 * TAMIS_COMPARE_NE. */
TAMIS_API int tamis_kernels_compare(const tamis_kernels *kernels, tamis_comparison comparison,
                                    const tamis_column *a, const tamis_column *b, size_t n,
                                    const tamis_selection *in, tamis_selection *out,
                                    tamis_error *error);

/* Selects the rows of `in`, and so converts a selection to another form. */
TAMIS_API int tamis_kernels_select(const tamis_kernels *kernels, size_t n,
                                   const tamis_selection *in, tamis_selection *out,
                                   tamis_error *error);

/* Writes values[indices[i]] for each of `count` indices, which may come in any order. There are n
 * values of `width` bytes: 1, 2, 4, 8, 16 or 32. EINVAL if an index is not below n. */
TAMIS_API int tamis_kernels_gather(const tamis_kernels *kernels, size_t width, const void *values,
                                   size_t n, const uint32_t *indices, size_t count, void *out,
                                   tamis_error *error);

#ifdef __cplusplus
}
#endif

#endif
