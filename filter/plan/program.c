/* Compiles a filter: parses and binds it, then chooses each node's method, estimates its cost, and
 * sorts the children of each AND and OR. */
#include "filter/plan/program.h"

#include <stdlib.h>

#include "arrow/project.h"
#include "filter/plan/bind.h"
#include "filter/plan/computed.h"
#include "filter/plan/method.h"
#include "filter/plan/method_strings.h"
#include "filter/plan/pair.h"
#include "filter/syntax/parse.h"
#include "filter/term/stored.h"
#include "filter/value/key.h"

/* A leaf takes a mask for its nulls at each level of encoding, one for the values of runs, and a
 * few to test values with. */
enum { MASKS_PER_ENCODING = 2, MASKS_PER_LEAF = 4 };

struct preparer {
    struct tam_arena *arena;
    const struct tam_member_costs *costs;
    struct tam_program *program;
    struct tam_terms *terms;
    tamis_error *error;
};

static size_t count_encodings(const struct tam_column *column)
{
    size_t n = 0;

    for (size_t i = 0; i < column->depth; i++)
        for (const struct tam_field *f = column->steps[i]; f != tam_field_values(f); n++)
            f = f->dictionary ? f->dictionary : &f->children[1];
    return n;
}

/* The classic guesses: a tenth for an equality, more for a range. Evaluators soon know better. */
static float guess_pass_rate(const struct tam_node *node)
{
    const struct tam_field *type = tam_column_values(&node->column);
    const struct tam_set set = node->set;

    if (!set.count || tam_set_is_full(set))
        return set.count ? 0.9f : 0.1f;
    if (!set.intervals[0].start.size && !set.intervals[set.count - 1].end.data)
        return 0.8f;

    const bool is_point = tam_interval_is_point(type, set.intervals);
    const bool is_open = !set.intervals[0].start.size || !set.intervals[0].end.data;

    return TAM_MIN((is_point ? 0.1f : is_open ? 0.4f : 0.25f) * (float)set.count, 0.6f);
}

static void note_use(struct tam_program *program, const struct tam_column *column, bool takes_codes)
{
    uint8_t *n_tests = &program->n_tests[tam_column_field(column)->id];

    tam_column_mark(column, program->wanted);
    program->needs_values[column->steps[0]->position] |= !takes_codes;
    *n_tests += *n_tests < 2;
}

/* Marks what a term reads. Sets *only to that if it is one column, and clears *has_one if not. */
static void note_inputs(struct tam_program *program, const struct tam_term *term,
                        struct tam_column *only, bool *has_one)
{
    const struct tam_column *column = tam_column_found(term);

    if (column) {
        *has_one &= !only->depth || tam_column_field(only) == tam_column_field(column);
        tam_field_mark(tam_column_field(column), program->wanted);
        if (!*has_one)
            note_use(program, column, false);
        else
            *only = *column;
    }
    for (size_t i = 0; i < term->n_arguments; i++)
        note_inputs(program, term->arguments[i], only, has_one);
}

static int wrap_computed(const struct preparer *p, struct tam_node *node)
{
    enum { COST_PER_NUMBER = 1, COST_PER_STRING = 20 };
    const struct tam_computed *computed = tam_computed_new(p->terms, node);
    bool has_one = true;

    if (!computed)
        return p->terms->maker.status;
    *node = (struct tam_node){TAM_NODE_COMPUTED, node->nulls_pass, .computed = computed,
                              .pass_rate = 0.4f};
    for (size_t i = 0; i < TAM_COUNT(computed->terms) && computed->terms[i]; i++) {
        note_inputs(p->program, computed->terms[i], &node->column, &has_one);
        node->cost += (float)computed->terms[i]->size *
                      (tam_type_is_bytes(tam_column_values(&node->column)->type) ? COST_PER_STRING
                                                                                 : COST_PER_NUMBER);
    }
    if (!has_one) {
        note_use(p->program, &node->column, false);
        node->column = (struct tam_column){0};
    }
    return 0;
}

static TAM_NOINLINE int prepare_leaf(const struct preparer *p, struct tam_node *node,
                                     size_t n_masks)
{
    if (tam_term_behind(&node->column))
        TAM_TRY(wrap_computed(p, node));
    if (!node->column.depth) {
        p->program->n_masks = TAM_MAX(p->program->n_masks, n_masks);
        return 0;
    }

    const struct tam_field *type = tam_column_values(&node->column);
    const size_t n_encodings = count_encodings(&node->column);
    const bool takes_codes = node->kind != TAM_NODE_PAIR && node->kind != TAM_NODE_TEXT &&
                             !n_encodings && tam_type_has_order(type->type);

    node->takes_codes = takes_codes;
    note_use(p->program, &node->column, takes_codes);
    if (node->other.depth)
        note_use(p->program, &node->other, false);
    node->state = p->program->n_dictionaries;
    p->program->n_dictionaries += n_encodings + takes_codes;
    if (takes_codes && tam_type_is_bytes(type->type))
        node->symbols = p->program->n_symbol_tables++;
    n_masks += MASKS_PER_ENCODING * (n_encodings + takes_codes) + MASKS_PER_LEAF +
               takes_codes * TAM_MASKS_PER_BLOCK;
    p->program->n_masks = TAM_MAX(p->program->n_masks, n_masks);

    switch (node->kind) {
    case TAM_NODE_SET:
        if (tam_type_is_bytes(type->type)) {
            TAM_TRY(tam_string_method_choose(p->arena, node->set, &node->string_method, &node->cost,
                                             p->error));
        } else {
            TAM_TRY(
                tam_method_choose(p->arena, p->costs, type, node->set, &node->method, p->error));
            node->cost = node->method->cost;
        }
        node->cost += 0.1f;
        node->pass_rate = guess_pass_rate(node);
        break;
    case TAM_NODE_LIKE:
        node->cost = tam_like_cost(node->like);
        node->pass_rate = node->negated ? 0.8f : 0.2f;
        break;
    case TAM_NODE_COMPUTED:
        break;
    case TAM_NODE_THRESHOLD:
        /* What is cached of a field's blocks holds for one set only, so it must count as shared. */
        note_use(p->program, &node->column, takes_codes);
        p->program->has_threshold = true;
        node->cost = 1;
        node->pass_rate = 0.1f;
        break;
    default:
        node->flat = node->kind == TAM_NODE_PAIR && !n_encodings && !count_encodings(&node->other);
        node->cost = !node->flat ? 1000
                     : tam_type_is_bytes(type->type)
                         ? TAM_STRING_PAIR_COST
                         : tam_pair_cost(type, tam_column_values(&node->other));
        node->pass_rate = 0.4f;
        return 0;
    }
    /* Whatever the test, rows only look up their code or run. */
    if (n_encodings)
        node->cost = TAM_MIN(node->cost, 2);
    return 0;
}

