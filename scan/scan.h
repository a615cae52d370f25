/* The scan handle: all that its runs share. */
#ifndef TAMIS_SCAN_SCAN_H
#define TAMIS_SCAN_SCAN_H

#include "base/lock.h"
#include "scan/pipeline.h"
#include "vector/convert.h"

struct tamis_scan {
    struct tam_ref ref;
    struct tam_arena arena;
    struct tam_route route;     /* holds a reference to its source */
    struct tam_positions *legs; /* its fragments, cut where the offset and the limit start anew */
    size_t n_legs;
    struct tam_findings findings;
    struct tam_crew crew;
    struct tam_program program;
    struct tam_field projection; /* what the output needs of the source */
    uint8_t *wanted;             /* the same by field id */
    struct tam_field output;     /* the same again, unless types change */
    struct tam_recast recast;
    uint8_t *used; /* by field id: what the output or the filter needs */
    size_t batch_size;
    struct tam_pool *pool;
    struct tamis_kernels kernels;

    atomic_bool was_checked, was_pinned; /* with the source, for a stream and for a count */

    /* The words of a tamis_scan_stats. The lock only keeps those of two runs from mixing. */
    struct tam_lock lock;
    _Atomic int64_t figures[sizeof(tamis_scan_stats) / sizeof(int64_t)];
};

void tam_scan_set_stats(tamis_scan *scan, const tamis_scan_stats *stats);

static inline struct tam_route tam_scan_leg(const tamis_scan *scan, size_t leg)
{
    struct tam_route route = scan->route;

    route.fragments = scan->legs[leg];
    return route;
}

#endif
