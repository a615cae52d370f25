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

typedef void tam_member_layer(struct tam_member_slots *slots);
tam_member_layer tam_member_scalar, tam_member_portable, tam_member_neon, tam_member_avx2,
    tam_member_avx512;

#endif
