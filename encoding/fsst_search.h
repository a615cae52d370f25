/* Looks for text in FSST-compressed strings without decoding them. A string has many spellings in
 * codes, and only the writer knows which it chose. So the text is never compressed: the codes are
 * compared with it, through their symbols. */
#ifndef TAMIS_ENCODING_FSST_SEARCH_H
#define TAMIS_ENCODING_FSST_SEARCH_H

#include "encoding/fsst.h"

/* Writes the first code of each string, or TAM_FSST_ESCAPE if it is empty. Here and below, the
 * offsets must have passed tam_block_check_offsets(), and the input's mask is ignored. */
void tam_fsst_first_codes(uint8_t *out, const struct tam_fsst_input *strings);

/* Of the strings in `rows`, finds those that equal the text, or with `is_prefix` start with it, and
 * sets their bits in `matching`. Clears in `rows` the bit of each string that it could judge, which
 * is all but those with a corrupt code. */
void tam_fsst_match(const struct tam_fsst *fsst, const struct tam_fsst_input *strings,
                    struct tam_bytes text, bool is_prefix, uint64_t *rows, uint64_t *matching);

/* Where a string contains a needle, either one symbol holds it, or a symbol ends with its first k
 * bytes and the next agrees with the rest. A sieve lists such codes, for one table of symbols. */
struct tam_fsst_sieve {
    /* For k from 1 to 7, bit k says that a code can play its part. */
    uint16_t ends_with[256], goes_on[256];

    /* Sets of codes, for the kernels. Each ends in a clear word, as a bitset must. */
    uint64_t first[5], second[5]; /* those that can play each part for some k */
    uint64_t lone[5];             /* those that hold the needle, and the escape and unknown codes */

    struct tam_bytes needle;
};

/* The sieve borrows the needle, which must not be empty, and uses only its first 8 bytes. */
void tam_fsst_sieve_init(struct tam_fsst_sieve *sieve, const struct tam_fsst *fsst,
                         struct tam_bytes needle);

/* Writes the mask of the strings that may contain the needle: all that do, and a few more.
 * `scratch` has room for TAM_DECODE_TILE values. */
void tam_fsst_sieve_run(const struct tam_fsst_sieve *sieve, const struct tamis_kernels *kernels,
                        const struct tam_fsst_input *strings, uint64_t *mask, uint32_t *scratch);

#endif
