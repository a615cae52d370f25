/* What a filter allocates, from whom, and what becomes of it when there is no memory. */
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/core/expect.h"
#include "tests/support/scarcity.h"

static tamis_error error;

static const char where[] =
    "k BETWEEN 1 AND 3 AND (tint = 'red' OR s LIKE '%e_m%' OR run < k) AND "
    "k NOT IN (5, 7, 9, 11, 13, 15, 17, 19, 21, 23) AND "
    "INTERVAL 1 DAY > INTERVAL '0 02' DAY TO HOUR AND "
    "run NOT IN (-1e18, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, "
    "2e17, 3e17, 4e17, 5e17, 6e17, 7e17, 8e17, 9e17, 1e18, 2e18, 3e18)";
static const char passing[] = "{1,oak,red,7,[b,c]} {2,more-than-an-elm,tan,7,_}";

static struct data make_batch(void)
{
    return BATCH(column("k", "i", "0 1 2 3"), column("s", "vu", "elm oak more-than-an-elm _"),
                 dictionary_of(column("tint", "c", "0 0 1 _"), column("", "u", "red tan")),
                 runs_of("run", "3 4", column("values", "l", "7 _")),
                 list_of("l", "+l", "1 2 _ 1", column("item", "u", "a b c d")));
}

Test(memory, nothing_is_allocated_once_warm)
{
    for (tamis_isa isa = next_isa(0); isa; isa = next_isa(isa)) {
        struct data first = make_batch(), second = make_batch();
        tamis_filter *filter = compile(&first, where, (tamis_filter_options){.isa = isa});
        uint32_t indices[4];
        uint8_t bitmap;
        int64_t count;

        scarcity_begin(NO_FAILURE, false);
        OK(tamis_filter_mask(filter, &first.array, &bitmap, &error));
        cr_assert_gt(scarcity_end().allocations, 0);

        scarcity_begin(NO_FAILURE, false);
        OK(tamis_filter_mask(filter, &second.array, &bitmap, &error));
        OK(tamis_filter_refine(filter, &first.array, &bitmap, &error));
        OK(tamis_filter_indices(filter, &second.array, &bitmap, indices, &count, &error));
        cr_assert_eq(scarcity_end().allocations, 0);
        cr_assert(bitmap == 0x6 && count == 2);
        tamis_filter_free(filter);
        data_free(&first);
        data_free(&second);
    }
}

/* Hands out memory at odd addresses. */
struct ledger {
    size_t calls, bytes, budget;
    uintptr_t lowest, highest;
};

static void *allocate(void *context, size_t size)
{
    struct ledger *ledger = context;

    if (ledger->budget && ledger->bytes + size > ledger->budget)
        return NULL;

    char *memory = malloc(size + 1);

    ledger->calls++;
    ledger->bytes += size;
    ledger->lowest = TAM_MIN(ledger->lowest, (uintptr_t)memory);
    ledger->highest = TAM_MAX(ledger->highest, (uintptr_t)memory + size);
    return memory + 1;
}

static void deallocate(void *context, void *memory, size_t size)
{
    ((struct ledger *)context)->bytes -= size;
    free((char *)memory - 1);
}

static void *release(void *array)
{
    ((struct ArrowArray *)array)->release(array);
    return NULL;
}

Test(memory, buffers_come_from_the_callers_allocator)
{
    struct ledger ledger = {.lowest = UINTPTR_MAX};
    struct data batch = make_batch();
    const tamis_allocator allocator = {sizeof allocator, allocate, deallocate, &ledger, 0};
    tamis_filter *filter = compile(&batch, where, (tamis_filter_options){.allocator = &allocator});
    struct ArrowArray out;
    pthread_t thread;

    OK(tamis_filter_apply(filter, &batch.array, &out, &error));

    const uintptr_t values = (uintptr_t)out.children[0]->buffers[1];
    const size_t calls = ledger.calls;

    cr_assert(values > ledger.lowest && values < ledger.highest && values % 64 == 0);
    out.release(&out);
    OK(tamis_filter_apply(filter, &batch.array, &out, &error));
    cr_assert_eq(ledger.calls, calls, "released buffers are used again");

    tamis_filter_free(filter);
    cr_assert_gt(ledger.bytes, 0);
    cr_assert_str_eq(show(&batch.schema, &out), passing);
    cr_assert_eq(pthread_create(&thread, NULL, release, &out), 0);
    pthread_join(thread, NULL);
    cr_assert_eq(ledger.bytes, 0);
    data_free(&batch);
}

