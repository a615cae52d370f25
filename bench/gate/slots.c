/* Finds the benchmark that calls each kernel, by putting a trap in one slot at a time. */
#include <setjmp.h>
#include <stdio.h>

#include "bench/gate/gate.h"
#include "dispatch/dispatch.h"

typedef void slot(void);

enum {
    FIRST_SLOT = offsetof(struct tamis_kernels, range) / sizeof(slot *),
    SLOTS = sizeof(struct tamis_kernels) / sizeof(slot *),
    INPUT_BYTES = 16 << 10,
};

static jmp_buf caught;

static void trap(void)
{
    longjmp(caught, 1);
}

static bool springs_trap(struct job *job)
{
    if (setjmp(caught))
        return true;
    job->bench->run(job);
    return false;
}

static bool calls_slot(struct job job, size_t index)
{
    memcpy((char *)&job.kernels + index * sizeof(slot *), &(slot *){trap}, sizeof(slot *));
    return springs_trap(&job);
}

/* The tier below the job's that a slot's kernel is of, or NULL. */
static const char *lower_tier(const struct job *job, size_t index, slot *kernel)
{
    for (tamis_isa isa = TAMIS_ISA_SCALAR; isa < job->kernels.isa; isa++) {
        struct tamis_kernels lower;

        job_require(job, tam_kernels_init(&lower, isa, NULL));
        if (!memcmp((char *)&lower + index * sizeof kernel, &kernel, sizeof kernel))
            return tamis_isa_name(isa);
    }
    return NULL;
}

void print_odd_slots(const struct bench *benches, size_t count)
{
    const char *callers[SLOTS] = {0}, *neighbour = "no case";
    slot *slots[SLOTS] = {0};
    struct job job;

    for (size_t b = 0; b < count; b++) {
        job_open(&job, &benches[b], TAMIS_ISA_BEST, INPUT_BYTES);
        memcpy(slots, &job.kernels, sizeof slots);
        for (size_t i = FIRST_SLOT; i < SLOTS; i++) {
            if (!slots[i] || callers[i] || !calls_slot(job, i))
                continue;

            const char *tier = lower_tier(&job, i, slots[i]);

            callers[i] = benches[b].name;
            if (tier)
                printf("fallback: %s calls a %s kernel\n", callers[i], tier);
        }
        job_close(&job);
    }
    for (size_t i = FIRST_SLOT; i < SLOTS; i++) {
        if (callers[i])
            neighbour = callers[i];
        else if (slots[i])
            printf(
                "idle: the slot at byte %zu of struct tamis_kernels, after the one that %s calls\n",
                i * sizeof(slot *), neighbour);
    }
}
