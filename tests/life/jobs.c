/* Unless a job says otherwise, its answer is the rows that pass, as JSON lines. */
#include "tests/life/jobs.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BATCH_ROWS = 4096, ZONE_ROWS = 4 };

#define WRITTEN "out/written"

static const tamis_batches_options validated = {sizeof validated, .validate = true};

static int open_path(const char *path, tamis_source **out, tamis_error *error)
{
    const tamis_open_options options = {sizeof options, .index_folder = "out"};

    return open_place(path, options, out, error);
}

tamis_session session_of(const struct order *order)
{
    return (tamis_session){sizeof(tamis_session),           "Europe/Paris",
                           INT64_C(1735689600000000),       .catalog = tamis_standard_catalog(),
                           .parameters = order->parameters, .n_parameters = order->n_parameters};
}

int open_file(const struct order *order, struct desk *d)
{
    return open_path(order->path, &d->source, &d->error);
}

int plan_scan(const struct order *order, tamis_source *source, const tamis_zonemap *zonemap,
              tamis_scan **out, tamis_error *error)
{
    const tamis_session session = session_of(order);
    const tamis_scan_options options = {sizeof options,           .where = order->where,
                                        .batch_size = BATCH_ROWS, .threads = order->threads,
                                        .zonemap = zonemap,       .allocator = &lender,
                                        .session = &session};

    TAM_TRY(tamis_scan_new(source, &options, out, error));
    REQUIRE(!tamis_scan_warning(*out, 0), "%s", tamis_scan_warning(*out, 0));
    return 0;
}

static int write_stream(struct desk *d)
{
    const tamis_write_options options = {sizeof options, TAMIS_OUTPUT_JSONL};

    return tamis_write_fd(&d->stream, d->answer, NULL, &options, &d->error);
}

int write_rows(tamis_scan *scan, struct desk *d)
{
    TAM_TRY(tamis_scan_stream(scan, &d->stream, &d->error));
    return write_stream(d);
}

static int scan_column(const struct order *order, struct desk *d)
{
    const tamis_scan_options options = {sizeof options, .where = order->where,
                                        .columns = &order->column, .n_columns = 1,
                                        .threads = order->threads};

    TAM_TRY(open_file(order, d));
    TAM_TRY(tamis_scan_new(d->source, &options, &d->scan, &d->error));
    return write_rows(d->scan, d);
}

static int scan_full_batches(const struct order *order, struct desk *d)
{
    const tamis_scan_options options = {sizeof options,       .where = order->where,
                                        .batch_size = 18,     .threads = order->threads,
                                        .allocator = &lender, .full_batches = true};

    TAM_TRY(open_file(order, d));
    TAM_TRY(tamis_scan_new(d->source, &options, &d->scan, &d->error));
    return write_rows(d->scan, d);
}

/* The first two fragments but for their first row, with the columns `id` and COLUMN. */
static int scan_range(const struct order *order, struct desk *d)
{
    const tamis_row_range ranges[] = {{1, 0, INT64_MAX}, {0, 1, INT64_MAX}};
    const char *const columns[] = {"id", order->column};
    const tamis_scan_options options = {sizeof options,           .where = order->where,
                                        .columns = columns,       .n_columns = TAM_COUNT(columns),
                                        .row_ranges = ranges,     .n_row_ranges = TAM_COUNT(ranges),
                                        .threads = order->threads};

    TAM_TRY(open_file(order, d));
    TAM_TRY(tamis_scan_new(d->source, &options, &d->scan, &d->error));
    return write_rows(d->scan, d);
}

/* WHERE lists the addresses. The answer starts with the count. */
static int take(const struct order *order, struct desk *d)
{
    uint64_t addresses[MOST_BATCHES];
    tamis_scan_options options = {sizeof options, .row_addresses = addresses,
                                  .threads = order->threads, .allocator = &lender};
    char *at = (char *)order->where;
    int64_t count;

    while (*at && options.n_row_addresses < TAM_COUNT(addresses))
        addresses[options.n_row_addresses++] = strtoull(at, &at, 10);
    TAM_TRY(open_file(order, d));
    TAM_TRY(tamis_scan_new(d->source, &options, &d->scan, &d->error));
    TAM_TRY(tamis_scan_count(d->scan, &count, &d->error));
    say(d, "%lld\n", (long long)count);
    return write_rows(d->scan, d);
}

