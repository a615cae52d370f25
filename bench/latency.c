/* The fixed costs of a filter: compiling it, and a call on a small batch. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <tamis/tamis.h>

#include "bench/shim.h"
#include "dispatch/dispatch.h"

enum { ROWS = 1024, CALLS = 100, MANY_VALUES = 1000000 };

static const char five_terms[] = "shipdate >= DATE '1994-01-01' AND discount BETWEEN 0.05 AND 0.07 "
                                 "AND qty < 24 AND mode IN ('AIR', 'RAIL') AND id <> 7";

static void keep_schema(struct ArrowSchema *schema)
{
    (void)schema;
}

static void keep_array(struct ArrowArray *array)
{
    (void)array;
}

static const struct ArrowSchema *schema(void)
{
    static struct ArrowSchema fields[] = {{"i", "qty", .release = keep_schema},
                                          {"l", "id", .release = keep_schema},
                                          {"tdD", "shipdate", .release = keep_schema},
                                          {"d:15,2", "discount", .release = keep_schema},
                                          {"u", "mode", .release = keep_schema}};
    static struct ArrowSchema *children[] = {fields, fields + 1, fields + 2, fields + 3,
                                             fields + 4};
    static const struct ArrowSchema batch = {"+s", "", .n_children = TAM_COUNT(children),
                                             .children = children, .release = keep_schema};

    return &batch;
}

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void require(bool ok, const char *message)
{
    if (!ok) {
        fprintf(stderr, "latency: %s\n", message);
        exit(1);
    }
}

static tamis_filter *compile(const char *where)
{
    tamis_filter *filter;
    tamis_error error;

    require(!tamis_filter_compile(schema(), where, NULL, &filter, &error), error.message);
    return filter;
}

static void time_compiling(shim_state *state, const void *where)
{
    while (shim_keep_running(state)) {
        const double start = now();

        tamis_filter_free(compile(where));
        shim_set_seconds(state, now() - start);
    }
}

static void time_long_list(shim_state *state, const void *column)
{
    char *where = malloc((size_t)MANY_VALUES * 24);

    require(where, "out of memory");

    char *end = where + sprintf(where, "%s IN (0", (const char *)column);

    for (unsigned long long i = 1; i < MANY_VALUES; i++)
        end += sprintf(end, ",%llu", i * 0x9e3779b97f4a7c15 >> 20);
    sprintf(end, ")");
    time_compiling(state, where);
    free(where);
}

/* In turns with the kernel alone, on a mask that it does not have to fill. */
static void time_mask(shim_state *state, const void *where)
{
    static _Alignas(64) int32_t values[ROWS];
    struct ArrowArray qty = {ROWS, .n_buffers = 2, .buffers = (const void *[]){NULL, values},
                             .release = keep_array};
    const struct ArrowArray batch = {ROWS,
                                     .n_buffers = 1,
                                     .n_children = schema()->n_children,
                                     .buffers = (const void *[]){NULL},
                                     .children = (struct ArrowArray *[5]){&qty},
                                     .release = keep_array};
    const struct tam_range range = {{{(uint64_t)INT32_MIN}}, {{23}}, false};
    tamis_filter *filter = compile(where);
    uint64_t mask[ROWS / 64];
    double in_calls = 0, in_kernel = 0;
    size_t calls = 0;
    struct tamis_kernels kernels;
    tamis_error error;

    require(!tam_kernels_init(&kernels, TAMIS_ISA_BEST, &error), error.message);
    for (int32_t i = 0; i < ROWS; i++)
        values[i] = i * 7 % 50;
    for (; shim_keep_running(state); calls += CALLS) {
        const double start = now();

        for (size_t i = 0; i < CALLS; i++)
            require(!tamis_filter_mask(filter, &batch, (uint8_t *)mask, &error), error.message);

        const double middle = now();

        for (size_t i = 0; i < CALLS; i++)
            kernels.range.integers[TAM_W32](mask, values, ROWS, &range);
        in_kernel += now() - middle;
        in_calls += middle - start;
        shim_set_seconds(state, middle - start);
    }
    shim_set_counter(state, "call_ns", 1e9 * in_calls / (double)calls);
    shim_set_counter(state, "kernel_ns", 1e9 * in_kernel / (double)calls);
    shim_set_counter(state, "added_ns", 1e9 * (in_calls - in_kernel) / (double)calls);
    tamis_filter_free(filter);
}

__attribute__((constructor)) static void add_benches(void)
{
    shim_register("latency/compile/five-terms", time_compiling, five_terms);
    shim_register("latency/compile/million-values", time_long_list, "id");
    shim_register("latency/mask/1024-rows", time_mask, "qty < 24");
}
