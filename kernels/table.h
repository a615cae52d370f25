/* The table of kernels, and the contract of each slot for all tiers.
 *
 * Values, offsets and bitmaps come from outside: they may have any alignment, a bitmap may start
 * at any bit, and no kernel reads a byte that its n rows do not cover. With n = 0 it reads nothing.
 *
 * A mask is ours: tam_words(n) aligned words, with row i in bit i % 64 of word i / 64, and with
 * zeros past row n - 1, before and after every call.
 *
 * A test narrows a mask in place: it clears the rows that fail, and does not read the values of a
 * word that is already zero. */
#ifndef TAMIS_KERNELS_TABLE_H
#define TAMIS_KERNELS_TABLE_H

#include <tamis/cpu.h>

#include "base/bits.h"
#include "kernels/elements.h"
#include "kernels/packed.h"
#include "kernels/strings.h"

/* Slots by width are indexed by the logarithm of the width in bytes. */
enum tam_width { TAM_W8, TAM_W16, TAM_W32, TAM_W64, TAM_W128, TAM_W256, TAM_WIDTHS };

static inline enum tam_width tam_width_of(size_t bytes)
{
    return (enum tam_width)tam_lowest_bit(bytes);
}

/* How the bits of a value are ordered. */
enum tam_order { TAM_UNSIGNED, TAM_SIGNED, TAM_FLOAT, TAM_ORDERS };

enum tam_logic { TAM_COPY, TAM_AND, TAM_OR, TAM_AND_NOT, TAM_LOGICS };

static TAM_INLINE void tam_combine(uint64_t *word, uint64_t bits, enum tam_logic op)
{
    if (op == TAM_COPY)
        *word = bits;
    else if (op == TAM_OR)
        *word |= bits;
    else
        *word &= op == TAM_AND ? bits : ~bits;
}

/* A value of any width, little-endian. Only the bytes of its width count. */
struct tam_value {
    uint64_t words[4];
};

/* lo <= x <= hi, or the opposite. Never empty: lo <= hi in the order of the values. */
struct tam_range {
    struct tam_value lo, hi;
    bool negate;
};

/* a = b or else a > b; or the opposite. */
struct tam_pairing {
    bool equal, negate;
    bool nan_is_least[2]; /* in a and in b: NaNs are all one value, below or above every number */
};

struct tam_list;
struct tam_bitset;
struct tam_sieve;

struct tam_extremes {
    struct tam_value min, max; /* of the valid values other than NaN; undefined without any */
    size_t null_count, nan_count;
};

struct tamis_kernels {
    tamis_isa isa;

    /* Test. Up to 64 bits it is x - lo <= hi - lo with wrapping, which serves both signs. Wider
     * integers are signed. */
    void (*range[TAM_WIDTHS])(uint64_t *mask, const void *values, size_t n,
                              const struct tam_range *range);

    /* Test, for TAM_W16 to TAM_W64. No NaN is in a range or is a bound, and -0 equals 0. Exact
     * even if the host flushes denormals to zero. */
    void (*range_float[TAM_WIDTHS])(uint64_t *mask, const void *values, size_t n,
                                    const struct tam_range *range);

    /* Tests against the sets of kernels/member.h: a list for TAM_W16 to TAM_W64, a bitset for
     * every width, and a sieve from TAM_W32 on. */
    void (*in_list[TAM_WIDTHS])(uint64_t *mask, const void *values, size_t n,
                                const struct tam_list *list);
    void (*in_bitset[TAM_WIDTHS])(uint64_t *mask, const void *values, size_t n,
                                  const struct tam_bitset *set);
    void (*in_sieve[TAM_WIDTHS])(uint64_t *mask, const void *values, size_t n,
                                 const struct tam_sieve *sieve);

    /* Test of a[i] against b[i], for the types of `minmax`. Among floats -0 equals 0. Exact even if
     * the host flushes denormals to zero. */
    void (*pair[TAM_ORDERS][TAM_WIDTHS])(uint64_t *mask, const void *a, const void *b, size_t n,
                                         struct tam_pairing how);

    /* Test that a value is no further from 0 than INT64_MAX / factor, for a positive factor. Writes
     * the product for each row that passes. `out` has room for whole words of rows, and the others
     * may get junk. Unsigned up to TAM_W64, signed up to TAM_W256. */
    void (*to_int64[TAM_FLOAT][TAM_WIDTHS])(uint64_t *mask, int64_t *out, const void *values,
                                            size_t n, int64_t factor);

    /* mask = mask OP bits, with `bits` starting at bit `offset`. TAM_COPY does not read mask. */
    void (*logic[TAM_LOGICS])(uint64_t *mask, const void *bits, size_t offset, size_t n);

    size_t (*count)(const void *bits, size_t offset, size_t n);

    /* Writes base + i for each selected row i, and returns how many. Needs slack. */
    size_t (*indices)(uint32_t *out, const uint64_t *mask, size_t n, uint32_t base);

    /* Packs the bits of the selected rows into a mask, and returns how many. Needs slack. */
    size_t (*compact_bits)(uint64_t *out, const void *bits, size_t offset, const uint64_t *mask,
                           size_t n);

    /* Copies the selected rows, and returns how many. Up to TAM_W128. Needs slack. */
    size_t (*compact[TAM_WIDTHS])(void *out, const void *values, const uint64_t *mask, size_t n);