static int scan_source(const struct order *order, struct desk *d, const tamis_zonemap *zonemap)
{
    TAM_TRY(plan_scan(order, d->source, zonemap, &d->scan, &d->error));
    return write_rows(d->scan, d);
}

static int delete_first_row(void *state, size_t file, uint64_t *bitmap, tamis_error *error)
{
    (void)state;
    (void)file;
    (void)error;
    *bitmap = 1;
    return 0;
}

/* PATH has the table's schema, and COLUMN is its data file of three rows. Field 1 was once named
 * "was", field 2 is a string, and field 3 a boolean. */
static int scan_snapshot(const struct order *order, struct desk *d)
{
    const tamis_value_bytes oak = {"oak", 3};
    const tamis_file_field fields[] = {{2, oak, .min = oak, .max = oak, .n_buckets = 1},
                                       {3, .constant = {"\1", 1}}};
    const tamis_snapshot_file file = {order->column, 3, true, fields, TAM_COUNT(fields)};
    const tamis_snapshot snapshot = {sizeof snapshot,
                                     d->schemas,
                                     &file,
                                     1,
                                     &(tamis_field_name){1, "was"},
                                     1,
                                     .mark_deleted = delete_first_row,
                                     .close = free};

    TAM_TRY(open_path(order->path, &d->file, &d->error));
    TAM_TRY(tamis_source_schema(d->file, d->schemas, &d->error));
    TAM_TRY(tamis_source_from_snapshot(&snapshot, NULL, &d->source, &d->error));
    return scan_source(order, d, NULL);
}

/* Sets `stream` to all the rows of the file, and the first schema to theirs. */
static int stream_file(const struct order *order, struct desk *d)
{
    TAM_TRY(open_path(order->path, &d->file, &d->error));
    TAM_TRY(plan_scan(&(struct order){.threads = 1}, d->file, NULL, &d->reading, &d->error));
    TAM_TRY(tamis_scan_schema(d->reading, d->schemas, &d->error));
    return tamis_scan_stream(d->reading, &d->stream, &d->error);
}

static int gather_batches(struct desk *d)
{
    for (;; d->n_batches++) {
        REQUIRE(d->n_batches < MOST_BATCHES, "too many batches");

        const int status = d->stream.get_next(&d->stream, &d->batches[d->n_batches]);

        if (status)
            return TAM_FAIL(&d->error, status, "%s", d->stream.get_last_error(&d->stream));
        if (!d->batches[d->n_batches].release)
            break;
    }
    d->stream.release(&d->stream);
    return 0;
}

int read_batches(const struct order *order, struct desk *d)
{
    TAM_TRY(stream_file(order, d));
    return gather_batches(d);
}

static int adopt_batches(struct desk *d, const struct ArrowSchema *schema)
{
    return tamis_source_from_batches(schema, d->batches, d->n_batches, &validated, &d->source,
                                     &d->error);
}

int open_in_memory(const struct order *order, struct desk *d)
{
    TAM_TRY(read_batches(order, d));
    return adopt_batches(d, d->schemas);
}

static int scan_file(const struct order *order, struct desk *d)
{
    TAM_TRY(open_file(order, d));
    return scan_source(order, d, NULL);
}

static int scan_memory(const struct order *order, struct desk *d)
{
    TAM_TRY(open_in_memory(order, d));
    return scan_source(order, d, NULL);
}

static int scan_stream(const struct order *order, struct desk *d)
{
    TAM_TRY(stream_file(order, d));
    TAM_TRY(tamis_source_from_stream(&d->stream, &validated, &d->source, &d->error));
    return scan_source(order, d, NULL);
}

/* The file must fit a pipe. */
static int scan_pipe(const struct order *order, struct desk *d)
{
    const int file = open(order->path, O_RDONLY);
    int ends[2];

    REQUIRE(!pipe(ends) && splice(file, NULL, ends[1], NULL, 1 << 16, 0) > 0, "no pipe");
    close(file);
    close(ends[1]);

    const int status = tamis_source_open_fd(ends[0], NULL, NULL, &d->source, &d->error);

    close(ends[0]);
    return status ? status : scan_source(order, d, NULL);
}

