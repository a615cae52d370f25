/* Sorting lists of 64-bit ids, and finding duplicates in them. */
#ifndef TAMIS_BASE_IDS_H
#define TAMIS_BASE_IDS_H

#include <stdint.h>
#include <stdlib.h>

/* For qsort() and bsearch(), on items that start with an int64_t. */
static inline int tam_compare_ids(const void *a, const void *b)
{
    const int64_t x = *(const int64_t *)a, y = *(const int64_t *)b;

    return (x > y) - (x < y);
}

/* Sorts the ids in place. Returns one that occurs twice, or NULL if all differ. */
static inline const int64_t *tam_find_repeat(int64_t *ids, size_t n)
{
    qsort(ids, n, sizeof *ids, tam_compare_ids);
    for (size_t i = 1; i < n; i++)
        if (ids[i] == ids[i - 1])
            return &ids[i];
    return NULL;
}

#endif
