#include "tests/kernels/harness.h"

#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include <criterion/criterion.h>

#include "dispatch/cpu.h"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

/* Buffers alternate with guards of the same size. */
#define MAPPED_SIZE ((size_t)(2 * TRIAL_BUFFERS + 1) * TRIAL_BUFFER_SIZE)

static uint8_t *buffer_at(const struct trial *trial, size_t index)
{
    return trial->memory + (2 * index + 1) * TRIAL_BUFFER_SIZE;
}

void trial_open(struct trial *trial)
{
    const char *seed = getenv("TAMIS_TEST_SEED");

    *trial = (struct trial){
        .random = seed ? strtoull(seed, NULL, 10) : 1,
        .memory = mmap(NULL, MAPPED_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
    };
    cr_assert(trial->memory != MAP_FAILED);
    for (size_t i = 0; i < TRIAL_BUFFERS; i++)
        cr_assert_eq(mprotect(buffer_at(trial, i), TRIAL_BUFFER_SIZE, PROT_READ | PROT_WRITE), 0);
}

void trial_close(struct trial *trial)
{
    munmap(trial->memory, MAPPED_SIZE);
}

void trial_start(struct trial *trial, size_t n)
{
    trial->n = n;
    trial->offset = (trial->offset + 1) % 67; /* a prime, so as not to keep step with n */
    trial->buffers_used = 0;
    trial->mismatch = NULL;
}

void *trial_buffer(struct trial *trial, size_t size, size_t alignment)
{
    if (trial->buffers_used == TRIAL_BUFFERS || size + 64 > TRIAL_BUFFER_SIZE)
        cr_assert_fail("the check needs more or larger buffers than a trial has");

    const size_t room = TRIAL_BUFFER_SIZE - size, placement = random_below(trial, 4);
    const size_t start = placement == 0   ? 0
                         : placement == 1 ? room - random_below(trial, 64)
                                          : room;
    uint8_t *buffer = buffer_at(trial, trial->buffers_used++) + start / alignment * alignment;

    return memset(buffer, (int)random_below(trial, 256), size);
}

const void *trial_unreadable(const struct trial *trial)
{
    return trial->memory;
}

bool trial_same(struct trial *trial, const char *what, const void *a, const void *b, size_t size)
{
    if (!trial->mismatch && memcmp(a, b, size) != 0)
        trial->mismatch = what;
    return !trial->mismatch;
}

void flush_denormals(bool flush)
{
#if defined(__x86_64__)
    enum { FTZ_DAZ = 0x8040 };
    _mm_setcsr(flush ? _mm_getcsr() | FTZ_DAZ : _mm_getcsr() & ~FTZ_DAZ);
#elif defined(__aarch64__)
    const uint64_t fpcr = (uint64_t)flush << 24;
    __asm__ volatile("msr fpcr, %0" : : "r"(fpcr));
#else
    (void)flush;
#endif
}

/* Every short length, then lengths at and around the sizes of chunks, then any. */
enum { SHORT_ROUNDS = 600, EDGE_ROUNDS = 18, ROUNDS = SHORT_ROUNDS + EDGE_ROUNDS + 60 };

static size_t rows_of_round(struct trial *trial, size_t round)
{
    if (round < SHORT_ROUNDS)
        return round % 200;
    round -= SHORT_ROUNDS;
    if (round < EDGE_ROUNDS)
        return ((size_t)512 << round / 3) + round % 3 - 1;
    return random_below(trial, round % 10 ? 5000 : TRIAL_MOST_ROWS);
}

static sigjmp_buf after_fault;

static void on_fault(int signal)
{
    siglongjmp(after_fault, signal);
}

bool trial_survives(struct trial *trial, void (*run)(struct trial *trial))
{
    const struct sigaction catching = {.sa_handler = on_fault};
    struct sigaction before;

    sigaction(SIGSEGV, &catching, &before);
    if (sigsetjmp(after_fault, 1))
        trial->mismatch = "memory access";
    else
        run(trial);
    sigaction(SIGSEGV, &before, NULL);
    flush_denormals(false);
    return !trial->mismatch;
}

static void run_rounds(struct trial *trial)
{
    for (size_t round = 0; round < ROUNDS && !trial->mismatch; round++) {
        trial_start(trial, rows_of_round(trial, round));
        flush_denormals(random_below(trial, 2));
        trial->check->run(trial);
    }
}

any_kernel *get_slot(const struct tamis_kernels *table, const struct check *check, size_t slot)
{
    any_kernel *kernel;

    memcpy(&kernel, (const char *)table + check->start + slot * sizeof kernel, sizeof kernel);
    return kernel;
}

void set_slot(struct tamis_kernels *table, const struct check *check, size_t slot,
              any_kernel *kernel)
{
    memcpy((char *)table + check->start + slot * sizeof kernel, &kernel, sizeof kernel);
}

bool check_table(struct trial *trial, const struct tamis_kernels *tested,
                 const struct tamis_kernels *known)
{
    tam_kernels_fill(&trial->scalar, 0);
    trial->reference = &trial->scalar;
    trial->tested = tested;
    trial->mismatch = NULL;
    for (const struct check *check = checks; check < checks + check_count; check++) {
        trial->check = check;
        for (trial->slot = 0; trial->slot < check->slots; trial->slot++) {
            if (get_slot(tested, check, trial->slot) == get_slot(known, check, trial->slot) ||
                trial_survives(trial, run_rounds))
                continue;
            snprintf(trial->report, sizeof trial->report,
                     "%s[%zu]: wrong %s with n = %zu, offset = %zu", check->name, trial->slot,
                     trial->mismatch, trial->n, trial->offset);
            return false;
        }
    }
    return true;
}

void check_layers(unsigned cpu)
{
    /* Each step adds a layer, so that only the slots it replaces need to run. */
    static const struct {
        const char *name;
        unsigned add, quirks;
    } steps[] = {
        {"portable", TAM_CPU_PORTABLE, 0},
        {"neon", TAM_CPU_NEON, 0},
        {"avx2 with quirks", TAM_CPU_AVX2, TAM_CPU_QUIRKS},
        {"avx2", TAM_CPU_AVX2, 0},
        {"avx512 with quirks", TAM_CPU_AVX512, TAM_CPU_QUIRKS},
        {"avx512", TAM_CPU_AVX512, 0},
        {"vbmi2 with quirks", TAM_CPU_VBMI2, TAM_CPU_QUIRKS},
        {"vbmi2", TAM_CPU_VBMI2, 0},
    };
    unsigned reached = 0;
    struct tamis_kernels known, tested;
    struct trial trial;

    trial_open(&trial);
    tam_kernels_fill(&known, 0);
    for (size_t i = 0; i < TAM_COUNT(steps); i++) {
        if (!(steps[i].add & cpu))
            continue;
        reached |= steps[i].add;
        tam_kernels_fill(&tested, reached | steps[i].quirks);
        cr_expect(check_table(&trial, &tested, &known), "%s: %s", steps[i].name, trial.report);
        known = tested;
    }
    cr_expect_eq(reached, cpu & ~TAM_CPU_QUIRKS, "a flag of this CPU has no step");
    trial_close(&trial);
}

void check_tier_is_whole(unsigned tier)
{
    struct tamis_kernels scalar, table;

    tam_kernels_fill(&scalar, 0);
    tam_kernels_fill(&table, tier);
    for (const struct check *check = checks; check < checks + check_count; check++) {
        for (size_t slot = 0; slot < check->slots; slot++) {
            any_kernel *const reference = get_slot(&scalar, check, slot);

            if (reference)
                cr_expect_eq(get_slot(&table, check, slot) == reference,
                             slot_is_left(tier, check, slot),
                             "%s: %s[%zu] is missing, or is wrongly listed as left",
                             tamis_isa_name(table.isa), check->name, slot);
        }
    }
}