static int scan_tag(const struct order *order, struct desk *d)
{
    const tamis_open_options options = {sizeof options, .tag = "tagged"};

    TAM_TRY(tamis_source_open(order->path, &options, &d->source, &d->error));
    return scan_source(order, d, NULL);
}

/* Answers with the count, then with the plan and the schema in words. */
static int explain(const struct order *order, struct desk *d)
{
    int64_t count;

    TAM_TRY(open_file(order, d));
    TAM_TRY(plan_scan(order, d->source, NULL, &d->scan, &d->error));
    TAM_TRY(tamis_scan_count(d->scan, &count, &d->error));
    say(d, "%lld\n", (long long)count);
    TAM_TRY(tamis_scan_explain(d->scan, &d->text, &d->error));
    say(d, "%s", d->text);
    TAM_TRY(tamis_source_schema(d->source, &d->schemas[0], &d->error));
    TAM_TRY(tamis_schema_copy(&d->schemas[0], &d->schemas[1], &d->error));
    TAM_TRY(tamis_schema_widen(&d->schemas[0], &d->schemas[1], &d->schemas[2], &d->error));
    TAM_TRY(tamis_schema_check(&d->schemas[0], &d->schemas[2], &d->error));
    TAM_TRY(tamis_schema_describe(&d->schemas[2], (char **)&d->bytes, &d->error));
    say(d, "%s", (char *)d->bytes);
    return 0;
}

int filter_batches(struct desk *d)
{
    for (size_t i = 0; i < d->n_batches; i++) {
        struct ArrowArray *batch = &d->batches[i], out;

        TAM_TRY(i % 2 ? tamis_filter_consume(d->filter, batch, NULL, &out, &d->error)
                      : tamis_filter_apply(d->filter, batch, &out, &d->error));
        if (batch->release)
            batch->release(batch);
        *batch = out;
    }
    TAM_TRY(tamis_filter_schema(d->filter, &d->schemas[1], &d->error));
    TAM_TRY(adopt_batches(d, &d->schemas[1]));
    return scan_source(&(struct order){.threads = 1}, d, NULL);
}

/* By the part of the clause that can be pushed. */
static int filter_in_scope(const struct order *order, struct desk *d, tamis_pushdown_scope scope)
{
    const tamis_session session = session_of(order);
    const tamis_filter_options options = {sizeof options, .allocator = &lender,
                                          .session = &session};

    TAM_TRY(read_batches(order, d));
    TAM_TRY(tamis_pushdown_new_scoped(d->schemas, order->where, &options, scope, &d->pushdown,
                                      &d->error));
    TAM_TRY(tamis_filter_compile(d->schemas, tamis_pushdown_sql(d->pushdown, TAMIS_PART_PUSHED),
                                 &options, &d->filter, &d->error));
    return filter_batches(d);
}

static int filter_pushed(const struct order *order, struct desk *d)
{
    return filter_in_scope(order, d, TAMIS_PUSH_PORTABLE);
}

static int filter_all(const struct order *order, struct desk *d)
{
    return filter_in_scope(order, d, TAMIS_PUSH_ALL);
}

/* By `column IN (1, 2.0)`. */
static int filter_built(const struct order *order, struct desk *d)
{
    TAM_TRY(read_batches(order, d));
    TAM_TRY(tamis_builder_new(&d->builder, &d->error));

    tamis_expr *const operands[] = {tamis_expr_column(d->builder, &order->column, 1),
                                    tamis_expr_int(d->builder, 1),
                                    tamis_expr_double(d->builder, 2)};
    const tamis_expr *where = tamis_expr_op(d->builder, TAMIS_OP_IN, operands, TAM_COUNT(operands));

    TAM_TRY(tamis_filter_compile_expr(d->schemas, d->builder, where, NULL, &d->filter, &d->error));
    return filter_batches(d);
}

