#include "filter/plan/computed.h"

#include "filter/plan/method.h"
#include "filter/plan/method_strings.h"
#include "filter/term/invert.h"
#include "filter/term/stored.h"
#include "filter/value/key.h"

#define COMPUTED_ID SIZE_MAX

struct tam_computed_column {
    struct tam_field field;
    const struct tam_field *step;
    const struct tam_term *term;
};

const struct tam_term *tam_term_behind(const struct tam_column *column)
{
    return column->depth && column->steps[0]->id == COMPUTED_ID
               ? ((const struct tam_computed_column *)column->steps[0])->term
               : NULL;
}

static struct tam_field type_of(const struct tam_term *term)
{
    static const struct {
        enum tam_type type;
        size_t width;
    } types[] = {
        [TAM_TERM_BOOL] = {TAM_TYPE_BOOL, 1},        [TAM_TERM_INTEGER] = {TAM_TYPE_DECIMAL, 32},
        [TAM_TERM_DECIMAL] = {TAM_TYPE_DECIMAL, 32}, [TAM_TERM_DATE] = {TAM_TYPE_DATE, 32},
        [TAM_TERM_WALL] = {TAM_TYPE_TIMESTAMP, 32},  [TAM_TERM_INSTANT] = {TAM_TYPE_TIMESTAMP, 32},
        [TAM_TERM_TIME] = {TAM_TYPE_TIME, 32},       [TAM_TERM_DURATION] = {TAM_TYPE_DURATION, 32},
        [TAM_TERM_FLOAT32] = {TAM_TYPE_FLOAT, 4},    [TAM_TERM_FLOAT64] = {TAM_TYPE_FLOAT, 8},
        [TAM_TERM_STRING] = {TAM_TYPE_STRING, 8},    [TAM_TERM_BINARY] = {TAM_TYPE_BINARY, 8},
    };

    if (term->type == TAM_TERM_STORED)
        return *term->field;
    /* The stored type tells whether a string may spell a UUID. */
    if (term->type == TAM_TERM_BINARY && term->n_arguments == 1 &&
        term->arguments[0]->type == TAM_TERM_STORED)
        return *term->arguments[0]->field;

    const bool is_number = tam_term_is_number(term);

    return (struct tam_field){.format = "",
                              .type = types[term->type].type,
                              .width = types[term->type].width,
                              .layout =
                                  tam_term_is_bytes(term) ? TAM_LAYOUT_BYTES : TAM_LAYOUT_FIXED,
                              .scale = is_number ? term->scale : 0,
                              .unit = (tamis_time_unit)(is_number ? 0 : term->scale / 3),
                              .zone = term->type == TAM_TERM_INSTANT ? "UTC" : ""};
}

static struct tam_computed_column *new_column(struct tam_maker *m, const struct tam_term *term,
                                              struct tam_field type)
{
    struct tam_computed_column *column =
        tam_maker_copy(m, &(struct tam_computed_column){type, .term = term}, sizeof *column);

    if (column) {
        column->field.name = "";
        column->field.id = COMPUTED_ID;
        column->step = &column->field;
    }
    return column;
}

static struct tam_column path_of(struct tam_computed_column *column)
{
    return column ? (struct tam_column){&column->step, 1} : (struct tam_column){0};
}

struct tam_column tam_computed_column(struct tam_terms *terms, const struct tam_term *term)
{
    for (size_t i = 0; i < TAM_COUNT(terms->recent); i++)
        if (terms->recent[i] && terms->recent[i]->term == term)
            return path_of(terms->recent[i]);
    return path_of(terms->recent[terms->n_columns++ % TAM_COUNT(terms->recent)] =
                       new_column(&terms->maker, term, type_of(term)));
}

static struct tam_wide_range range_of(const struct tam_field *type,
                                      const struct tam_interval *interval)
{
    const struct tam_range range = tam_interval_range(type, interval);
    const size_t width = tam_value_width(type);
    struct tam_wide_range out = TAM_ALL_INTEGERS;

    if (interval->start.size)
        out.start = tam_wide_load(&range.lo, width, true);
    if (interval->end.data)
        out.end = tam_wide_add(tam_wide_load(&range.hi, width, true), tam_wide_of(1));
    return out;
}

