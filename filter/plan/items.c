#include "filter/plan/items.h"

#include "filter/plan/computed.h"
#include "filter/plan/operand.h"
#include "filter/syntax/call.h"
#include "filter/term/stored.h"

#define CONTAINS "list_contains array_contains list_has array_has"
#define HAS_ANY  "array_has_any list_has_any"
#define HAS_ALL  "array_has_all list_has_all"

/* A row passes if each of the tests has an item that passes it. */
struct item_tests {
    const struct tam_computed **tests;
    size_t count;
};

/* A strip of the items of some lists. */
struct items {
    struct tam_strip strip;
    struct tam_stored stored;
};

static int find_items(struct tam_strip *strip, const struct tam_column *column,
                      struct tam_stored *out, size_t *depth)
{
    (void)column;
    *out = ((struct items *)strip)->stored;
    *depth = 1;
    return 0;
}

static int test_strip(const struct tam_computed *test, struct items *items, size_t n,
                      uint64_t *mask)
{
    items->strip.n = n;
    tam_mask_fill(mask, n);
    return tam_computed_run(test, &items->strip, TAMIS_FLOAT_SQL, mask);
}

/* For lists whose items follow each other. */
static int search_adjacent(const struct tam_computed *test, const struct tam_stored *list,
                           size_t n_rows, struct items *items, uint64_t *found)
{
    const struct tam_span last = tam_stored_items(list, n_rows - 1);
    struct tam_span span = tam_stored_items(list, 0);
    uint64_t mask[TAM_STRIP_ROWS / 64];

    for (size_t start = span.start, row = 0; start < last.start + last.length;
         start += TAM_STRIP_ROWS) {
        const size_t n = TAM_MIN(last.start + last.length - start, TAM_STRIP_ROWS);

        items->stored.base = start;
        TAM_TRY(test_strip(test, items, n, mask));
        for (size_t i = tam_next_set(mask, 0, n); i < n;
             i = tam_next_set(mask, TAM_MIN(span.start + span.length - start, n), n)) {
            while (span.start + span.length <= start + i)
                span = tam_stored_items(list, ++row);
            tam_set_bit(found, row);
        }
    }
    return 0;
}

static int search_scattered(const struct tam_computed *test, const struct tam_stored *list,
                            const struct tam_strip *strip, struct items *items, uint64_t *found)
{
    size_t *picks = tam_strip_alloc(strip, sizeof *picks * 2 * TAM_STRIP_ROWS);
    uint64_t mask[TAM_STRIP_ROWS / 64];

    if (!(items->stored.picks = picks))
        return ENOMEM;

    size_t *rows = picks + TAM_STRIP_ROWS;

    for (size_t row = tam_next_live(strip, 0), taken = 0; row < strip->n;) {
        size_t n = 0;

        while (n < TAM_STRIP_ROWS && row < strip->n) {
            const struct tam_span span = tam_stored_items(list, row);

            for (; n < TAM_STRIP_ROWS && taken < span.length; n++) {
                picks[n] = span.start + taken++;
                rows[n] = row;
            }
            if (taken == span.length) {
                row = tam_next_live(strip, row + 1);
                taken = 0;
            }
        }
        TAM_TRY(test_strip(test, items, n, mask));
        for (size_t i = tam_next_set(mask, 0, n); i < n; i = tam_next_set(mask, i + 1, n))
            tam_set_bit(found, rows[i]);
    }
    return 0;
}

static int run(struct tam_strip *strip, const struct tam_term *term, struct tam_strip_values *x,
               struct tam_strip_values *out)
{
    const struct item_tests *all = term->detail;
    const struct tam_stored *list = &x->stored;
    const size_t n = strip->n;
    struct items items = {{strip->kernels, tam_workspace_nested(strip->workspace),
                           .find = find_items, .error = strip->error},
                          {.field = list->field->children, .array = list->array->children[0]}};
    uint64_t passing[TAM_STRIP_ROWS / 64];

