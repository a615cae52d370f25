/* The jobs of <tamis/join.h>, and those of an engine's planner. */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "tests/life/jobs.h"

enum { MOST_BLOOM_BYTES = 16384 };

static int pull(struct desk *d, struct ArrowArray *out)
{
    const int status = d->stream.get_next(&d->stream, out);

    return status ? TAM_FAIL(&d->error, status, "%s", d->stream.get_last_error(&d->stream)) : 0;
}

/* Sets the last schema and the first batch, and makes a builder. */
static int read_keys(struct desk *d, struct ArrowSchema **type, struct ArrowArray **keys)
{
    const tamis_scan_options options = {sizeof options, .threads = 1};
    struct ArrowSchema *schema = &d->schemas[MOST_OF_A_KIND - 1];

    TAM_TRY(tamis_source_open("keys", NULL, &d->file, &d->error));
    TAM_TRY(tamis_scan_new(d->file, &options, &d->reading, &d->error));
    TAM_TRY(tamis_scan_schema(d->reading, schema, &d->error));
    TAM_TRY(tamis_scan_stream(d->reading, &d->stream, &d->error));
    TAM_TRY(pull(d, &d->batches[d->n_batches++]));
    d->stream.release(&d->stream);
    *type = schema->children[0];
    *keys = d->batches->children[0];
    return tamis_builder_new(&d->builder, &d->error);
}

static int name_keys(struct desk *d, const tamis_expr *keys, tamis_parameter *out)
{
    *out = (tamis_parameter){"keys", keys};
    return keys ? 0 : TAM_FAIL(&d->error, tamis_builder_recover(d->builder), "out of memory");
}

/* Leaves only the builder on the desk, which must keep the set alive. */
static int build_set(struct desk *d, tamis_parameter *out)
{
    struct ArrowSchema *type;
    struct ArrowArray *keys;

    TAM_TRY(read_keys(d, &type, &keys));
    TAM_TRY(tamis_set_new(type, keys, &d->set, &d->error));
    TAM_TRY(name_keys(d, tamis_expr_set(d->builder, d->set), out));

    tamis_builder *builder = d->builder;

    d->builder = NULL;
    clear_desk(d);
    d->builder = builder;
    return 0;
}

/* Frees the builder, so that the scan must keep the keys alive. */
static int plan_with(struct order order, struct desk *d, const tamis_parameter *keys)
{
    order.parameters = keys;
    order.n_parameters = 1;
    TAM_TRY(open_file(&order, d));
    TAM_TRY(plan_scan(&order, d->source, NULL, &d->scan, &d->error));
    tamis_builder_free(d->builder);
    d->builder = NULL;
    return 0;
}

int scan_with_set(const struct order *order, struct desk *d)
{
    tamis_parameter keys;

    TAM_TRY(build_set(d, &keys));
    TAM_TRY(plan_with(*order, d, &keys));
    return write_rows(d->scan, d);
}

/* Scans by the Bloom filter in the file "bits". The answer starts with the bytes, in hexadecimal,
 * of one as large that has the keys. */
int scan_with_bloom(const struct order *order, struct desk *d)
{
    uint8_t bits[MOST_BLOOM_BYTES];
    const int file = open("bits", O_RDONLY);
    const ssize_t size = read(file, bits, sizeof bits);
    struct ArrowSchema *type;
    struct ArrowArray *keys;
    tamis_parameter loaded;

    REQUIRE(size > 0 && !close(file), "no bits");
    TAM_TRY(read_keys(d, &type, &keys));
    TAM_TRY(tamis_bloom_new(type, NULL, (size_t)size, &d->blooms[0], &d->error));
    TAM_TRY(tamis_bloom_add(d->blooms[0], keys, &d->error));
    for (ssize_t i = 0; i < size; i++)
        say(d, "%02x", ((const uint8_t *)tamis_bloom_bits(d->blooms[0]))[i]);
    say(d, "\n");
    TAM_TRY(tamis_bloom_new(type, bits, (size_t)size, &d->blooms[1], &d->error));
    TAM_TRY(name_keys(d, tamis_expr_bloom(d->builder, d->blooms[1]), &loaded));
    TAM_TRY(plan_with(*order, d, &loaded));
    return write_rows(d->scan, d);
}

