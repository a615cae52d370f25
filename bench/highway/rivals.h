/* The kernels that Highway has operations for, written with it. */
#ifndef TAMIS_BENCH_HIGHWAY_RIVALS_H
#define TAMIS_BENCH_HIGHWAY_RIVALS_H

#include <tamis/kernels.h>

#ifdef __cplusplus
extern "C" {
#endif

enum operation { RANGE, MINMAX, COMPACT, INDICES, COUNT, TO_FLOAT32, BFLOAT16_TO_FLOAT32 };

/* The buffers are aligned to 64 bytes, `out` has slack, and n is a multiple of 512. */
struct call {
    enum operation operation;
    tamis_number type;
    void *out;
    const void *values;
    const uint64_t *mask; /* the selected rows; for MINMAX the valid ones, or NULL */
    size_t n;
    const void *lo, *hi;
};

/* Keeps Highway's dispatch from a target above the tier. */
void rival_cap(tamis_isa isa);

/* Returns how many bytes of `out` hold the answer. */
size_t rival_run(const struct call *call);

#ifdef __cplusplus
}
#endif

#endif
