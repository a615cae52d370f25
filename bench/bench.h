/* A benchmark is a row of a table: see bitmap.c for the shortest. Each runs in every tier, on an
 * input that fits L1, one that fits L2 and one that fits no cache, in turns with a plain read. */
#ifndef TAMIS_BENCH_BENCH_H
#define TAMIS_BENCH_BENCH_H

#include <tamis/kernels.h>

#include "kernels/table.h"

/* One benchmark at one size in one tier. */
struct job {
    const struct bench *bench;
    struct tamis_kernels kernels;
    size_t n;        /* rows */
    size_t size;     /* of the input, in bytes */
    uint8_t *input;  /* random bytes, which `prepare` may change; the plain read covers them */
    uint8_t *output; /* twice as large, with slack */
    void *state;     /* from malloc(), if `prepare` needs more; freed afterwards */
    tamis_predicate *predicate; /* likewise */
    uint64_t random;
    size_t next_mask, next_part;
};

struct bench {
    const char *name;
    size_t bits;                       /* of input for each row */
    void (*run)(struct job *job);      /* what is timed */
    void (*prepare)(struct job *job);  /* optional */
    int variant;                       /* for those two, such as a tamis_number */
    unsigned percent;                  /* of the rows, in job_mask() */
    void (*baseline)(struct job *job); /* optional: timed in place of the plain read */
};

void bench_add(const struct bench *benches, size_t count);

/* Once in a file, after its table. */
#define BENCH_TABLE(benches)                                                                       \
    __attribute__((constructor)) static void add_benches(void)                                     \
    {                                                                                              \
        bench_add(benches, TAM_COUNT(benches));                                                    \
    }

uint64_t job_random(struct job *job);

/* A random mask of n rows. It differs from call to call, or the CPU would learn its branches. */
const uint64_t *job_mask(struct job *job);

/* A mask of all n rows, at the start of the output. */
uint64_t *job_all_rows(struct job *job);

/* Sets `state` to zeroed memory. */
void *job_new_state(struct job *job, size_t size);

/* Make the input floats that are finite: all positive, or of both signs. */
void job_positive_floats(struct job *job);
void job_signed_floats(struct job *job);

/* Ends the program unless `status` is 0, so that a failure is never timed. */
void job_require(const struct job *job, int status);

/* For main.c. */
void job_open(struct job *job, const struct bench *bench, tamis_isa isa, size_t size);
void job_close(struct job *job);

/* Reads the input in one of several plain ways. The limit of a CPU is the fastest of them. */
enum { PLAIN_READS = 4 };
void job_read_plainly(struct job *job, size_t way);

#endif