/* While they are sorted, children hold their rank and their place in the text. */
struct ranked {
    struct tam_node *node;
    float rank;
    size_t place;
};

static int by_rank(const void *a, const void *b)
{
    const struct ranked *x = a, *y = b;

    return x->rank != y->rank ? (x->rank > y->rank) - (x->rank < y->rank)
                              : (x->place > y->place) - (x->place < y->place);
}

static TAM_NOINLINE int order_children(const struct preparer *p, struct tam_node *node)
{
    struct ranked *order = tam_arena_alloc(p->arena, node->n_children, sizeof *order);
    float unsettled = 1;

    if (!order)
        return tam_out_of_memory(p->error);
    for (size_t i = 0; i < node->n_children; i++) {
        struct tam_node *child = node->children[i];

        order[i] = (struct ranked){child, tam_rank(child->cost, tam_settled_share(node, child)), i};
    }
    qsort(order, node->n_children, sizeof *order, by_rank);
    for (size_t i = 0; i < node->n_children; i++) {
        node->children[i] = order[i].node;
        node->cost += order[i].node->cost * TAM_MAX(unsettled, 0.25f);
        unsettled *= 1 - tam_settled_share(node, order[i].node);
    }
    node->pass_rate = node->kind == TAM_NODE_AND ? unsettled : 1 - unsettled;
    node->state = p->program->n_edges;
    p->program->n_edges += node->n_children;
    return 0;
}

/* `n_masks` are in use while the node runs. */
static int prepare(const struct preparer *p, struct tam_node *node, size_t n_masks)
{
    if (!tam_node_is_junction(node))
        return prepare_leaf(p, node, n_masks);
    for (size_t i = 0; i < node->n_children; i++)
        TAM_TRY(prepare(p, node->children[i], n_masks + (node->kind == TAM_NODE_OR ? 2 : 0)));
    return order_children(p, node);
}

static int bind_where(const struct tam_binder *binder, const struct tam_where *where,
                      tamis_builder *own, struct tam_node **out)
{
    const tamis_expr *expr = where->expr;

    if (where->text && (where->builder || expr))
        return TAM_FAIL(binder->error, EINVAL,
                        "a filter is given both as text and as an expression");
    if (where->builder && where->builder->status)
        return TAM_FAIL(binder->error, where->builder->status, "%s",
                        where->builder->error->message);
    if (!where->builder != !expr)
        return TAM_FAIL(binder->error, EINVAL, "an expression and its builder are both needed");
    if (!expr)
        TAM_TRY(tam_parse(own, binder->schema, where->text ? where->text : "TRUE", &expr));
    return tam_bind(binder, expr, (where->builder ? where->builder : own)->size,
                    &(size_t){TAM_SPARE_WORK}, out);
}

int tam_program_compile(struct tam_arena *arena, const struct tamis_kernels *kernels,
                        const struct tam_field *schema, const struct tam_where *where,
                        struct tam_program *out, tamis_error *error)
{
    struct tam_bind_notes notes = {0};
    struct tam_terms terms = {0};
    const struct tam_binder binder = {arena, schema, where->float_order, error, &notes, &terms};
    tamis_builder own = {.error = error, .session = &terms.maker.session};
    struct tam_node *root;

    TAM_TRY(tam_check_float_order(where->float_order, error));
    TAM_TRY(tam_maker_init(&terms.maker, arena, where->session, error));
    terms.maker.kernels = kernels;

    const int status = bind_where(&binder, where, &own, &root);

    tam_arena_free(&own.arena);
    TAM_TRY(tam_filter_status(status, error));
    *out = (struct tam_program){
        .root = root,
        .float_order = where->float_order,
        .has_folded_test = notes.has_column && (notes.has_constant || tam_node_is_constant(root)),
        .has_calls = terms.maker.has_calls || terms.maker.has_read_clock,
        .now = terms.maker.has_read_clock ? terms.maker.session.now : 0,
        .wanted = tam_arena_alloc(arena, schema->n_ids, 1),
        .needs_values = tam_arena_alloc(arena, schema->n_children, 1),
        .n_tests = tam_arena_alloc(arena, schema->n_ids, 1)};
    if (!out->wanted || !out->needs_values || !out->n_tests)
        return tam_out_of_memory(error);
    TAM_TRY(prepare(&(struct preparer){arena, &kernels->costs, out, &terms, error}, root, 0));
    return tam_project_wanted(arena, schema, out->wanted, &out->inputs, error);
}
