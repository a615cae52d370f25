/* The table of kernels: one function pointer, or slot, for each operation and type. dispatch/ fills
 * it with the best version that the CPU can run.
 *
 * Slots come in families. Each family's header in slots/ gives the contracts of its slots, and
 * declares its layers: the functions with which each tier (scalar, avx2, ...) fills them. A tier's
 * file sees only its own family, so a change to one family does not recompile the others.
 *
 * Every kernel follows these conventions:
 *
 * - `n` is the number of rows. With n = 0, a kernel reads nothing.
 * - Values, offsets and bitmaps are as a host gave them. They may have any alignment, a bitmap may
 *   start at any bit, and a kernel reads only the bytes that belong to its n rows.
 * - A mask is Tamis's own selection of rows: tam_words(n) aligned 64-bit words, with row i in bit
 *   i % 64 of word i / 64. The bits past row n - 1 are zero, before and after every call.
 * - A predicate narrows a mask in place: it clears the bits of the rows that fail, and keeps the
 *   others as they were. It does not read the 64 values of a word that is already zero.
 * - An output that "needs slack" must have TAM_SLACK spare bytes after the result, which the kernel
 *   may overwrite. Other outputs need none.
 * - Results on floats do not depend on the host's rounding mode, or on whether it flushes denormals
 *   to zero.
 * - In an array of slots, those for the types that the comment does not list are NULL. */
#ifndef TAMIS_KERNELS_TABLE_H
#define TAMIS_KERNELS_TABLE_H

#include <tamis/cpu.h>

#include "kernels/slots/bitmap.h"
#include "kernels/slots/compact.h"
#include "kernels/slots/convert.h"
#include "kernels/slots/expand.h"
#include "kernels/slots/member.h"
#include "kernels/slots/minmax.h"
#include "kernels/slots/pair.h"
#include "kernels/slots/range.h"
#include "kernels/slots/strings.h"
#include "kernels/slots/unpack.h"

struct tamis_kernels {
    tamis_isa isa; /* the highest tier that filled slots */
    union {
        struct {
            struct tam_range_slots range_family;
            struct tam_member_slots member_family;
            struct tam_pair_slots pair_family;
            struct tam_bitmap_slots bitmap_family;
            struct tam_compact_slots compact_family;
            struct tam_minmax_slots minmax_family;
            struct tam_convert_slots convert_family;
            struct tam_strings_slots strings_family;
            struct tam_unpack_slots unpack_family;
            struct tam_expand_slots expand_family;
        };
        /* The same slots, under the flat names that callers use. */
        struct {
#define FLAT(family, slot) __typeof__(((struct tam_##family##_slots *)0)->slot)
            FLAT(range, integers) range;
            FLAT(range, floats) range_float;
            FLAT(member, list) in_list;
            FLAT(member, bitset) in_bitset;
            FLAT(member, bloom) in_bloom;
            FLAT(pair, compare) pair;
            FLAT(pair, to_int64) to_int64;
            FLAT(bitmap, logic) logic;
            FLAT(bitmap, count) count;
            FLAT(bitmap, indices) indices;
            FLAT(compact, bits) compact_bits;
            FLAT(compact, values) compact;
            FLAT(compact, offsets) compact_offsets;
            FLAT(compact, bytes) compact_bytes;
            FLAT(minmax, numbers) minmax;
            FLAT(convert, decode) decode;
            FLAT(convert, unsplit) unsplit;
            FLAT(strings, equal) strings_equal;
            FLAT(strings, start) strings_start;
            FLAT(strings, end) strings_end;
            FLAT(strings, contain) strings_contain;
            FLAT(strings, within) strings_within;
            FLAT(strings, in) strings_in;
            FLAT(strings, pair) strings_pair;
            FLAT(strings, minmax) strings_minmax;
            FLAT(unpack, block) unpack;
            FLAT(unpack, levels_up_to) levels_up_to;
            FLAT(expand, runs) expand_runs;
            FLAT(expand, codes) expand_codes;
            FLAT(expand, offsets) expand_offsets;
            FLAT(expand, bytes) expand_bytes;
#undef FLAT
        };
    };
};

#endif
