/* The input is the text of a filter on the sample. Every way to its rows must give the same. */
#include <stdlib.h>

#include "base/bits.h"
#include "tests/fuzz/fuzz.h"

enum { ROWS_PER_ZONE = 5, ZONES = SAMPLE_ROWS / ROWS_PER_ZONE };

struct mask {
    uint8_t bytes[(SAMPLE_ROWS + 7) / 8];
};

/* Of each column that has an order. */
static const tamis_zonemap *the_zonemap(void)
{
    static tamis_zonemap *zonemap;
    const tamis_zonemap_options options = {sizeof options, .rows_per_zone = ROWS_PER_ZONE};
    const struct sample *sample = the_sample();
    const char *columns[128];
    size_t n = 0;

    if (zonemap)
        return zonemap;
    REQUIRE(sample->schema.n_children <= (int64_t)TAM_COUNT(columns));
    for (int64_t i = 0; i < sample->schema.n_children; i++) {
        columns[n] = sample->schema.children[i]->name;
        n += !tamis_zonemap_new(&sample->schema, &columns[n], 1, &options, &zonemap, NULL);
        tamis_zonemap_free(zonemap);
    }
    REQUIRE(!tamis_zonemap_new(&sample->schema, columns, n, &options, &zonemap, &failure));
    REQUIRE(!tamis_zonemap_add(zonemap, 0, &sample->batch, &failure));
    return zonemap;
}

static void release_schema(struct ArrowSchema *schema)
{
    schema->release = NULL;
}

static void release_array(struct ArrowArray *array)
{
    array->release = NULL;
}

/* Gives three parameters a set, a Bloom filter and a threshold, each of int32. */
static void make_join_values(tamis_builder *b, tamis_parameter out[3])
{
    static const int32_t keys[] = {-1, 0, 7, INT32_MAX};
    const struct ArrowSchema type = {.format = "i", .release = release_schema};
    const struct ArrowArray array = {.length = TAM_COUNT(keys),
                                     .n_buffers = 2,
                                     .buffers = (const void *[]){NULL, keys},
                                     .release = release_array};
    tamis_threshold *threshold;
    tamis_bloom *bloom;
    tamis_set *set;

    REQUIRE(!tamis_set_new(&type, &array, &set, &failure));
    REQUIRE(!tamis_bloom_new(&type, NULL, 32, &bloom, &failure));
    REQUIRE(!tamis_bloom_add(bloom, &array, &failure));
    REQUIRE(!tamis_threshold_new(&type, &threshold, &failure));
    REQUIRE(!tamis_threshold_tighten(threshold, TAMIS_OP_LT, &keys[2], sizeof *keys, &failure));
    out[0].value = tamis_expr_set(b, set);
    out[1].value = tamis_expr_bloom(b, bloom);
    out[2].value = tamis_expr_threshold(b, threshold);
    tamis_set_free(set);
    tamis_bloom_free(bloom);
    tamis_threshold_free(threshold);
}

/* The time is fixed, so that each way sees the same now(). */
static tamis_session session_for(struct tam_bytes input)
{
    static const char *const zones[] = {NULL, "Europe/Paris", "-03:30"};
    static tamis_parameter parameters[] = {{.name = "1"},        {.name = "2"},   {.name = "word"},
                                           {.name = "some"},     {.name = "set"}, {.name = "bloom"},
                                           {.name = "threshold"}};
    static tamis_builder *b;

    if (!b) {
        REQUIRE(!tamis_builder_new(&b, &failure));

        tamis_expr *const values[] = {tamis_expr_int(b, 7), tamis_expr_null(b)};

        parameters[0].value = values[0];
        parameters[1].value = tamis_expr_double(b, 0.5);
        parameters[2].value = tamis_expr_string(b, "a%", 2);
        parameters[3].value = tamis_expr_call(b, "list", values, TAM_COUNT(values));
        make_join_values(b, &parameters[4]);
    }
    return (tamis_session){sizeof(tamis_session),
                           zones[input.size % TAM_COUNT(zones)],
                           INT64_C(1729990800000000),
                           tamis_standard_catalog(),
                           parameters,
                           TAM_COUNT(parameters)};
}

