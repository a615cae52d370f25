/* tamis_scan_divide(): cuts the fragments that a scan may read into ranges for a host's threads. */
#include <inttypes.h>
#include <stdlib.h>

#include "scan/scan.h"

#define DEFAULT_RANGE_ROWS 100000

/* A cut inside a chunk makes two threads load its dictionaries, or decompress the same buffers. So
 * a chunk stays whole unless it has the rows of this many ranges, and then gets a piece for each.
 */
#define RANGES_IN_A_PIECE 4

struct divider {
    const tamis_scan *scan;
    int64_t rows; /* that a range should have */
    tamis_row_range *ranges;
    size_t count, capacity;
};

int tam_check_divisible(const tamis_scan *scan, tamis_error *error)
{
    const struct tam_scan_spec *spec = &scan->spec;

    if (spec->offset || spec->end != INT64_MAX || spec->fragments.items || scan->take.keys)
        return TAM_FAIL(error, EINVAL,
                        "a scan with an offset, a limit, or chosen fragments or rows cannot be "
                        "divided into ranges");
    return 0;
}

static int add_range(struct divider *d, tamis_row_range range, tamis_error *error)
{
    if (d->count == d->capacity) {
        const size_t capacity = 2 * d->capacity + 16;
        tamis_row_range *ranges = realloc(d->ranges, capacity * sizeof *ranges);

        if (!ranges)
            return tam_out_of_memory(error);
        d->ranges = ranges;
        d->capacity = capacity;
    }
    d->ranges[d->count++] = range;
    return 0;
}

/* The run of a range steps over all the chunks before it, so a fragment gets few enough ranges. */
static int divide_chunks(struct divider *d, struct tam_fragment *fragment, tamis_error *error)
{
    tamis_row_range range = {.fragment_id = fragment->info.id};

    for (int64_t row = 0, rows;; row += rows) {
        TAM_TRY(tam_check_interrupt(&d->scan->control, error));
        TAM_TRY(tam_chunk_skip(fragment, row, &rows, error));
        if (rows == TAMIS_UNKNOWN)
            return range.start < range.end ? add_range(d, range, error) : 0;

        const int64_t least =
            TAM_MAX(d->rows, TAM_MAX(fragment->info.rows, row + rows) / TAM_MOST_PARTS);
        const int64_t n_pieces = TAM_MAX(rows / RANGES_IN_A_PIECE / least, 1);

        for (int64_t piece = 1; piece <= n_pieces; piece++) {
            range.end = row + (piece < n_pieces ? rows / n_pieces * piece : rows);
            if (range.end - range.start < least)
                continue;
            TAM_TRY(add_range(d, range, error));
            range.start = range.end;
        }
    }
}

static int divide_fragment(void *context, int64_t position, const tamis_fragment_info *info,
                           tamis_error *error)
{
    struct divider *d = context;
    struct tam_fragment *fragment;

    if (info->rows != TAMIS_UNKNOWN && info->rows <= d->rows)
        return add_range(d, (tamis_row_range){info->id, 0, info->rows}, error);
    TAM_TRY(tam_fragment_open(d->scan->spec.source, position, info, &fragment, error));

    const int status = divide_chunks(d, fragment, error);

    tam_release(&fragment->ref);
    return status;
}

int tamis_scan_divide(tamis_scan *scan, int64_t rows, tamis_row_range **ranges, size_t *n_ranges,
                      tamis_error *error)
{
    struct divider d = {.scan = scan, .rows = rows ? rows : DEFAULT_RANGE_ROWS};
    const struct tam_visitor visitor = {
        .visit = divide_fragment, .context = &d, .reads_files = true};

    *ranges = NULL;
    *n_ranges = 0;
    if (rows < 0)
        return TAM_FAIL(error, EINVAL, "the size of a range is negative: %" PRId64, rows);
    TAM_TRY(tam_check_divisible(scan, error));

    const int status =
        tam_source_is_listed(scan->spec.source)
            ? tam_visit_fragments(&scan->spec, &visitor, &scan->control, &(int64_t){0}, error)
            : add_range(&d, (tamis_row_range){TAMIS_UNKNOWN, 0, INT64_MAX}, error);

    if (status) {
        free(d.ranges);
        return status;
    }
    *ranges = d.ranges;
    *n_ranges = d.count;
    return 0;
}
