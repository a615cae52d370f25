#include "scan.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "table.h"

/* DuckDB looks for an interrupt only when it gets rows. A thread gives it one after this many rows
 * and this much time in which none passed. */
#define QUIET_ROWS    1000000
#define QUIET_SECONDS 0.02

/* What the threads of one execution share. */
struct execution {
    tamis_source *source;
    struct ArrowSchema columns; /* borrows the fields of the table's `delivered` */
    tamis_scan *scan;
    struct ArrowSchema schema; /* of the scan's batches */
    tamis_row_range *ranges;
    size_t n_ranges;
    atomic_size_t next_range;
};

struct thread {
    struct execution *execution;
    duckdb_v2_arrow_importer_handle importer; /* cuts a batch into DuckDB's chunks */
    size_t range;
    struct ArrowArrayStream stream; /* of that range; released once it ends */
};

static void free_execution(void *state)
{
    struct execution *execution = state;

    if (execution->schema.release)
        execution->schema.release(&execution->schema);
    tamis_free(execution->ranges);
    tamis_scan_free(execution->scan);
    free(execution->columns.children);
    free(execution);
}

static error_code choose_columns(duckdb_v2_table_function_init_global_info_handle info,
                                 const struct table *table, struct ArrowSchema *out, error_slot err)
{
    idx_t n, column;

    TRY(duckdb_v2_table_function_init_global_get_column_count(info, &n, err));
    *out = table->delivered;
    out->n_children = (int64_t)n;
    if (!(out->children = calloc(n + 1, sizeof(void *))))
        return out_of_memory(err);
    for (idx_t i = 0; i < n; i++) {
        TRY(duckdb_v2_table_function_init_global_get_column_index(info, i, &column, err));
        out->children[i] = table->delivered.children[column];
    }
    return 0;
}

static int plan(struct execution *e, const struct table *table, tamis_error *error)
{
    const tamis_scan_options options = {.size = sizeof options,
                                        .builder = table->builder,
                                        .expr = table->filter,
                                        .output_schema = &e->columns,
                                        .threads = 1,
                                        .validate_utf8 = true};
    int status = tamis_scan_new(e->source = table->source, &options, &e->scan, error);

    if (!status)
        status = tamis_scan_schema(e->scan, &e->schema, error);
    return status ? status : tamis_scan_divide(e->scan, 0, &e->ranges, &e->n_ranges, error);
}

void start_scan(duckdb_v2_table_function_init_global_info_handle info,
                duckdb_v2_context_handle context, error_slot err)
{
    struct execution *e = calloc(1, sizeof *e);
    struct table *table;
    tamis_error error;

    (void)context;
    if (!e)
        out_of_memory(err);
    else if (duckdb_v2_table_function_init_global_set_global_state(
                 info, &(duckdb_v2_opaque){e, free_execution, NULL}, err))
        free(e);
    else if (!duckdb_v2_table_function_init_global_get_bind_data(info, (void **)&table, err) &&
             !choose_columns(info, table, &e->columns, err) &&
             !from_tamis(plan(e, table, &error), &error, err))
        duckdb_v2_table_function_init_global_set_max_threads(info, e->n_ranges ? e->n_ranges : 1,
                                                             err);
}

static void free_thread(void *state)
{
    struct thread *thread = state;

    if (thread->stream.release)
        thread->stream.release(&thread->stream);
    duckdb_v2_arrow_importer_destroy(&thread->importer);
    free(thread);
}

void start_thread(duckdb_v2_table_function_init_local_info_handle info,
                  duckdb_v2_context_handle context, error_slot err)
{
    struct thread *thread = calloc(1, sizeof *thread);

    (void)context;
    if (!thread)
        out_of_memory(err);
    else if (duckdb_v2_table_function_init_local_set_local_state(
                 info, &(duckdb_v2_opaque){thread, free_thread, NULL}, err))
        free(thread);
    else
        duckdb_v2_table_function_init_local_get_global_state(info, (void **)&thread->execution,
                                                             err);
}

/* Leaves *batch released, and releases the stream, at its end. */
static int pull(struct ArrowArrayStream *stream, struct ArrowArray *batch, tamis_error *error)
{
    const int status = stream->get_next(stream, batch);

    if (status)
        *error = *tamis_stream_error(stream);
    if (status || !batch->release)
        stream->release(stream);
    return status;
}

