/* Lists the fragments that a scan may need, so that other processes can each be given some. */
#ifndef TAMIS_SCAN_FRAGMENT_LIST_H
#define TAMIS_SCAN_FRAGMENT_LIST_H

#include "scan/scan.h"

struct tam_listed_fragment {
    tamis_fragment_info info;
    int64_t position;
};

struct tam_fragment_list {
    struct tam_listed_fragment *fragments; /* those that zonemaps, the offset and the limit leave */
    size_t n_fragments;
    int64_t offset; /* the scan's offset, less the rows of the fragments left out */
};

/* The scan must have no splits, and its source must not be a stream. Reads no rows, but under a
 * limit opens fragments to count theirs, as that may end the list sooner. */
TAM_MUST_USE int tam_list_fragments(struct tam_arena *arena, const tamis_scan *scan,
                                    struct tam_fragment_list *out, tamis_error *error);

struct tam_part_list {
    int64_t ids[TAM_MOST_PARTS], rows[TAM_MOST_PARTS];
    size_t count;
    int64_t fragment_rows; /* This and `rows` count deleted rows, and may be TAMIS_UNKNOWN. */
};

/* Lists the parts of one of those fragments that the format's statistics do not rule out, for a
 * list without an offset. A fragment that is not divided is listed by its own id. */
TAM_MUST_USE int tam_list_parts(const tamis_scan *scan, const struct tam_listed_fragment *fragment,
                                struct tam_part_list *out, tamis_error *error);

#endif
