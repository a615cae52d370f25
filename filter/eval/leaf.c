/* Evaluates a test on one column: down through structs, dictionaries and runs to the values. */
#include "arrow/strings.h"
#include "base/mask.h"
#include "filter/eval/dictionary.h"
#include "filter/eval/eval.h"
#include "filter/eval/sparse.h"
#include "filter/plan/method.h"
#include "filter/plan/method_strings.h"

/* Testing the value of a single row costs as much as testing this many values of a dictionary. */
#define VALUES_PER_ROW 32

struct leaf {
    struct tam_evaluator *e;
    const struct tam_node *node;
    struct tam_ref *owner; /* keeps the column's dictionaries alive; may be NULL */
};

/* Where the leaf is applied: `verdicts` are for the next dictionary on the way. */
struct place {
    struct tam_descent at;
    struct tam_dictionary_verdicts *verdicts;
    uint64_t *scratch;
    bool is_tile; /* its rows are the tile's, and not those of a dictionary or of runs */
};

static int narrow(const struct leaf *leaf, struct place place, uint64_t *mask, size_t n);

static const void *method_of(const struct tam_node *node)
{
    return node->method ? (const void *)node->method : node->string_method;
}

static struct place decoded(struct place place, size_t row)
{
    return (struct place){tam_descent_decode(place.at, row), place.verdicts + 1, place.scratch,
                          false};
}

static int test_dictionary(const struct leaf *leaf, struct place place)
{
    const size_t size = (size_t)place.at.array->dictionary->length;

    TAM_TRY(tam_verdicts_begin(place.verdicts, leaf->e->error));
    for (size_t start = 0; start < size; start += TAM_TILE_ROWS)
        TAM_TRY(narrow(leaf, decoded(place, start), place.verdicts->passing + start / 64,
                       TAM_MIN(size - start, TAM_TILE_ROWS)));
    tam_verdicts_end(place.verdicts, leaf->e->kernels);
    return 0;
}

static int narrow_by_used_values(const struct leaf *leaf, struct place place, uint64_t *mask,
                                 size_t n)
{
    for (size_t i = tam_next_set(mask, 0, n); i < n; i = tam_next_set(mask, i + 1, n)) {
        const size_t code = (size_t)tam_int_at(place.at.field, place.at.array, place.at.slot + i);
        uint64_t passes = code < (size_t)place.at.array->dictionary->length;

        place.verdicts->rows_seen++;
        if (passes)
            TAM_TRY(narrow(leaf, decoded(place, code), &passes, 1));
        if (!passes)
            tam_clear_bit(mask, i);
    }
    return 0;
}

/* A large dictionary is tested only once the rows that use it, so far and in the rest of this
 * input, would cost as much to test one by one. */
static int narrow_by_codes(const struct leaf *leaf, struct place place, uint64_t *mask, size_t n)
{
    const struct tam_evaluator *e = leaf->e;
    const struct ArrowArray *dictionary = place.at.array->dictionary;

    tam_verdicts_bind(place.verdicts, place.at.field->dictionary, dictionary, leaf->owner,
                      e->generation, method_of(leaf->node));
    if (!place.verdicts->is_tested) {
        const size_t rows = place.verdicts->rows_seen + e->input->rows / e->n * e->n_open;

        if ((size_t)dictionary->length / VALUES_PER_ROW > rows)
            return narrow_by_used_values(leaf, place, mask, n);
        TAM_TRY(test_dictionary(leaf, place));
    }
    tam_verdicts_apply(place.verdicts, e->kernels, &place.at, mask, n);
    return 0;
}

/* A reader may answer for a plain field with the codes that it stores. */
static TAM_NOINLINE int narrow_by_stored_codes(const struct leaf *leaf, struct place place,
                                               uint64_t *mask, size_t n)
{
    const struct tam_field coded = tam_field_coded(place.at.field);

    place.at.field = &coded;
    return narrow_by_codes(leaf, place, mask, n);
}