/* Prepares a predicate of each kind, and counts the rows that it selects of one small column. */
static int prepare_predicates(const struct order *order, struct desk *d)
{
    const int32_t values[] = {7, 1 << 20, 3, 1 << 29, 90000, 12, -5, 700, 4000, 8, 1 << 25, -9000};
    const int32_t offsets[] = {0, 3, 7};
    const tamis_string strings[] = {{"AIR", 3}, {"RA", 2}};
    const tamis_column numbers = {.type = TAMIS_NUMBER_INT32, .values = values};
    const tamis_column text = {TAMIS_LAYOUT_OFFSETS, TAMIS_NUMBER_INT32, offsets,
                               .data = "AIRRAIL"};
    tamis_selection out = {TAMIS_FORM_BYTES, (uint8_t[2]){0}, 0};
    tamis_predicate *made[4] = {0};
    tamis_kernels *k;
    int status = tamis_kernels_new(TAMIS_ISA_BEST, &k, &d->error);

    (void)order;
    if (!status &&
        !(status = tamis_predicate_range(k, numbers.type, values, values + 1, made, &d->error)) &&
        !(status = tamis_predicate_set(k, numbers.type, values, TAM_COUNT(values), made + 1,
                                       &d->error)) &&
        !(status = tamis_predicate_codes(k, numbers.type, (const uint8_t *)"\xa5", 8, made + 2,
                                         &d->error)))
        status = tamis_predicate_strings(k, TAMIS_MATCH_PREFIX, strings, 2, made + 3, &d->error);
    for (size_t i = 0; i < TAM_COUNT(made); i++) {
        if (!status && !(status = tamis_predicate_test(made[i], i < 3 ? &numbers : &text, 2, NULL,
                                                       &out, &d->error)))
            say(d, "%s", (const char *[]){"none\n", "one\n", "two\n"}[out.count]);
        tamis_predicate_free(made[i]);
    }
    tamis_kernels_free(k);
    return status;
}

/* The vectors become bytes, a matrix, and lists again. */
static int convert_vectors(const struct order *order, struct desk *d)
{
    const tamis_vector_options decoding = {sizeof decoding, .element = TAMIS_ELEMENT_FLOAT64,
                                           .column = order->column, .fill_nulls = true};
    const tamis_scan_options as_lists = {sizeof as_lists, .where = order->where,
                                         .vectors_as_lists = true, .threads = order->threads};
    struct ArrowSchema *stored = &d->schemas[1], *restored = &d->schemas[2];
    struct ArrowArrayStream converted;

    TAM_TRY(stream_file(order, d));
    TAM_TRY(tamis_vector_prepare_schema(d->schemas, TAMIS_VECTOR_PARQUET, stored, &d->error));
    TAM_TRY(tamis_vector_restore_schema(stored, restored, &d->error));
    TAM_TRY(tamis_vector_convert_stream(&d->stream, stored, NULL, &converted, &d->error));
    d->stream = converted;
    TAM_TRY(gather_batches(d));
    TAM_TRY(tamis_vector_convert(stored, d->batches, restored, NULL, d->batches, &d->error));
    TAM_TRY(
        tamis_vector_decode(restored, d->batches, d->n_batches, &decoding, &d->matrix, &d->error));
    TAM_TRY(adopt_batches(d, restored));
    TAM_TRY(tamis_scan_new(d->source, &as_lists, &d->scan, &d->error));
    return write_rows(d->scan, d);
}

static int run_json(const struct order *order, struct desk *d, const char *json)
{
    const tamis_run_options options = {sizeof options, .threads = order->threads,
                                       .allocator = &lender};

    TAM_TRY(tamis_descriptor_from_json(json, strlen(json), &d->parsed, &d->error));
    TAM_TRY(tamis_descriptor_scan(d->parsed, &options, &d->scan, &d->error));
    return write_rows(d->scan, d);
}

static int plan_and_run(const struct order *order, struct desk *d)
{
    const tamis_session session = session_of(order);
    const tamis_scan_options query = {sizeof query, .where = order->where, .session = &session};

    TAM_TRY(tamis_descriptor_plan(order->path, NULL, &query, &d->planned, &d->error));
    REQUIRE(!tamis_descriptor_warning(d->planned, 0), "a warning");
    TAM_TRY(tamis_descriptor_to_json(d->planned, &d->text, &d->error));
    return run_json(order, d, d->text);
}

