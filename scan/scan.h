/* The scan handle: the plan that all the runs of a scan share. */
#ifndef TAMIS_SCAN_SCAN_H
#define TAMIS_SCAN_SCAN_H

#include "base/lock.h"
#include "scan/scheduler.h"
#include "vector/convert.h"

/* The rows that a scan takes by address, as the keys of scan/take.c. */
struct tam_take {
    int64_t *keys;     /* in the order of the output; NULL unless the scan is a take */
    int64_t *distinct; /* rising */
    size_t n_keys, n_distinct;
};

struct tamis_scan {
    struct tam_ref ref;
    struct tam_arena arena;
    struct tam_scan_spec spec;    /* of all the splits; holds a reference to the source */
    struct tam_positions *splits; /* one list of fragments per split */
    size_t n_splits;              /* the offset and the limit restart at each */
    struct tam_zonemap_list zonemaps;
    struct tam_run_control control;
    struct tam_take take;
    /* The source's, with the virtual columns if the scan names one. Field ids are those of this. */
    const struct tam_field *schema;
    struct tam_program program;  /* the filter */
    struct tam_field projection; /* the fields of the source that the output is made from */
    struct tam_field output;     /* the output schema: the projection, after any conversions */
    struct tam_recast recast;    /* those conversions; without children if there are none */
    uint8_t *wanted;             /* by field id: whether the projection has the field */
    uint8_t *used;               /* by field id: whether the projection or the filter has it */
    bool validates_utf8, fills_batches;
    size_t batch_size;
    size_t count_morsel_rows; /* replaces spec.morsel_rows in a run that only counts */
    struct tam_pool *pool;
    struct tamis_kernels kernels;

    /* Whether tam_run_prepare() has succeeded for a sink that reads rows, or for a count. */
    atomic_bool is_ready_to_read, is_ready_to_count;

    /* The words of the latest tamis_scan_stats. The lock keeps those of two runs from mixing. */
    struct tam_lock lock;
    _Atomic int64_t stats_words[sizeof(tamis_scan_stats) / sizeof(int64_t)];
};

/* Plans a scan on the source's own schema, with the zonemaps of `store`, which may be NULL. */
TAM_MUST_USE int tam_scan_new(tamis_source *source, struct tam_zonemap_store *store,
                              const tamis_scan_options *options, tamis_scan **out,
                              tamis_error *error);

/* Fails unless a run may be confined to a range: the scan must not choose among its rows itself. */
TAM_MUST_USE int tam_check_divisible(const tamis_scan *scan, tamis_error *error);

/* Sets what tamis_scan_get_stats() returns. */
void tam_scan_set_stats(tamis_scan *scan, const tamis_scan_stats *stats);

#endif
