/* Lists the fragments that a scan may need, so that other processes can each be given some. */
#ifndef TAMIS_SCAN_FRAGMENT_LIST_H
#define TAMIS_SCAN_FRAGMENT_LIST_H

#include "scan/scan.h"

struct tam_fragment_list {
    tamis_fragment_info *fragments; /* those that zonemaps, the offset and the limit leave */
    size_t n_fragments;
    int64_t offset; /* the scan's offset, less the rows of the fragments left out */
};

/* The scan must have no splits, and its source must not be a stream. Reads no rows, but under a
 * limit opens fragments to count theirs, as that may end the list sooner. */
TAM_MUST_USE int tam_list_fragments(struct tam_arena *arena, const tamis_scan *scan,
                                    struct tam_fragment_list *out, tamis_error *error);

#endif