static int tighten(struct desk *d, const struct ArrowSchema *type, const struct ArrowArray *keys)
{
    const bool is_string = !strcmp(type->format, "u");
    const size_t size =
        is_string ? (size_t)((const int32_t *)keys->buffers[1])[1] : sizeof(int64_t);

    return tamis_threshold_tighten(d->threshold, TAMIS_OP_LT, keys->buffers[1 + is_string], size,
                                   &d->error);
}

/* After the first batch, keeps only what is below the first key, an int64 or a string. Answers with
 * the rows of that batch, those of the later ones, and those skipped. */
int scan_with_threshold(const struct order *order, struct desk *d)
{
    tamis_scan_stats stats = {.size = sizeof stats};
    struct ArrowSchema *type;
    struct ArrowArray *keys, batch;
    tamis_parameter threshold;
    int64_t rows[2] = {0};

    TAM_TRY(read_keys(d, &type, &keys));
    TAM_TRY(tamis_threshold_new(type, &d->threshold, &d->error));
    TAM_TRY(name_keys(d, tamis_expr_threshold(d->builder, d->threshold), &threshold));
    TAM_TRY(plan_with(*order, d, &threshold));
    TAM_TRY(tamis_scan_stream(d->scan, &d->stream, &d->error));
    for (bool is_later = false;; is_later = true) {
        TAM_TRY(pull(d, &batch));
        if (!batch.release)
            break;
        rows[is_later] += batch.length;
        batch.release(&batch);
        TAM_TRY(tighten(d, type, keys));
    }
    TAM_TRY(tamis_scan_get_stats(d->scan, &stats, &d->error));
    say(d, "%lld %lld %lld\n", (long long)rows[0], (long long)rows[1],
        (long long)stats.rows_skipped);
    return 0;
}

static int compile_with_set(struct order order, struct desk *d)
{
    tamis_parameter keys;

    order.parameters = &keys;
    order.n_parameters = 1;

    const tamis_session session = session_of(&order);
    const tamis_filter_options options = {sizeof options, .allocator = &lender,
                                          .session = &session};

    TAM_TRY(build_set(d, &keys));
    TAM_TRY(read_batches(&order, d));
    return tamis_filter_compile(d->schemas, order.where, &options, &d->filter, &d->error);
}

/* By a clone of a clone, which outlives both. */
int filter_with_clone(const struct order *order, struct desk *d)
{
    TAM_TRY(compile_with_set(*order, d));
    for (int i = 0; i < 2; i++) {
        tamis_filter *clone;

        TAM_TRY(tamis_filter_clone(d->filter, &clone, &d->error));
        tamis_filter_free(d->filter);
        d->filter = clone;
    }
    return filter_batches(d);
}

/* Answers with the verdict on rows whose COLUMN is from 10 to 20, and whether `COLUMN = 1` is
 * pushed. */
int judge_statistics(const struct order *order, struct desk *d)
{
    const tamis_statistics statistics = {order->column, 0, &(int64_t){10}, .max = &(int64_t){20}};
    tamis_verdict verdict;
    bool is_pushed;

    TAM_TRY(compile_with_set(*order, d));
    TAM_TRY(tamis_filter_verdict(d->filter, 100, &statistics, 1, &verdict, &d->error));

    tamis_expr *conjunct =
        tamis_expr_binary(d->builder, TAMIS_OP_EQ, tamis_expr_column(d->builder, &order->column, 1),
                          tamis_expr_int(d->builder, 1));

    if (!conjunct)
        return tam_out_of_memory(&d->error);
    TAM_TRY(tamis_pushdown_conjuncts(d->schemas, d->builder, &conjunct, 1, NULL,
                                     TAMIS_PUSH_PORTABLE, &is_pushed, &d->error));
    say(d, "%s %s\n", (const char *[]){"none", "some", "all"}[verdict],
        is_pushed ? "pushed" : "kept");
    return 0;
}
