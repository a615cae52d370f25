/* A tour of Tamis: write a dataset, filter it, skip most of it with a zonemap, race the tiers. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include <tamis/formats.h>
#include <tamis/tamis.h>

#include "orders.h"

#define IN_MARCH     "day BETWEEN DATE '2025-03-01' AND DATE '2025-03-31'"
#define SMALL_ORDERS "quantity < 24 AND discount >= 0.05 AND price > 500"

enum { ROWS_SHOWN = 8, BAR_WIDTH = 48, LAPS = 30 };

static tamis_error error;

/* An engine would pass the error on. A demo may stop. */
static void check(int status)
{
    if (!status)
        return;
    fprintf(stderr, "tamis-demo: %s\n", error.message);
    exit(EXIT_FAILURE);
}

static void heading(const char *text)
{
    printf(isatty(STDOUT_FILENO) ? "\n\033[1m%s\033[0m\n\n" : "\n%s\n\n", text);
}

static void print_bar(double share)
{
    printf("  ");
    for (int i = 0; i < share * BAR_WIDTH; i++)
        printf("█");
    printf("\n");
}

static tamis_scan *plan(tamis_source *source, tamis_scan_options options)
{
    tamis_scan *scan;

    options.size = sizeof options;
    check(tamis_scan_new(source, &options, &scan, &error));
    return scan;
}

/* The stream keeps its scan alive. */
static struct ArrowArrayStream rows_of(tamis_source *source, tamis_scan_options options)
{
    tamis_scan *scan = plan(source, options);
    struct ArrowArrayStream stream;

    check(tamis_scan_stream(scan, &stream, &error));
    tamis_scan_free(scan);
    return stream;
}

static void write_dataset(const char *path)
{
    const tamis_write_options as_file = {.size = sizeof as_file, .format = TAMIS_OUTPUT_IPC_FILE};
    tamis_source *orders;

    heading("1. Write a year of made-up orders as an Arrow file");
    check(open_orders(&orders, &error));

    struct ArrowArrayStream rows = rows_of(orders, (tamis_scan_options){0});

    check(tamis_write(&rows, path, &as_file, &error));
    tamis_source_free(orders);
    printf("%d rows in %s\n", ORDER_COUNT, path);
}

static void show_rows(tamis_source *orders)
{
    const tamis_write_options as_table = {.size = sizeof as_table, .format = TAMIS_OUTPUT_TABLE};
    struct ArrowArrayStream rows = rows_of(orders, (tamis_scan_options){
                                                       .where = IN_MARCH " AND " SMALL_ORDERS,
                                                       .has_limit = true,
                                                       .limit = ROWS_SHOWN,
                                                   });

    heading("2. Filter it");
    printf("WHERE " IN_MARCH "\n  AND " SMALL_ORDERS "\nLIMIT %d\n\n", ROWS_SHOWN);
    fflush(stdout);
    check(tamis_write_fd(&rows, STDOUT_FILENO, "standard output", &as_table, &error));
}

static void print_share(const char *label, int64_t rows)
{
    const double share = (double)rows / ORDER_COUNT;

    printf("%-8s %8" PRId64 " rows %5.1f%%", label, rows, 100 * share);
    print_bar(share);
}

static void show_zonemap(tamis_source *orders)
{
    tamis_scan_stats stats = {.size = sizeof stats};
    tamis_zonemap *zonemap;
    int64_t count;

    heading("3. Skip what cannot match");
    check(tamis_zonemap_build(orders, (const char *[]){"day"}, 1, NULL, &zonemap, &error));

    tamis_scan *scan = plan(
        orders, (tamis_scan_options){.where = IN_MARCH " AND " SMALL_ORDERS, .zonemap = zonemap});

    check(tamis_scan_count(scan, &count, &error));
    check(tamis_scan_get_stats(scan, &stats, &error));
    printf("The same filter, with a zonemap: the first and last day of every %d rows.\n\n",
           TAMIS_DEFAULT_ROWS_PER_ZONE);
    print_share("skipped", stats.rows_skipped);
    print_share("read", stats.rows_read);
    print_share("passed", count);
    tamis_scan_free(scan);
    tamis_zonemap_free(zonemap);
}

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

struct result {
    tamis_isa isa;
    int64_t count;
    double seconds;
};

static struct result time_tier(tamis_source *orders, tamis_isa isa)
{
    tamis_scan *scan =
        plan(orders, (tamis_scan_options){.where = SMALL_ORDERS, .isa = isa, .threads = 1});
    struct result best = {.isa = isa};

    for (int lap = 0; lap < LAPS; lap++) {
        const double start = now();

        check(tamis_scan_count(scan, &best.count, &error));

        const double seconds = now() - start;

        if (!lap || seconds < best.seconds)
            best.seconds = seconds;
    }
    tamis_scan_free(scan);
    return best;
}

static void race_tiers(tamis_source *orders)
{
    struct result results[TAMIS_ISA_AVX512];
    size_t n = 0, fastest = 0;

    heading("4. Race the tiers of kernels that this CPU runs");
    printf("Counting " SMALL_ORDERS "\nover the whole file, on one thread, best of %d runs.\n\n",
           LAPS);
    for (tamis_isa isa = TAMIS_ISA_SCALAR, in_use; isa <= TAMIS_ISA_AVX512; isa++) {
        check(tamis_isa_select(isa, &in_use, &error));
        if (in_use != isa)
            continue;
        results[n] = time_tier(orders, isa);
        if (results[n].seconds < results[fastest].seconds)
            fastest = n;
        n++;
    }
    printf("tier       passed      ms  million rows/s\n");
    for (const struct result *result = results; result < results + n; result++) {
        printf("%-8s %8" PRId64 " %7.2f %7.0f", tamis_isa_name(result->isa), result->count,
               result->seconds * 1e3, ORDER_COUNT / result->seconds / 1e6);
        print_bar(results[fastest].seconds / result->seconds);
    }
}

int main(int argc, char **argv)
{
    tamis_source *orders;

    if (argc != 2 || argv[1][0] == '-') {
        fprintf(stderr, "Usage: tamis-demo FILE\nWrites sample data to FILE, and filters it.\n");
        return 2;
    }
    write_dataset(argv[1]);
    check(tamis_source_open(argv[1], NULL, &orders, &error));
    show_rows(orders);
    show_zonemap(orders);
    race_tiers(orders);
    tamis_source_free(orders);
    return 0;
}
