/* Predicates and statistics of strings, which compare byte by byte. kernels/table.h has the
 * conventions, and kernels/strings.h says which memory these kernels may read. */
#ifndef TAMIS_KERNELS_SLOTS_STRINGS_H
#define TAMIS_KERNELS_SLOTS_STRINGS_H

#include "kernels/strings.h"
#include "kernels/types.h"

struct tam_strings_slots {
    /* Keeps the rows that equal one of `count` needles: from 1 to TAM_MOST_NEEDLES. */
    void (*equal)(uint64_t *mask, const struct tam_strings *strings, size_t n,
                  const struct tam_bytes *needles, size_t count);

    /* These three keep the rows that start with, end with or contain the needle. */
    void (*start)(uint64_t *mask, const struct tam_strings *strings, size_t n,
                  struct tam_bytes needle);
    void (*end)(uint64_t *mask, const struct tam_strings *strings, size_t n,
                struct tam_bytes needle);
    void (*contain)(uint64_t *mask, const struct tam_strings *strings, size_t n,
                    struct tam_bytes needle);

    /* Keeps the rows that lie in the range. */
    void (*within)(uint64_t *mask, const struct tam_strings *strings, size_t n,
                   const struct tam_string_range *range);

    /* Keeps the rows that are in the hash table. */
    void (*in)(uint64_t *mask, const struct tam_strings *strings, size_t n,
               const struct tam_string_table *table);

    /* Compares a[i] with b[i]; their layouts may differ. Bit 0 of `relations` keeps the rows where
     * a < b, bit 1 those where a == b, and bit 2 those where a > b. */
    void (*pair)(uint64_t *mask, const struct tam_strings *a, const struct tam_strings *b, size_t n,
                 unsigned relations);

    /* Lowers *min and raises *max until every selected row lies between them. Afterwards they may
     * point into the column. */
    void (*minmax)(struct tam_bytes *min, struct tam_bytes *max, const struct tam_strings *strings,
                   const uint64_t *mask, size_t n);
};

typedef void tam_strings_layer(struct tam_strings_slots *slots);
tam_strings_layer tam_strings_scalar, tam_strings_portable, tam_strings_neon, tam_strings_avx2,
    tam_strings_streams, tam_strings_avx512, tam_strings_vbmi2;

#endif