    if (!items.strip.workspace)
        return ENOMEM;
    tam_mask_copy(passing, strip->live, n);
    for (size_t i = 0; i < all->count && !tam_mask_is_empty(passing, n); i++) {
        uint64_t found[TAM_STRIP_ROWS / 64] = {0};

        TAM_TRY(list->picks || list->field->layout == TAM_LAYOUT_LIST_VIEW
                    ? search_scattered(all->tests[i], list, strip, &items, found)
                    : search_adjacent(all->tests[i], list, n, &items, found));
        strip->kernels->bitmap.logic[TAM_AND](passing, found, 0, n);
    }
    return tam_strip_booleans(strip, passing, out);
}

bool tam_is_item_test(const tamis_expr *call)
{
    return tam_expr_calls(call, CONTAINS " " HAS_ANY " " HAS_ALL);
}

/* A test that no item can pass is kept as that of an empty set. */
static const struct tam_computed *test_for(const struct tam_binder *b,
                                           const struct tam_operand *item,
                                           const tamis_expr *const *values, size_t n)
{
    struct tam_node leaf;

    if (!tam_maker_check(&b->terms->maker, tam_bind_members(b, *item, values, n, TAM_TRUE, &leaf)))
        return NULL;
    if (leaf.kind != TAM_NODE_SET)
        leaf = (struct tam_node){TAM_NODE_SET, .column = item->column};
    return tam_computed_new(b->terms, &leaf);
}

static const struct tam_term *search(const struct tam_binder *b, const struct tam_term *list,
                                     const tamis_expr *const *values, size_t n, bool needs_all)
{
    static const struct tam_primitive primitive = {"has_items", .run = run};
    struct tam_maker *m = &b->terms->maker;
    const struct tam_field *child = list->field->children;
    const struct tam_column column = {tam_maker_copy(m, &child, sizeof(void *)), 1};
    struct item_tests all = {tam_arena_alloc(m->arena, needs_all ? n : 1, sizeof(void *)), 0};
    struct tam_operand item, value;

    if (!column.steps || !all.tests)
        return tam_maker_fail(m, ENOMEM, "out of memory");
    if (tam_operand_of_term(b, tam_term_of_column(m, column), &item) || !item.type)
        return tam_maker_fail(m, ENOTSUP, "searching a list of nulls");
    for (size_t i = 0; i < n && tam_maker_check(m, tam_operand_resolve(b, values[i], &value));
         i++) {
        if (value.type)
            return tam_maker_fail(m, ENOTSUP, "searching a list for values that are not constant");
        if (needs_all && !tam_operand_is_null(&value))
            all.tests[all.count++] = test_for(b, &item, values + i, 1);
    }
    if (!needs_all && !m->status)
        all.tests[all.count++] = test_for(b, &item, values, n);
    return tam_term_unary(m,
                          (struct tam_term){&primitive, .type = TAM_TERM_BOOL, .bound = 1,
                                            .detail = tam_maker_copy(m, &all, sizeof all)},
                          list);
}

const struct tam_term *tam_item_test(const struct tam_binder *b, const tamis_expr *call)
{
    struct tam_maker *m = &b->terms->maker;

    if (call->n_operands != 2)
        return tam_maker_fail(m, EINVAL, "%s() takes two arguments", call->what);

    const struct tam_term *list = tam_term_of_expr(b, call->operands[0]);
    const tamis_expr *sought = call->operands[1];
    const bool is_one = tam_expr_calls(call, CONTAINS);

    if (list->type == TAM_TERM_NULL ||
        (!tam_expr_is_list(sought) && tam_term_of_expr(b, sought)->type == TAM_TERM_NULL))
        return &tam_null_term;
    if (list->type != TAM_TERM_STORED || list->field->type != TAM_TYPE_LIST)
        return tam_maker_fail(m, EINVAL, "type mismatch: %s() needs a list, not %s", call->what,
                              tam_term_type_name(list).text);
    if (is_one)
        return search(b, list, &sought, 1, false);
    if (!tam_expr_is_list(sought))
        return tam_maker_fail(m, ENOTSUP, "%s() without a list of constants as its second argument",
                              call->what);
    return search(b, list, sought->operands, sought->n_operands, tam_expr_calls(call, HAS_ALL));
}