/* WHERE is a descriptor, and the answer is the same as Tamis prints it. */
static int reprint(const struct order *order, struct desk *d)
{
    TAM_TRY(tamis_descriptor_from_json(order->where, strlen(order->where), &d->parsed, &d->error));
    TAM_TRY(tamis_descriptor_to_json(d->parsed, &d->text, &d->error));
    say(d, "%s", d->text);
    return 0;
}

/* Of the first fragment, and of the others. */
static int build_parts(const struct order *order, struct desk *d)
{
    size_t n_ids;

    TAM_TRY(tamis_source_fragment_ids(d->source, &d->ids, &n_ids, &d->error));
    for (size_t i = 0; i < 2; i++) {
        const tamis_zonemap_options options = {sizeof options, ZONE_ROWS, .threads = order->threads,
                                               .fragment_ids = d->ids + i,
                                               .n_fragment_ids = i ? n_ids - 1 : 1};

        TAM_TRY(tamis_zonemap_build(d->source, &order->column, 1, &options, d->zonemaps + i,
                                    &d->error));
    }
    return 0;
}

static int scan_with_zonemap(const struct order *order, struct desk *d)
{
    const tamis_zonemap *const *parts = (const tamis_zonemap *const *)d->zonemaps;
    size_t size;

    TAM_TRY(open_file(order, d));
    TAM_TRY(build_parts(order, d));
    TAM_TRY(tamis_zonemap_merge(parts, 2, &d->zonemaps[2], &d->error));
    TAM_TRY(tamis_zonemap_to_bytes(d->zonemaps[2], &d->bytes, &size, &d->error));
    TAM_TRY(tamis_zonemap_from_bytes(d->bytes, size, &d->zonemaps[3], &d->error));
    return scan_source(order, d, d->zonemaps[3]);
}

/* Answers with the zones of the batches, then with their chart and the verdict on the first. */
static int add_to_zonemap(const struct order *order, struct desk *d)
{
    const tamis_zonemap_options options = {sizeof options, .rows_per_zone = ZONE_ROWS};
    tamis_verdict verdict;

    TAM_TRY(read_batches(order, d));
    TAM_TRY(tamis_zonemap_new(d->schemas, &order->column, 1, &options, d->zonemaps, &d->error));
    for (size_t i = 0; i < d->n_batches; i++)
        TAM_TRY(tamis_zonemap_add(*d->zonemaps, 0, &d->batches[i], &d->error));
    TAM_TRY(tamis_zonemap_zones(*d->zonemaps, order->column, &d->stream, &d->error));
    TAM_TRY(write_stream(d));
    TAM_TRY(tamis_zonemap_chart(*d->zonemaps, order->column, 0, &d->text, &d->error));
    say(d, "%s", d->text);
    TAM_TRY(tamis_filter_compile(d->schemas, order->where, NULL, &d->filter, &d->error));
    TAM_TRY(tamis_zonemap_verdicts(*d->zonemaps, d->filter, 0, &verdict, 1, &d->error));
    say(d, "%s", (const char *[]){"none\n", "some\n", "all\n"}[verdict]);
    return 0;
}

static int write_as(const struct order *order, struct desk *d, tamis_output_format format)
{
    const tamis_write_options options = {sizeof options, format};

    TAM_TRY(open_file(order, d));
    TAM_TRY(plan_scan(order, d->source, NULL, &d->scan, &d->error));
    TAM_TRY(tamis_scan_stream(d->scan, &d->stream, &d->error));
    return tamis_write(&d->stream, WRITTEN, &options, &d->error);
}

static int write_file(const struct order *order, struct desk *d)
{
    return write_as(order, d, TAMIS_OUTPUT_IPC_FILE);
}

static int write_ipc_stream(const struct order *order, struct desk *d)
{
    return write_as(order, d, TAMIS_OUTPUT_IPC_STREAM);
}

static int write_nothing(const struct order *order, struct desk *d)
{
    return write_file(&(struct order){.path = order->path, .where = "FALSE"}, d);
}

static int scan_written(const struct order *order, struct desk *d)
{
    return scan_file(&(struct order){.path = WRITTEN, .threads = order->threads}, d);
}

/* Answers with a table for people. */
static int write_table(const struct order *order, struct desk *d)
{
    const tamis_write_options options = {sizeof options, TAMIS_OUTPUT_TABLE};

    TAM_TRY(stream_file(order, d));
    return tamis_write_fd(&d->stream, d->answer, NULL, &options, &d->error);
}

