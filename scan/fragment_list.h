/* Which fragments a scan needs, for a plan that runs elsewhere. */
#ifndef TAMIS_SCAN_FRAGMENT_LIST_H
#define TAMIS_SCAN_FRAGMENT_LIST_H

#include "scan/scan.h"

struct tam_fragment_list {
    tamis_fragment_info *fragments; /* those that zonemaps, the offset and the limit leave */
    size_t n_fragments;
    int64_t offset; /* what is left of it at the first of them */
};

/* For a scan of a listed source, without splits. Reads no rows, but opens fragments to count
 * theirs while that may end the list sooner. */
TAM_MUST_USE int tam_list_fragments(struct tam_arena *arena, const tamis_scan *scan,
                                    struct tam_fragment_list *out, tamis_error *error);

#endif