    /* From the n + 1 offsets of strings or lists, writes those of the selected rows laid end to
     * end from 0, and returns the last. For TAM_W32 and TAM_W64. Needs slack. */
    size_t (*compact_offsets[TAM_WIDTHS])(void *out, const void *offsets, const uint64_t *mask,
                                          size_t n);

    /* Copies the bytes of the selected strings end to end. Reads data only from offsets[0] up to
     * offsets[n]. By the width of the offsets, TAM_W32 or TAM_W64. Needs slack. */
    void (*compact_bytes[TAM_WIDTHS])(void *out, const void *data, const void *offsets,
                                      const uint64_t *mask, size_t n);

    /* One pass over the values. `validity` starts at bit `offset`, or is NULL without nulls.
     * Unsigned up to TAM_W64, signed up to TAM_W256, floats from TAM_W16 to TAM_W64. Among floats
     * -0 is below 0, and the result is exact even if the host flushes denormals to zero. */
    void (*minmax[TAM_ORDERS][TAM_WIDTHS])(struct tam_extremes *out, const void *values,
                                           const void *validity, size_t offset, size_t n);

    /* Writes the selected rows end to end, and returns how many; a NULL mask selects all n. No
     * slack; `out` may have any alignment. By the elements of the output, float32 or float64, then
     * by those of the input. Reads nothing of an unselected row, or between rows. Converts as a
     * cast does in the default floating-point mode, whatever the host's, and so quiets NaNs; but
     * the same type in and out keeps every bit, and so does bfloat16 to float32. */
    size_t (*decode[TAMIS_ELEMENT_FLOAT64 + 1][TAM_ELEMENTS])(void *out,
                                                              const struct tam_vectors *in,
                                                              const uint64_t *mask, size_t n);

    /* Tests of strings, bytewise; kernels/strings.h says what they read. A row is one of 1 to
     * TAM_MOST_NEEDLES needles; starts with, ends with or contains one; lies in a range; or is in a
     * table. */
    void (*strings_equal)(uint64_t *mask, const struct tam_strings *strings, size_t n,
                          const struct tam_bytes *needles, size_t count);
    void (*strings_start)(uint64_t *mask, const struct tam_strings *strings, size_t n,
                          struct tam_bytes needle);
    void (*strings_end)(uint64_t *mask, const struct tam_strings *strings, size_t n,
                        struct tam_bytes needle);
    void (*strings_contain)(uint64_t *mask, const struct tam_strings *strings, size_t n,
                            struct tam_bytes needle);
    void (*strings_within)(uint64_t *mask, const struct tam_strings *strings, size_t n,
                           const struct tam_string_range *range);
    void (*strings_in)(uint64_t *mask, const struct tam_strings *strings, size_t n,
                       const struct tam_string_table *table);

    /* Test of a[i] against b[i], in any two layouts. Bits 0, 1 and 2 of `relations` say whether
     * less, equal and greater pass. */
    void (*strings_pair)(uint64_t *mask, const struct tam_strings *a, const struct tam_strings *b,
                         size_t n, unsigned relations);

    /* Moves two strings out to enclose the selected rows, to which they may then point. */
    void (*strings_minmax)(struct tam_bytes *min, struct tam_bytes *max,
                           const struct tam_strings *strings, const uint64_t *mask, size_t n);

    /* Writes the TAM_BLOCK_VALUES values of a block of kernels/packed.h, which has `bits` stripes:
     * from none up to the bits of a value. Up to TAM_W64. No slack. */
    void (*unpack[TAM_WIDTHS])(void *out, const void *packed, size_t bits);

    /* Undoes a byte-stream split: byte b of value i is planes[b * stride + i]. From TAM_W16 to
     * TAM_W64. No slack. */
    void (*unsplit[TAM_WIDTHS])(void *out, const void *planes, size_t stride, size_t n);

    /* Writes the mask of the uint16 levels that are at most `most`. Returns the greatest level, or
     * 0 without any. */
    uint16_t (*levels_up_to)(uint64_t *mask, const void *levels, size_t n, uint16_t most);

    /* Repeats each of `runs` values by its length, which may be 0, but stops after n rows. Returns
     * how many it wrote. Up to TAM_W128. Needs slack after n rows. */
    size_t (*expand_runs[TAM_WIDTHS])(void *out, const void *values, const uint8_t *lengths,
                                      size_t runs, size_t n);

    /* Writes the value of each uint32 code in a dictionary of `count`. Returns false, with junk in
     * `out`, if a code is not below `count`. No slack. */
    bool (*expand_codes[TAM_WIDTHS])(void *out, const void *values, size_t count, const void *codes,
                                     size_t n);

    /* For a dictionary of `count` strings, whose count + 1 offsets never fall. Lays the strings of
     * the uint32 codes end to end from `start`, and writes the n ends, cut to TAM_W32 or TAM_W64.
     * Returns the last end uncut, or SIZE_MAX if a code is not below `count`. No slack. */
    size_t (*expand_offsets[TAM_WIDTHS])(void *out, const uint32_t *offsets, size_t count,
                                         const void *codes, size_t n, size_t start);

    /* Copies those strings, for codes that expand_offsets has passed. Needs slack, and also reads
     * up to TAM_SLACK bytes past the dictionary's last offset. */
    void (*expand_bytes)(void *out, const void *data, const uint32_t *offsets, const void *codes,
                         size_t n);
};

#endif