int build_store(const struct order *order, struct desk *d, tamis_store_layout layout,
                int64_t rows_per_zone)
{
    const tamis_zonemap_options options = {sizeof options, rows_per_zone,
                                           .threads = order->threads};

    if (!d->source)
        TAM_TRY(open_file(order, d));
    return tamis_store_build(d->source, "index", &order->column, 1, layout, &options, NULL,
                             &d->error);
}

static int store_coarsely(const struct order *order, struct desk *d)
{
    return build_store(order, d, TAMIS_STORE_SEGMENTS, 2 * (int64_t)ZONE_ROWS);
}

static int store_consolidated(const struct order *order, struct desk *d)
{
    return build_store(order, d, TAMIS_STORE_CONSOLIDATED, ZONE_ROWS);
}

static int store_segments(const struct order *order, struct desk *d)
{
    return build_store(order, d, TAMIS_STORE_SEGMENTS, ZONE_ROWS);
}

/* As a scheduler of the engine's would. */
static int store_parts(const struct order *order, struct desk *d)
{
    TAM_TRY(open_file(order, d));
    TAM_TRY(tamis_store_begin(d->source, "index", &d->change, &d->error));
    TAM_TRY(build_parts(order, d));
    return tamis_store_commit(d->change, (const tamis_zonemap *const *)d->zonemaps, 2, &d->error);
}

/* Answers with the stored zones. */
static int load_store(const struct order *order, struct desk *d)
{
    TAM_TRY(open_file(order, d));
    TAM_TRY(tamis_store_load(d->source, NULL, d->zonemaps, &d->error));
    TAM_TRY(tamis_zonemap_zones(*d->zonemaps, NULL, &d->stream, &d->error));
    return write_stream(d);
}

/* Answers with the list. */
static int list_store(const struct order *order, struct desk *d)
{
    TAM_TRY(open_file(order, d));
    TAM_TRY(tamis_store_list(d->source, &d->stream, &d->error));
    return write_stream(d);
}

static int drop_store(const struct order *order, struct desk *d)
{
    TAM_TRY(open_file(order, d));
    return tamis_store_drop(d->source, NULL, &d->error);
}

const struct job *find_job(const char *name)
{
    static const struct job jobs[] = {
        {"scan", .run = scan_file},
        {"scan-failing", .run = fail_each_call},
        {"scan-column", .run = scan_column},
        {"scan-full", .run = scan_full_batches},
        {"scan-range", .run = scan_range},
        {"take", .run = take},
        {"scan-memory", .run = scan_memory},
        {"scan-stream", .run = scan_stream},
        {"scan-pipe", .run = scan_pipe},
        {"scan-tag", .run = scan_tag},
        {"scan-snapshot", .run = scan_snapshot},
        {"scan-zonemap", .run = scan_with_zonemap},
        {"explain", .run = explain},
        {"filter", .run = filter_pushed},
        {"filter-all", .run = filter_all},
        {"filter-built", .run = filter_built},
        {"set", .run = scan_with_set},
        {"bloom", .run = scan_with_bloom},
        {"threshold", .run = scan_with_threshold},
        {"clone", .run = filter_with_clone},
        {"verdict", .run = judge_statistics},
        {"predicates", .run = prepare_predicates},
        {"vectors", .run = convert_vectors},
        {"descriptor", .run = plan_and_run},
        {"reprint", .run = reprint},
        {"zonemap-add", .run = add_to_zonemap},
        {"write-table", .run = write_table},
        {"write-file", write_file, write_nothing, scan_written},
        {"write-stream", write_ipc_stream, write_nothing, scan_written},
        {"store-consolidated", store_consolidated, store_coarsely, load_store},
        {"store-segments", store_segments, store_coarsely, load_store},
        {"store-reusing", store_segments, store_consolidated, load_store},
        {"store-parts", store_parts, store_coarsely, load_store},
        {"store-drop", drop_store, store_coarsely, list_store},
        {"store-load", .run = load_store},
        {"store-list", .run = list_store},
    };

    for (size_t i = 0; i < TAM_COUNT(jobs); i++)
        if (!strcmp(jobs[i].name, name))
            return &jobs[i];
    return NULL;
}