static bool evaluate(const char *where, const tamis_filter_options *options, struct mask *out)
{
    const struct sample *sample = the_sample();
    tamis_verdict verdicts[ZONES];
    tamis_filter *filter;

    if (!accepted(tamis_filter_compile(&sample->schema, where, options, &filter, &failure)))
        return false;
    REQUIRE(!tamis_filter_mask(filter, &sample->batch, out->bytes, &failure));
    REQUIRE(!tamis_zonemap_verdicts(the_zonemap(), filter, 0, verdicts, ZONES, &failure));
    for (size_t row = 0; row < SAMPLE_ROWS; row++)
        REQUIRE(verdicts[row / ROWS_PER_ZONE] !=
                (tam_bit(out->bytes, row) ? TAMIS_VERDICT_NONE : TAMIS_VERDICT_ALL));
    tamis_filter_free(filter);
    return true;
}

/* A predicate is true, false or null. Putting it in parentheses may take it past a limit. */
static void check_logic(const char *where, const tamis_filter_options *options, struct mask is_true)
{
    struct tam_text negated = {0}, unknown = {0};
    struct mask is_false, is_null;

    tam_text_printf(&negated, "NOT (%s\n)", where);
    tam_text_printf(&unknown, "(%s\n) IS NULL", where);
    if (evaluate(negated.data, options, &is_false) && evaluate(unknown.data, options, &is_null)) {
        for (size_t row = 0; row < SAMPLE_ROWS; row++) {
            const int truths = tam_bit(is_true.bytes, row) + tam_bit(is_false.bytes, row) +
                               tam_bit(is_null.bytes, row);

            REQUIRE(truths == 1);
        }
    }
    tam_text_free(&negated);
    tam_text_free(&unknown);
}

/* `whole` is NULL unless the clause compiles. */
static bool check_pushdown(const char *where, const tamis_filter_options *options,
                           tamis_pushdown_scope scope, const struct mask *whole)
{
    tamis_pushdown *split;
    struct mask mask;

    if (!accepted(tamis_pushdown_new_scoped(&the_sample()->schema, where, options, scope, &split,
                                            &failure))) {
        REQUIRE(!whole);
        return false;
    }

    const char *pushed = tamis_pushdown_sql(split, TAMIS_PART_PUSHED);

    REQUIRE(!pushed || evaluate(pushed, options, &mask));
    if (whole && !tamis_pushdown_sql(split, TAMIS_PART_RESIDUAL))
        REQUIRE(pushed && !memcmp(&mask, whole, sizeof mask));
    tamis_pushdown_free(split);
    return true;
}

bool fuzz_filter(struct tam_bytes input)
{
    char *where = copy_text(input);
    const tamis_session session = session_for(input);
    const tamis_filter_options best = {
        sizeof best, .float_order = input.size % 2 ? TAMIS_FLOAT_IEEE : TAMIS_FLOAT_SQL,
        .session = &session};
    const tamis_filter_options scalar = {sizeof scalar, TAMIS_ISA_SCALAR, best.float_order,
                                         .session = &session};
    struct mask mask, again;
    const bool compiles = evaluate(where, &best, &mask);

    if (compiles) {
        struct rows rows = {.is_whole = true};

        REQUIRE(evaluate(where, &scalar, &again) && !memcmp(&mask, &again, sizeof mask));
        check_logic(where, &best, mask);
        for (size_t row = 0; row < SAMPLE_ROWS; row++)
            rows.count += tam_bit(mask.bytes, row);
        count_rows(the_sample()->source,
                   (tamis_scan_options){
                       .where = where, .float_order = best.float_order, .session = &session},
                   rows);
    }

    const bool splits = check_pushdown(where, &best, TAMIS_PUSH_PORTABLE, compiles ? &mask : NULL);

    check_pushdown(where, &best, TAMIS_PUSH_ALL, compiles ? &mask : NULL);
    free(where);
    return splits;
}