static struct tam_preimage ranges_of(struct tam_maker *m, const struct tam_node *leaf)
{
    struct tam_preimage passing = {m, .nulls_pass = leaf->nulls_pass};

    for (size_t i = 0; i < leaf->set.count; i++)
        tam_preimage_add(&passing,
                         range_of(tam_column_field(&leaf->column), &leaf->set.intervals[i]));
    return passing;
}

/* Makes a leaf the test for some integers of a column. */
static void set_ranges(struct tam_node *leaf, struct tam_column column,
                       const struct tam_preimage *passing)
{
    struct tam_maker *m = passing->maker;

    if (m->status || !column.depth)
        return;

    const struct tam_field *type = tam_column_values(&column);
    const size_t width = tam_value_width(type);
    struct tam_interval *intervals = tam_arena_alloc(m->arena, passing->count, sizeof *intervals);
    uint8_t *room = tam_arena_alloc(m->arena, passing->count, 2 * width);

    if (!intervals || !room) {
        tam_maker_check(m, tam_out_of_memory(m->error));
        return;
    }
    for (size_t i = 0; i < passing->count; i++, room += 2 * width)
        intervals[i] =
            (struct tam_interval){tam_bound_at(type, passing->ranges[i].start, room),
                                  tam_bound_at(type, passing->ranges[i].end, room + width)};
    *leaf = (struct tam_node){TAM_NODE_SET, passing->nulls_pass, column,
                              .set = tam_set_unite(intervals, passing->count)};
}

int tam_invert_leaf(struct tam_terms *terms, struct tam_node *leaf)
{
    const struct tam_term *term =
        leaf->kind == TAM_NODE_SET ? tam_term_behind(&leaf->column) : NULL;

    if (!term || !tam_term_is_exact(term) || leaf->set.count > TAM_MOST_INVERTED)
        return 0;

    struct tam_preimage passing = ranges_of(&terms->maker, leaf);

    term = tam_invert(term, &passing);
    set_ranges(leaf,
               tam_column_of_term(term) ? *tam_column_of_term(term)
                                        : tam_computed_column(terms, term),
               &passing);
    tam_fold_set(leaf);
    return terms->maker.status;
}

static void narrow_set(struct tam_maker *m, struct tam_computed *computed)
{
    const struct tam_preimage passing = ranges_of(m, &computed->test);
    struct tam_field type = *tam_column_field(&computed->test.column);

    type.width = sizeof(int64_t);
    if (type.type == TAM_TYPE_BOOL || type.type == TAM_TYPE_DATE)
        type.type = TAM_TYPE_INT;
    computed->wide_set = computed->test.set;
    set_ranges(&computed->test, path_of(new_column(m, computed->terms[0], type)), &passing);
}

const struct tam_computed *tam_computed_new(struct tam_terms *terms, const struct tam_node *leaf)
{
    struct tam_maker *m = &terms->maker;
    const struct tam_term *term = tam_term_behind(&leaf->column);
    const struct tamis_kernels *kernels = tam_maker_kernels(m);
    struct tam_computed *computed = tam_maker_copy(
        m, &(struct tam_computed){*leaf, .terms = {term, tam_term_behind(&leaf->other)}},
        sizeof *computed);

    if (!computed || leaf->kind != TAM_NODE_SET || term->type == TAM_TERM_STORED)
        return computed;

    struct tam_node *test = &computed->test;

    if (tam_term_is_exact(term))
        narrow_set(m, computed);
    if (m->status)
        return NULL;

    const int status =
        tam_term_is_bytes(term)
            ? tam_string_method_choose(m->arena, test->set, &test->string_method, &test->cost,
                                       m->error)
            : tam_method_choose(m->arena, &kernels->costs, tam_column_field(&test->column),
                                test->set, &test->method, m->error);

    return tam_maker_check(m, status) ? computed : NULL;
}
