/* Counts the allocations of a thread and of those that it starts, and makes them fail.
 *
 * They are the calls of the malloc() family, also from other libraries; of mmap() and
 * pthread_create(); and of Tamis's arenas and pools, which would otherwise seldom fail. */
#ifndef TAMIS_TESTS_SUPPORT_SCARCITY_H
#define TAMIS_TESTS_SUPPORT_SCARCITY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NO_FAILURE SIZE_MAX

struct usage {
    size_t allocations, malloc_bytes, threads;
    long mappings; /* made, less those removed */
    bool ran_out;
};

/* Allocation number `failing`, from 0, fails; and if the shortage `lasts`, so do all after it. */
void scarcity_begin(size_t failing, bool lasts);
struct usage scarcity_end(void);

#endif