static int narrow_by_runs(const struct leaf *leaf, struct place place, uint64_t *mask, size_t n)
{
    const struct tam_descent at = place.at;
    const size_t first = tam_run_at(at.field, at.array, at.slot);
    const size_t n_runs = TAM_MIN(tam_run_at(at.field, at.array, at.slot + n - 1) + 1 - first, n);
    uint64_t *passing = place.scratch;

    place.scratch += TAM_TILE_WORDS;
    tam_mask_fill(passing, n_runs);
    TAM_TRY(narrow(leaf, decoded(place, first), passing, n_runs));
    for (size_t run = 0, start = 0; run < n_runs; run++) {
        const size_t end = TAM_MIN(tam_run_end(at.field, at.array, first + run) - at.slot, n);

        if (!tam_bit(passing, run))
            tam_mask_assign(mask, start, end, false);
        start = end;
    }
    return 0;
}

void tam_drop_nulls(const struct tamis_kernels *k, struct tam_descent *at, uint64_t *mask, size_t n)
{
    do {
        const void *validity = tam_validity(at->field, at->array);

        if (validity)
            k->bitmap.logic[TAM_AND](mask, validity, at->slot, n);
    } while (tam_descend(at));

    /* A union has no bitmap: its row is null if the child's is. */
    if (at->field->type == TAM_TYPE_UNION) {
        const size_t row = at->slot - (size_t)at->array->offset;
        struct tam_cell cell;

        for (size_t i = tam_next_set(mask, 0, n); i < n; i = tam_next_set(mask, i + 1, n))
            if (!tam_cell_find(at->field, at->array, row + i, &cell))
                tam_clear_bit(mask, i);
    }
}

static void test_strings(const struct leaf *leaf, const struct tam_strings *strings, uint64_t *mask,
                         size_t n, uint64_t *scratch)
{
    const struct tamis_kernels *k = leaf->e->kernels;
    const struct tam_node *node = leaf->node;

    if (node->string_method) {
        tam_string_method_run(k, node->string_method, strings, mask, n, scratch);
    } else if (node->negated) {
        tam_like_run(k, node->like, strings, tam_mask_copy(scratch, mask, n), n);
        k->bitmap.logic[TAM_AND_NOT](mask, scratch, 0, n);
    } else {
        tam_like_run(k, node->like, strings, mask, n);
    }
}

static void test_values(const struct leaf *leaf, const struct tam_cell *first, uint64_t *mask,
                        size_t n, uint64_t *scratch)
{
    if (leaf->node->kind == TAM_NODE_SET && !leaf->node->string_method) {
        tam_method_run(leaf->e->kernels, leaf->node->method, first, mask, n, scratch);
    } else if (!tam_mask_is_empty(mask, n)) {
        const struct tam_strings strings =
            tam_strings_at(first->field, first->array, first->slot, n);

        test_strings(leaf, &strings, mask, n, scratch);
    }
}

static void test_gathered(const struct leaf *leaf, const struct tam_cell *first, uint64_t *scratch)
{
    struct tam_gathered *gathered = leaf->e->gathered;
    const struct ArrowArray array = {.buffers = (const void *[3]){NULL, gathered->values}};

    if (first->field->layout == TAM_LAYOUT_VIEW) {
        struct tam_strings strings = tam_strings_at(first->field, first->array, first->slot, 1);

        strings.rows = gathered->values;
        test_strings(leaf, &strings, gathered->mask, gathered->count, scratch);
    } else {
        test_values(leaf, &(struct tam_cell){first->field, &array, 0}, gathered->mask,
                    gathered->count, scratch);
    }
}

