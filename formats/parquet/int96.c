#include "formats/parquet/int96.h"

#include "arrow/metadata.h"

/* A clock that has nanoseconds shows them in nearly every value, while a far date may be the one
 * value in a table. So microseconds are the default, and a sample is enough to overrule it. Its
 * values are shared among the file's INT96 columns. */
enum { SAMPLE_VALUES = 1 << 18, ROWS_AT_A_TIME = 1024 };

struct chooser {
    const struct tam_parquet_context *context;
    struct tam_file *file;
    struct tam_parquet_footer *footer;
    size_t sample_values; /* of each column */
    tamis_error *error;
};

struct sampling {
    struct tam_parquet_pass pass; /* first, for count_values() */
    size_t n_values;
};

static int count_values(struct tam_parquet_pass *pass, const struct tam_parquet_part *part)
{
    const uint32_t *starts = part->page->row_starts;
    const struct tam_span rows = part->rows;

    ((struct sampling *)pass)->n_values +=
        starts ? starts[rows.start + rows.length] - starts[rows.start] : rows.length;
    return 0;
}

static int sample_group(const struct chooser *c, const struct tam_parquet_leaf *leaf,
                        const struct tam_parquet_row_group *rows, size_t *n_values)
{
    struct tam_parquet_group *group;

    TAM_TRY(tam_parquet_group_new(c->context, c->file, c->footer, rows, &group, c->error));

    struct tam_decoder decoder = tam_parquet_decoder(group, c->error);
    struct sampling s = {{.decoder = &decoder, .visit = count_values}, *n_values};
    int status = tam_decoder_begin(&decoder);

    while (!status && s.n_values <= c->sample_values && s.pass.end < (uint64_t)rows->rows) {
        s.pass.start = s.pass.end;
        s.pass.end = TAM_MIN(s.pass.start + ROWS_AT_A_TIME, (uint64_t)rows->rows);
        status = tam_parquet_group_walk(group, leaf, &s.pass);
    }
    *n_values = s.n_values;
    tam_decoder_end(&decoder);
    tam_parquet_group_free(group);
    return status;
}

/* Sets *fits to whether the first values can be read in the leaf's present unit. */
static int sample(const struct chooser *c, const struct tam_parquet_leaf *leaf, bool *fits)
{
    size_t n_values = 0;
    int status = 0;

    for (size_t i = 0; !status && i < c->footer->n_groups && n_values <= c->sample_values; i++)
        status = sample_group(c, leaf, &c->footer->groups[i], &n_values);
    *fits = status != ENOTSUP;
    /* A fault of the column counts only if a scan comes to read it. */
    return status == ENOTSUP || status == EINVAL || status == EOVERFLOW ? 0 : status;
}

static void set_type(struct tam_field *field, tamis_time_unit unit, bool is_utc)
{
    static const char *const formats[2][2] = {{"tsu:", "tsu:UTC"}, {"tsn:", "tsn:UTC"}};

    field->unit = unit;
    field->format = formats[unit == TAMIS_UNIT_NANOSECONDS][is_utc];
    field->zone = is_utc ? "UTC" : "";
}

static int choose_leaf(const struct chooser *c, struct tam_field *stored)
{
    const struct tam_parquet_schema *schema = &c->footer->schema;
    const struct tam_parquet_leaf *leaf = &schema->leaves[schema->first_leaf[stored->id]];
    bool fits;

    /* Spark has nothing finer than microseconds. */
    if (leaf->has_hinted_unit ||
        tam_metadata_get(&schema->presented, "org.apache.spark.version").data)
        return 0;
    TAM_TRY(sample(c, leaf, &fits));
    if (!fits)
        stored->unit = TAMIS_UNIT_NANOSECONDS;
    return 0;
}

static size_t count_int96(const struct tam_parquet_schema *schema, const struct tam_field *field)
{
    size_t count = 0;

    for (size_t i = 0; i < field->n_children; i++)
        count += count_int96(schema, &field->children[i]);
    if (field->n_children || !field->id)
        return count;
    return schema->leaves[schema->first_leaf[field->id]].physical == PARQUET_INT96;
}

/* For a field that is or has an INT96 leaf. */
static int choose(const struct chooser *c, struct tam_field *stored, struct tam_field *presented)
{
    for (size_t i = 0; i < stored->n_children; i++)
        if (count_int96(&c->footer->schema, &stored->children[i]))
            TAM_TRY(choose(c, &stored->children[i], &presented->children[i]));
    if (stored->type == TAM_TYPE_TIMESTAMP) {
        TAM_TRY(choose_leaf(c, stored));
        set_type(stored, stored->unit, c->context->spark_times);
        set_type(presented, stored->unit, c->context->spark_times);
    }
    return 0;
}

int tam_parquet_choose_units(const struct tam_parquet_context *context, struct tam_file *file,
                             struct tam_parquet_footer *footer, tamis_error *error)
{
    struct tam_parquet_schema *schema = &footer->schema;
    const size_t count = count_int96(schema, &schema->stored);

    if (!count)
        return 0;
    return choose(&(struct chooser){context, file, footer, SAMPLE_VALUES / count, error},
                  &schema->stored, &schema->presented);
}