/* Each output is too large for the buffers of those before, which add up to more than it. */
static void apply_growing_batches(struct ledger *ledger, size_t max_idle_bytes)
{
    static const int64_t zeros[1 << 16];
    const tamis_allocator allocator = {sizeof allocator, allocate, deallocate, ledger,
                                       max_idle_bytes};
    struct data batch = BATCH(column_of("k", "l", zeros, NULL, TAM_COUNT(zeros)));
    tamis_filter *filter =
        compile(&batch, "k = 0", (tamis_filter_options){.allocator = &allocator});
    struct ArrowArray out;

    for (batch.array.length = 8192; batch.array.length <= 65536; batch.array.length += 8192) {
        OK(tamis_filter_apply(filter, &batch.array, &out, &error));
        out.release(&out);
        cr_assert(!max_idle_bytes || ledger->bytes <= max_idle_bytes);
    }
    tamis_filter_free(filter);
    cr_assert_eq(ledger->bytes, 0);
    data_free(&batch);
}

Test(memory, idle_buffers_are_bounded_and_yield_to_a_budget)
{
    apply_growing_batches(&(struct ledger){.budget = 800000}, 0);
    apply_growing_batches(&(struct ledger){0}, 100000);
}

static int filter_batch(struct data *batch, bool consume, struct data *out)
{
    const char *const columns[] = {"k", "s", "tint", "run", "l"};
    const tamis_filter_options options = {sizeof options, .columns = columns,
                                          .n_columns = TAM_COUNT(columns)};
    tamis_filter *filter;
    int status = tamis_filter_compile(&batch->schema, where, &options, &filter, &error);

    if (!status)
        status = tamis_filter_schema(filter, &out->schema, &error);
    if (!status)
        status = consume ? tamis_filter_consume(filter, &batch->array, NULL, &out->array, &error)
                         : tamis_filter_apply(filter, &batch->array, &out->array, &error);
    tamis_filter_free(filter);
    return status;
}

/* The sanitizers find what a failure leaks. */
Test(memory, each_allocation_may_fail)
{
    for (int consume = 0; consume < 2; consume++) {
        for (size_t i = 0, failed = true; failed; i++) {
            struct data batch = make_batch(), out = {0};

            scarcity_begin(i, false);

            const int status = filter_batch(&batch, consume, &out);

            failed = scarcity_end().ran_out;
            cr_assert_eq(status, failed ? ENOMEM : 0, "allocation %zu: %s", i, error.message);
            if (failed)
                cr_assert(strstr(error.message, "out of memory") && !out.array.release);
            else
                cr_assert_str_eq(show(&out.schema, &out.array), passing);
            data_free(&out);
            data_free(&batch);
        }
    }
}

Test(memory, each_allocation_of_a_pushdown_may_fail)
{
    struct data batch = make_batch();

    for (size_t i = 0, failed = true; failed; i++) {
        tamis_pushdown *pushdown;

        scarcity_begin(i, false);

        const int status =
            tamis_pushdown_new(&batch.schema, "(k = 1 OR NOT run = 2) AND f(\"s\") AND k < 3", NULL,
                               &pushdown, &error);

        failed = scarcity_end().ran_out;
        cr_assert_eq(status, failed ? ENOMEM : 0, "allocation %zu: %s", i, error.message);
        if (!failed)
            cr_assert_str_eq(tamis_pushdown_sql(pushdown, TAMIS_PART_RESIDUAL), "f(\"s\")");
        tamis_pushdown_free(pushdown);
    }
    data_free(&batch);
}

/* The bytes allocated for a filter of 2,000 terms inside 999 parentheses. */
static size_t bytes_to_compile(const char *level, const char *comparison, const char *rows)
{
    struct data batch = make_batch();
    char *sql;
    size_t size;
    FILE *to = open_memstream(&sql, &size);

    for (int i = 0; i < 999; i++)
        fputs(level, to);
    for (int i = 0; i < 2000; i++)
        fprintf(to, "%s%s %d", i ? " OR " : "", comparison, 2 * i);
    for (int i = 0; i < 999; i++)
        fputc(')', to);
    fclose(to);

    scarcity_begin(NO_FAILURE, false);

    tamis_filter *filter = compile(&batch, sql, (tamis_filter_options){0});
    const size_t used = scarcity_end().malloc_bytes;

    cr_expect_str_eq(passing_rows(filter, &batch), rows);
    tamis_filter_free(filter);
    data_free(&batch);
    free(sql);
    return used;
}

/* A copy at each level would take several times as much. */
Test(memory, large_parts_are_not_copied_at_every_level)
{
    cr_expect_lt(bytes_to_compile("k = 3 OR k <> 2 AND (", "k =", "0 3"), 16 << 20);
    cr_expect_lt(bytes_to_compile("k = 3 OR TRUE AND (", "k = run OR k =", "0 2 3"), 16 << 20);
}
