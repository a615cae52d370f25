/* The harness itself: it leaves no slot out, and it catches wrong kernels. */
#include <criterion/criterion.h>

#include "tests/kernels/harness.h"

static struct tamis_kernels scalar, wrong;
static struct trial trial;

static void set_up(void)
{
    tam_kernels_fill(&scalar, 0);
    wrong = scalar;
    trial_open(&trial);
}

static void tear_down(void)
{
    trial_close(&trial);
}

TestSuite(checker, .init = set_up, .fini = tear_down);

static void expect_caught(const char *report)
{
    cr_assert_not(check_table(&trial, &wrong, &scalar), "missed %s", report);
    cr_expect(strstr(trial.report, report), "expected %s, not %s", report, trial.report);
    wrong = scalar;
}

Test(checker, every_member_has_a_check)
{
    size_t covered = offsetof(struct tamis_kernels, range);

    for (size_t i = 0; i < check_count; i++) {
        covered += checks[i].slots * sizeof(any_kernel *);
        for (size_t j = 0; j < i; j++)
            cr_expect_neq(checks[i].start, checks[j].start, "%s is there twice", checks[i].name);
    }
    cr_expect_eq(covered, sizeof(struct tamis_kernels), "add the new member to checks[]");
}

static size_t do_nothing(void)
{
    return 0;
}

Test(checker, an_idle_kernel_is_caught_in_every_slot)
{
    for (const struct check *check = checks; check < checks + check_count; check++) {
        for (size_t slot = 0; slot < check->slots; slot++) {
            if (get_slot(&scalar, check, slot)) {
                set_slot(&wrong, check, slot, (any_kernel *)do_nothing);
                expect_caught(check->name);
            }
        }
    }
}

static size_t count_wrong_at_one_offset(const void *bits, size_t offset, size_t n)
{
    return scalar.bitmap.count(bits, offset, n) + (offset == 63);
}

static size_t count_wrong_at_one_length(const void *bits, size_t offset, size_t n)
{
    return scalar.bitmap.count(bits, offset, n) + (n == 129);
}

static void minmax_blind_to_nulls(struct tam_extremes *out, const void *values,
                                  const void *validity, size_t offset, size_t n)
{
    scalar.minmax.numbers[TAM_SIGNED][TAM_W8](out, values, NULL, 0, n);
    out->null_count = validity ? n - scalar.bitmap.count(validity, offset, n) : 0;
}

Test(checker, wrong_results_are_caught)
{
    wrong.bitmap.count = count_wrong_at_one_offset;
    expect_caught("offset = 63");
    wrong.bitmap.count = count_wrong_at_one_length;
    expect_caught("n = 129");
    wrong.minmax.numbers[TAM_SIGNED][TAM_W8] = minmax_blind_to_nulls;
    expect_caught("minmax.numbers[6]");
    wrong.minmax.numbers[TAM_FLOAT][TAM_W64] = scalar.minmax.numbers[TAM_SIGNED][TAM_W64];
    expect_caught("minmax.numbers[15]");
    wrong.range.floats[TAM_W32] = scalar.range.integers[TAM_W32];
    expect_caught("range.floats[2]: wrong mask");
    wrong.bitmap.logic[TAM_AND] = scalar.bitmap.logic[TAM_COPY];
    expect_caught("logic[1]: wrong mask");
}

static size_t count_reading_after(const void *bits, size_t offset, size_t n)
{
    (void)((const volatile uint8_t *)bits)[(offset + n + 7) / 8];
    return scalar.bitmap.count(bits, offset, n);
}

static size_t count_reading_before(const void *bits, size_t offset, size_t n)
{
    (void)((const volatile uint8_t *)bits)[-1];
    return scalar.bitmap.count(bits, offset, n);
}

static size_t compact_past_the_slack(void *out, const void *values, const uint64_t *mask, size_t n)
{
    const size_t kept = scalar.compact.values[TAM_W8](out, values, mask, n);

    ((uint8_t *)out)[kept + TAM_SLACK] = 0;
    return kept;
}

Test(checker, one_byte_too_far_is_caught)
{
    wrong.bitmap.count = count_reading_after;
    expect_caught("count[0]: wrong memory access");
    wrong.bitmap.count = count_reading_before;
    expect_caught("count[0]: wrong memory access");
    wrong.compact.values[TAM_W8] = compact_past_the_slack;
    expect_caught("compact.values[0]: wrong memory access");
}

#if defined(__x86_64__) || defined(__aarch64__)
static size_t count_wrong_when_flushing(const void *bits, size_t offset, size_t n)
{
    const volatile float denormal = 0x1p-140f;

    return scalar.bitmap.count(bits, offset, n) + (denormal + denormal == 0);
}

Test(checker, a_need_for_denormals_is_caught)
{
    wrong.bitmap.count = count_wrong_when_flushing;
    expect_caught("count[0]: wrong count");
}
#endif
