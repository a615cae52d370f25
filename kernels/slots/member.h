/* Predicates that look integers up in a set. kernels/table.h has the conventions. */
#ifndef TAMIS_KERNELS_SLOTS_MEMBER_H
#define TAMIS_KERNELS_SLOTS_MEMBER_H

#include "kernels/member.h"

struct tam_member_slots {
    /* Keeps the rows whose value is in a short list. For TAM_W16 to TAM_W64. */
    void (*list[TAM_WIDTHS])(uint64_t *mask, const void *values, size_t n,
                             const struct tam_list *list);

    /* Keeps the rows whose value has its bit set in a bitset. For every width. */
    void (*bitset[TAM_WIDTHS])(uint64_t *mask, const void *values, size_t n,
                               const struct tam_bitset *set);

    /* Keeps the rows that pass a Bloom filter: all members and a few others, which the caller must
     * then drop. For TAM_W32 and wider. */
    void (*bloom[TAM_WIDTHS])(uint64_t *mask, const void *values, size_t n,
                              const struct tam_bloom *bloom);
};

/* What a tier's kernels hold in registers, and what each form of a set costs there. The filter
 * picks the cheapest form by these. Any form gives the right rows in any tier. */
struct tam_member_costs {
    size_t list_places; /* the most that an arranged list may have; 0 if arranging gains nothing */
    size_t register_bits; /* the size of the largest bitset that stays in registers */

    /* For a row of 4 bytes, in units of the tier's range test. */
    float compare;         /* with each member of a plain list */
    float arranged_list;   /* in TAM_FEWEST_PLACES; this and those below are the whole test */
    float small_bitset;    /* of up to TAM_SMALL_BITSET bits */
    float register_bitset; /* of up to `register_bits`, or a list in more places */
    float fetch;           /* a larger bitset, or a Bloom filter */
    float scalar_step;     /* of code that takes a row at a time: one load, compare and branch */
};

typedef void tam_member_layer(struct tam_member_slots *slots, struct tam_member_costs *costs);
tam_member_layer tam_member_scalar, tam_member_portable, tam_member_neon, tam_member_avx2,
    tam_member_avx512, tam_member_vbmi2;

#endif
