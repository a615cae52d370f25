/* Short ways to scan a mock source. */
#ifndef TAMIS_TESTS_CORE_SCAN_RUNS_H
#define TAMIS_TESTS_CORE_SCAN_RUNS_H

#include "tests/core/mock_source.h"

static inline tamis_scan *new_scan(struct mock *mock, tamis_scan_options options)
{
    tamis_source *source = mock_source(mock);
    tamis_scan *scan;
    tamis_error error;

    options.size = sizeof options;
    OK(tamis_scan_new(source, &options, &scan, &error));
    tamis_source_free(source);
    return scan;
}

static inline struct ArrowArrayStream open_stream(tamis_scan *scan)
{
    struct ArrowArrayStream stream;
    tamis_error error;

    OK(tamis_scan_stream(scan, &stream, &error));
    return stream;
}

static inline tamis_zonemap *zonemap_of(struct mock mock, const char *name, int64_t rows_per_zone)
{
    const tamis_zonemap_options options = {.size = sizeof options, .rows_per_zone = rows_per_zone};
    tamis_source *source = mock_source(&mock);
    tamis_zonemap *zonemap;
    tamis_error error;

    OK(tamis_zonemap_build(source, &name, 1, &options, &zonemap, &error));
    tamis_source_free(source);
    return zonemap;
}

static inline int64_t id_at(const struct ArrowArray *batch, int64_t row)
{
    return ((const int64_t *)batch->children[0]->buffers[1])[batch->children[0]->offset + row];
}

/* Pulls until the end or a failure, and returns the status. */
static inline int drain(struct ArrowArrayStream *stream, int64_t *rows)
{
    struct ArrowArray batch;
    int status;

    for (*rows = 0; !(status = stream->get_next(stream, &batch)) && batch.release;) {
        *rows += batch.length;
        batch.release(&batch);
    }
    return status;
}

static inline tamis_scan_stats run_to_end(struct mock *mock, tamis_scan_options options)
{
    tamis_scan *scan = new_scan(mock, options);
    struct ArrowArrayStream stream = open_stream(scan);
    tamis_scan_stats stats = {.size = sizeof stats};
    int64_t rows;

    cr_assert_eq(drain(&stream, &rows), 0, "%s", stream.get_last_error(&stream));
    cr_assert_eq(tamis_scan_get_stats(scan, &(tamis_scan_stats){0}, NULL), EINVAL);
    cr_assert_eq(tamis_scan_get_stats(scan, &stats, NULL), 0);
    cr_assert_eq(stats.rows_out, rows);
    stream.release(&stream);
    tamis_scan_free(scan);
    cr_assert(mock->closed);
    return stats;
}

#endif
