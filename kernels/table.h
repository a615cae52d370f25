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

#include "kernels/slots/arithmetic.h"
#include "kernels/slots/bitmap.h"
#include "kernels/slots/bloom.h"
#include "kernels/slots/compact.h"
#include "kernels/slots/convert.h"
#include "kernels/slots/expand.h"
#include "kernels/slots/fastlanes.h"
#include "kernels/slots/member.h"
#include "kernels/slots/minmax.h"
#include "kernels/slots/packed.h"
#include "kernels/slots/pair.h"
#include "kernels/slots/range.h"
#include "kernels/slots/selection.h"
#include "kernels/slots/strings.h"
#include "kernels/slots/unpack.h"

struct tamis_kernels {
    tamis_isa isa; /* the highest tier that filled slots */
    struct tam_member_costs costs;

    /* From here on there are only slots. */
    struct tam_range_slots range;
    struct tam_member_slots member;
    struct tam_pair_slots pair;
    struct tam_bitmap_slots bitmap;
    struct tam_compact_slots compact;
    struct tam_minmax_slots minmax;
    struct tam_convert_slots convert;
    struct tam_strings_slots strings;
    struct tam_unpack_slots unpack;
    struct tam_expand_slots expand;
    struct tam_packed_slots packed;
    struct tam_fastlanes_slots fastlanes;
    struct tam_selection_slots selection;
    struct tam_arithmetic_slots arithmetic;
    struct tam_bloom_slots bloom;
};

#endif
