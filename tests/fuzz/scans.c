/* Scans that lead a source of any schema down each of its ways to read. */
#include "tests/fuzz/fuzz.h"

enum { MOST_ROWS = 5000, MOST_POLLS = 64 };

/* A small file may validly hold 2^48 rows, of which none passes. */
static bool has_had_enough(void *polls)
{
    return ++*(int *)polls > MOST_POLLS;
}

static bool plan_scan(tamis_source *source, tamis_scan_options options, tamis_scan **out)
{
    static int polls;

    polls = 0;
    options.size = sizeof options;
    options.threads = 1;
    options.has_limit = true;
    options.limit = options.limit ? options.limit : MOST_ROWS;
    options.interrupted = has_had_enough;
    options.context = &polls;
    return accepted(tamis_scan_new(source, &options, out, &failure));
}

bool start_scan(tamis_source *source, tamis_scan_options options, struct ArrowArrayStream *out)
{
    tamis_scan *scan;
    const bool is_started =
        plan_scan(source, options, &scan) && accepted(tamis_scan_stream(scan, out, &failure));

    tamis_scan_free(scan);
    return is_started;
}

struct rows scan_rows(tamis_source *source, tamis_scan_options options)
{
    struct ArrowArrayStream stream;

    return start_scan(source, options, &stream) ? read_rows(&stream) : (struct rows){0};
}

void count_rows(tamis_source *source, tamis_scan_options options, struct rows expected)
{
    tamis_scan *scan;
    int64_t count;
    char *text;

    if (!plan_scan(source, options, &scan))
        return;
    if (accepted(tamis_scan_count(scan, &count, &failure)) && expected.is_whole)
        REQUIRE(count == expected.count);
    if (accepted(tamis_scan_explain(scan, &text, &failure)))
        tamis_free(text);
    tamis_scan_free(scan);
}

const char *test_for(enum tam_type type)
{
    switch (type) {
    case TAM_TYPE_BOOL:
        return "IS TRUE";
    case TAM_TYPE_INT:
    case TAM_TYPE_UINT:
    case TAM_TYPE_FLOAT:
    case TAM_TYPE_DECIMAL:
        return "> 7";
    case TAM_TYPE_DATE:
    case TAM_TYPE_TIMESTAMP:
        return "> '1970-01-02'";
    case TAM_TYPE_STRING:
    case TAM_TYPE_BINARY:
        return "> '5'";
    default:
        return "IS NOT NULL";
    }
}

/* Appends the path to the last field that only structs lead to, and returns that. */
static const struct tam_field *print_last_leaf(struct tam_text *text, const struct tam_field *field)
{
    while (field->layout == TAM_LAYOUT_STRUCT && field->n_children) {
        field = &field->children[field->n_children - 1];
        tam_text_printf(text, "%s`%s`", text->size ? "." : "", field->name);
    }
    return field;
}

/* Seeds have the column under test last, after a boolean `keep` that few rows pass. */
static void scan_some(tamis_source *source, const struct tam_field *root, bool is_steady)
{
    struct tam_text path = {0}, test = {0}, both = {0};
    const struct tam_field *leaf = print_last_leaf(&path, root);
    const char *column = tam_text_string(&path);

    tam_text_printf(&test, "%s %s", column, test_for(tam_field_values(leaf)->type));
    tam_text_printf(&both, "keep AND %s", tam_text_string(&test));

    const struct rows passed = scan_rows(source, (tamis_scan_options){.where = test.data});

    count_rows(source, (tamis_scan_options){.where = test.data},
               is_steady ? passed : (struct rows){0});
    scan_rows(source, (tamis_scan_options){.where = "keep", .vectors_as_lists = true});
    scan_rows(source, (tamis_scan_options){.where = both.data, .columns = &column, .n_columns = 1});
    if (is_steady && passed.is_whole) {
        const struct rows again = scan_rows(
            source,
            (tamis_scan_options){.where = test.data, .isa = TAMIS_ISA_SCALAR, .batch_size = 7});

        REQUIRE(!again.is_whole || again.hash == passed.hash);
    }
    tam_text_free(&path);
    tam_text_free(&test);
    tam_text_free(&both);
}

struct rows scan_every_way(tamis_source *source, bool is_steady)
{
    const struct rows all = scan_rows(source, (tamis_scan_options){0});
    const tamis_error first_failure = failure;
    struct tam_arena arena = {0};
    struct ArrowSchema schema;
    struct tam_field *root;
    char *text;

    REQUIRE(!tamis_source_schema(source, &schema, &failure));
    REQUIRE(!tam_schema_import(&arena, &schema, &root, &failure));
    REQUIRE(!tamis_schema_describe(&schema, &text, &failure));
    tamis_free(text);
    scan_rows(source,
              (tamis_scan_options){.offset = all.count / 2 + 1, .limit = 9, .batch_size = 5});
    scan_some(source, root, is_steady);
    schema.release(&schema);
    tam_arena_free(&arena);
    failure = first_failure;
    return all;
}