/* Reads the first row of a range in which none passed. DuckDB's own filter will drop it. */
static int read_rejected_row(const struct execution *e, size_t range, struct ArrowArray *batch,
                             tamis_error *error)
{
    const tamis_scan_options options = {.size = sizeof options,
                                        .output_schema = &e->columns,
                                        .row_ranges = &e->ranges[range],
                                        .n_row_ranges = 1,
                                        .has_limit = true,
                                        .limit = 1,
                                        .threads = 1,
                                        .validate_utf8 = true};
    struct ArrowArrayStream stream = {0};
    tamis_scan *scan;
    int status = tamis_scan_new(e->source, &options, &scan, error);

    if (!status)
        status = tamis_scan_stream(scan, &stream, error);
    if (!status)
        status = pull(&stream, batch, error);
    if (stream.release)
        stream.release(&stream);
    tamis_scan_free(scan);
    return status;
}

static double seconds_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Leaves *batch released once no range is left. */
static int next_batch(struct thread *thread, struct ArrowArray *batch, tamis_error *error)
{
    struct execution *e = thread->execution;
    const double start = seconds_now();
    int status = thread->stream.release ? pull(&thread->stream, batch, error) : 0;

    for (int64_t quiet_rows = 0; !status && !batch->release;) {
        const size_t next = atomic_fetch_add(&e->next_range, 1);

        if (next >= e->n_ranges)
            break;

        const tamis_row_range *range = &e->ranges[thread->range = next];

        status = tamis_scan_stream_range(e->scan, range, &thread->stream, error);
        if (!status)
            status = pull(&thread->stream, batch, error);
        quiet_rows += range->end - range->start;
        if (!status && !batch->release && next + 1 < e->n_ranges && quiet_rows >= QUIET_ROWS &&
            seconds_now() - start >= QUIET_SECONDS)
            status = read_rejected_row(e, next, batch, error);
    }
    return status;
}

/* Leaves *chunk NULL at the end. */
static error_code next_chunk(struct thread *thread, duckdb_v2_data_chunk_handle *chunk,
                             error_slot err)
{
    struct ArrowArray batch = {0};
    tamis_error error;

    TRY(duckdb_v2_arrow_importer_next_chunk(thread->importer, chunk, err));
    if (*chunk)
        return 0;
    TRY(from_tamis(next_batch(thread, &batch, &error), &error, err));
    if (!batch.release)
        return 0;

    const error_code code =
        duckdb_v2_arrow_importer_append(thread->importer, &batch, true, true, err);

    if (batch.release)
        batch.release(&batch);
    return code ? code : duckdb_v2_arrow_importer_next_chunk(thread->importer, chunk, err);
}

static error_code share_vectors(duckdb_v2_data_chunk_handle from, duckdb_v2_data_chunk_handle to,
                                error_slot err)
{
    idx_t n;

    TRY(duckdb_v2_data_chunk_get_vector_count(to, &n, err));
    for (idx_t i = 0; i < n; i++) {
        duckdb_v2_vector_handle source, target;

        TRY(duckdb_v2_data_chunk_get_vector(from, i, &source, err));
        TRY(duckdb_v2_data_chunk_get_vector(to, i, &target, err));
        TRY(duckdb_v2_vector_reference(target, source, err));
    }
    return 0;
}

void produce_rows(duckdb_v2_table_function_exec_info_handle info, duckdb_v2_context_handle context,
                  error_slot err)
{
    duckdb_v2_data_chunk_handle output, chunk = NULL;
    struct thread *thread;
    idx_t capacity;

    if (duckdb_v2_table_function_exec_get_local_state(info, (void **)&thread, err) ||
        duckdb_v2_table_function_exec_get_output_chunk(info, &output, err))
        return;
    if (!thread->importer && (duckdb_v2_data_chunk_get_capacity(output, &capacity, err) ||
                              duckdb_v2_arrow_importer_create(context, &thread->execution->schema,
                                                              capacity, &thread->importer, err)))
        return;
    if (!next_chunk(thread, &chunk, err) && chunk)
        share_vectors(chunk, output, err);
    duckdb_v2_data_chunk_destroy(&chunk);
}

void report_range(duckdb_v2_table_function_partition_data_info_handle info,
                  duckdb_v2_context_handle context, error_slot err)
{
    struct thread *thread;

    (void)context;
    if (!duckdb_v2_table_function_partition_data_get_local_state(info, (void **)&thread, err))
        duckdb_v2_table_function_partition_data_set_batch_index(info, thread->range, err);
}

void report_progress(duckdb_v2_table_function_progress_info_handle info,
                     duckdb_v2_context_handle context, error_slot err)
{
    struct execution *e;

    (void)context;
    if (!duckdb_v2_table_function_progress_get_global_state(info, (void **)&e, err) && e)
        duckdb_v2_table_function_progress_set_progress(
            info, (double)e->next_range / (double)(e->n_ranges + 1), err);
}
