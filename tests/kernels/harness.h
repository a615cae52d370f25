/* The differential harness: each kernel of each layer against the scalar one, on random input. */
#ifndef TAMIS_TESTS_KERNELS_HARNESS_H
#define TAMIS_TESTS_KERNELS_HARNESS_H

#include "dispatch/dispatch.h"

enum { TRIAL_MOST_ROWS = 40000, TRIAL_BUFFERS = 8, TRIAL_BUFFER_SIZE = 2 << 20 };

/* One call of one slot, in the reference and in the table under test. */
struct trial {
    const struct tamis_kernels *reference, *tested;
    size_t slot;   /* the index in the member's array, flattened */
    size_t n;      /* rows */
    size_t offset; /* for a bitmap; all of 0 to 63 come up */
    uint64_t random;
    uint8_t *memory;
    size_t buffers_used;
    const char *mismatch; /* the first output that differed */
    const struct check *check;
    struct tamis_kernels scalar;
    char report[256];
};

/* A member of the table, and how to check any of its slots. */
struct check {
    const char *name;
    size_t start; /* in the table, in bytes */
    size_t slots;
    void (*run)(struct trial *trial);
};

/* Whether this flag's tier leaves the slot to a lower one: see docs/contributing/kernels.md. */
bool slot_is_left(unsigned tier, const struct check *check, size_t slot);

typedef void any_kernel(void);

any_kernel *get_slot(const struct tamis_kernels *table, const struct check *check, size_t slot);
void set_slot(struct tamis_kernels *table, const struct check *check, size_t slot,
              any_kernel *kernel);

extern const struct check checks[];
extern const size_t check_count;

/* The environment variable TAMIS_TEST_SEED gives other inputs than the usual ones. */
void trial_open(struct trial *trial);
void trial_close(struct trial *trial);

/* Takes back all buffers. */
void trial_start(struct trial *trial, size_t n);

/* Junk-filled memory that ends at a guard page, starts at one, or is misaligned, at random. */
void *trial_buffer(struct trial *trial, size_t size, size_t alignment);

/* TRIAL_BUFFER_SIZE bytes that fault when touched. */
const void *trial_unreadable(const struct trial *trial);

/* Notes a mismatch. Returns whether there was none. */
bool trial_same(struct trial *trial, const char *what, const void *a, const void *b, size_t size);

static inline bool trial_same_size(struct trial *trial, const char *what, size_t a, size_t b)
{
    return trial_same(trial, what, &a, &b, sizeof a);
}

/* As a host built with -ffast-math does. Half of all trials run so. */
void flush_denormals(bool flush);

/* Calls `run`, with a fault noted as a mismatch. Returns whether there was none. */
bool trial_survives(struct trial *trial, void (*run)(struct trial *trial));

/* Runs the slots in which `tested` differs from `known`. Returns false and describes the first
 * mismatch in the trial's report, if there is one. */
bool check_table(struct trial *trial, const struct tamis_kernels *tested,
                 const struct tamis_kernels *known);

/* Expects every layer that these CPU flags reach, with and without quirks, to agree with scalar. */
void check_layers(unsigned cpu);

/* Expects the tier of this flag to have a kernel of its own in each slot that it does not leave. */
void check_tier_is_whole(unsigned tier);

/* Inputs, biased to the extremes. */

uint64_t random_word(struct trial *trial);
size_t random_below(struct trial *trial, size_t limit);

/* For n rows after `offset` bits of junk, of any density from empty to full. */
uint8_t *random_bitmap(struct trial *trial, size_t offset);
uint64_t *random_mask(struct trial *trial);
uint64_t *copy_mask(struct trial *trial, const uint64_t *mask);

uint8_t *random_bytes(struct trial *t, size_t size);
uint8_t *random_values(struct trial *trial, enum tam_order order, size_t width);

/* A value that is not NaN; often one of the n `values`, or next to one. */
struct tam_value random_bound(struct trial *trial, const uint8_t *values, enum tam_order order,
                              size_t width);

/* Between two such bounds, and negated at random. */
struct tam_range random_range(struct trial *trial, const uint8_t *values, enum tam_order order,
                              size_t width);

struct strings {
    uint8_t *offsets, *data; /* data may be NULL if every string is empty */
    size_t size;             /* from the first offset to the last */
};

struct strings random_strings(struct trial *trial, size_t offset_width);

#endif