static void narrow_by_values(const struct leaf *leaf, struct place place, uint64_t *mask, size_t n)
{
    const struct tam_evaluator *e = leaf->e;
    const struct tam_cell first = {place.at.field, place.at.array, place.at.slot};
    const bool is_like = leaf->node->kind == TAM_NODE_LIKE;

    if (place.is_tile && tam_gather(e->kernels, &first, mask, n, e->n_open, is_like, e->gathered)) {
        test_gathered(leaf, &first, place.scratch);
        tam_scatter(e->gathered, mask, n);
    } else {
        test_values(leaf, &first, mask, n, place.scratch);
    }
}

static int narrow(const struct leaf *leaf, struct place place, uint64_t *mask, size_t n)
{
    const struct tamis_kernels *k = leaf->e->kernels;
    uint64_t *nulls = NULL;

    if (leaf->node->nulls_pass) {
        nulls = tam_mask_copy(place.scratch, mask, n);
        place.scratch += TAM_TILE_WORDS;
    }
    tam_drop_nulls(k, &place.at, mask, n);
    if (nulls)
        k->bitmap.logic[TAM_AND_NOT](nulls, mask, 0, n);

    if (place.at.field->dictionary)
        TAM_TRY(narrow_by_codes(leaf, place, mask, n));
    else if (place.at.array->dictionary)
        TAM_TRY(narrow_by_stored_codes(leaf, place, mask, n));
    else if (place.at.field->layout == TAM_LAYOUT_RUN_END)
        TAM_TRY(narrow_by_runs(leaf, place, mask, n));
    else if (leaf->node->kind == TAM_NODE_COMPUTED)
        TAM_TRY(tam_eval_computed(leaf->e, leaf->node,
                                  &(struct tam_cell){place.at.field, place.at.array, place.at.slot},
                                  mask, n));
    else
        narrow_by_values(leaf, place, mask, n);

    if (nulls)
        k->bitmap.logic[TAM_OR](mask, nulls, 0, n);
    return 0;
}

int tam_eval_values(struct tam_evaluator *e, const struct tam_node *node, struct tam_cell first,
                    struct tam_ref *owner, uint64_t *mask, size_t n, uint64_t *scratch)
{
    const struct place place = {.at = {first.field, first.array, .slot = first.slot},
                                .verdicts = e->dictionaries + node->state,
                                .scratch = scratch};

    return narrow(&(struct leaf){e, node, owner}, place, mask, n);
}

int tam_eval_dictionary(struct tam_evaluator *e, const struct tam_node *node,
                        const struct tam_dictionary *dictionary, uint64_t *scratch,
                        const struct tam_dictionary_verdicts **out)
{
    struct tam_dictionary_verdicts *verdicts = e->dictionaries + node->state;
    struct tam_held *held = dictionary->held;

    *out = verdicts;
    tam_verdicts_bind(verdicts, dictionary->type, &held->array, &held->ref, e->generation,
                      method_of(node));
    if (verdicts->is_tested)
        return 0;

    const struct tam_field coded = tam_field_coded(dictionary->type);
    const struct ArrowArray codes = {.dictionary = &held->array};

    return test_dictionary(&(struct leaf){e, node, &held->ref},
                           (struct place){{&coded, &codes, .slot = 0}, verdicts, scratch, false});
}

int tam_eval_leaf(struct tam_evaluator *e, const struct tam_node *node, uint64_t *mask,
                  uint64_t *scratch)
{
    const struct tam_eval_input *input = e->input;
    const size_t position = node->column.steps[0]->position;
    const struct ArrowArray *array;

    if (input->read_blocks && !input->columns[position] &&
        tam_program_takes_blocks(e->program, node)) {
        bool is_done;

        TAM_TRY(tam_eval_blocks(e, node, mask, scratch, &is_done));
        if (is_done)
            return 0;
    }
    TAM_TRY(tam_eval_column(e, &node->column, &array));

    const struct leaf leaf = {e, node, input->held ? &input->held[position]->ref : NULL};
    const struct place place = {tam_descent_begin(&node->column, array, e->start),
                                e->dictionaries + node->state, scratch, true};

    return narrow(&leaf, place, mask, e->n);
}
