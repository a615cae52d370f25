/* What the string kernels take: a column of strings in any of Arrow's layouts, and constants. */
#ifndef TAMIS_KERNELS_STRINGS_H
#define TAMIS_KERNELS_STRINGS_H

#include "base/bytes.h"

enum tam_string_layout { TAM_OFFSETS_32, TAM_OFFSETS_64, TAM_VIEWS, TAM_FIXED_SIZE };

/* A kernel may read the offsets or views of its rows, and any byte of the data that they point
 * into. It follows a view only if the row is selected, and ignores the padding of a short one. */
struct tam_strings {
    enum tam_string_layout layout;
    const uint8_t *rows; /* the offset, view or value of row 0 */
    size_t width;        /* of each of those */

    /* Offsets count from `data`. The values of all layouts but views lie from `begin` to `end`. */
    const uint8_t *data, *begin, *end;

    /* For views. `buffers` has an entry even if no view needs one. If it is NULL, a long view ends
     * in a pointer instead of a buffer and an offset. The buffers' int64 sizes may be NULL. */
    const void *const *buffers;
    const void *buffer_sizes;
};

/* lo <= x < hi, bytewise. Without an upper bound, hi.data is NULL. */
struct tam_string_range {
    struct tam_bytes lo, hi;
};

/* The most strings that a kernel compares each row with. */
#define TAM_MOST_NEEDLES 8

/* Defined in kernels/string_table.h. */
struct tam_string_table;

#endif
