/* Simplifies an AND or OR node as it is created. Merging the sets on one column is what turns two
 * comparisons into one range, and an OR of equalities into an IN list. */
#include <stdlib.h>

#include "base/stack.h"
#include "filter/plan/bind.h"

/* Taking apart a set or a junction of up to this size costs nothing of the allowance. */
#define SMALL_PART 16

struct entry {
    struct tam_node *node;
    const struct tam_field *column; /* of a set that may be merged, or else NULL */
    size_t place;
};

static bool afford(size_t *allowance, size_t size)
{
    if (size <= SMALL_PART)
        return true;
    if (size > *allowance)
        return false;
    *allowance -= size;
    return true;
}

static int by_place(const void *a, const void *b)
{
    const size_t x = ((const struct entry *)a)->place, y = ((const struct entry *)b)->place;

    return (x > y) - (x < y);
}

static int by_column(const void *a, const void *b)
{
    const uintptr_t x = (uintptr_t)((const struct entry *)a)->column;
    const uintptr_t y = (uintptr_t)((const struct entry *)b)->column;

    return x != y ? (x > y) - (x < y) : by_place(a, b);
}

/* Merges sets into the first. An intersection is what the union of the inverses leaves. */
static int merge_sets(const struct tam_binder *binder, bool intersect, const struct entry *entries,
                      size_t n)
{
    struct tam_node *merged = entries->node;
    size_t room = 0, count = 0;

    for (size_t i = 0; i < n; i++)
        room += entries[i].node->set.count + 1;

    struct tam_interval *intervals = tam_arena_alloc(binder->arena, room, sizeof *intervals);

    if (!intervals)
        return tam_out_of_memory(binder->error);
    for (size_t i = 0; i < n; i++) {
        const struct tam_node *node = entries[i].node;

        if (intersect)
            count += tam_set_invert_into(node->set, intervals + count).count;
        for (size_t j = 0; !intersect && j < node->set.count; j++)
            intervals[count++] = node->set.intervals[j];
        if (node->nulls_pass != intersect)
            merged->nulls_pass = node->nulls_pass;
    }
    merged->set = tam_set_unite(intervals, count);
    if (intersect)
        TAM_TRY(tam_set_invert(binder->arena, &merged->set, binder->error));
    tam_fold_set(merged);
    return 0;
}

static int merge_columns(const struct tam_binder *binder, bool intersect, struct entry *entries,
                         size_t *n)
{
    size_t kept = 0;

    qsort(entries, *n, sizeof *entries, by_column);
    for (size_t first = 0, end; first < *n; first = end) {
        const struct tam_field *column = entries[first].column;

        for (end = first + 1; column && end < *n && entries[end].column == column;)
            end++;
        if (end - first > 1)
            TAM_TRY(merge_sets(binder, intersect, entries + first, end - first));
        entries[kept++] = entries[first];
    }
    qsort(entries, *n = kept, sizeof *entries, by_place);
    return 0;
}

static int assemble(const struct tam_binder *binder, enum tam_node_kind kind,
                    const struct entry *entries, size_t n, struct tam_node **out)
{
    struct tam_node *junction = tam_arena_alloc(binder->arena, 1, sizeof *junction);
    struct tam_node **children = tam_arena_alloc(binder->arena, n, sizeof(void *));

    if (!junction || !children)
        return tam_out_of_memory(binder->error);
    *junction = (struct tam_node){.kind = kind, .children = children};
    for (size_t i = 0; i < n; i++) {
        struct tam_node *node = entries[i].node;

        if (binder->notes)
            binder->notes->has_constant |= tam_node_is_constant(node);
        if (!tam_node_is_constant(node)) {
            children[junction->n_children++] = node;
        } else if (node->kind != kind) {
            *out = node;
            return 0;
        }
    }
    *out = junction->n_children == 1 ? children[0] : junction;
    return 0;
}

static int add_entries(const struct tam_binder *binder, struct tam_stack *entries,
                       struct tam_node *const *nodes, size_t n, size_t *allowance)
{
    for (size_t i = 0; i < n; i++) {
        const bool merges =
            nodes[i]->kind == TAM_NODE_SET && afford(allowance, nodes[i]->set.count);
        struct entry *entry = tam_stack_push(entries, sizeof *entry);

        if (!entry)
            return tam_out_of_memory(binder->error);
        *entry = (struct entry){nodes[i], merges ? tam_column_field(&nodes[i]->column) : NULL,
                                entries->count};
    }
    return 0;
}

int tam_simplify_junction(const struct tam_binder *binder, enum tam_node_kind kind,
                          struct tam_node **nodes, size_t n_nodes, size_t *allowance,
                          struct tam_node **out)
{
    struct tam_stack entries = {0};
    int status = 0;

    if (n_nodes == 1) {
        *out = nodes[0];
        return 0;
    }
    for (size_t i = 0; !status && i < n_nodes; i++) {
        const struct tam_node *node = nodes[i];

        /* A constant of the junction's own kind adds no entry, so assemble() never sees it. */
        if (binder->notes)
            binder->notes->has_constant |= tam_node_is_constant(node);
        status = node->kind == kind && afford(allowance, node->n_children)
                     ? add_entries(binder, &entries, node->children, node->n_children, allowance)
                     : add_entries(binder, &entries, &nodes[i], 1, allowance);
    }
    if (!status && entries.count > 1)
        status = merge_columns(binder, kind == TAM_NODE_AND, entries.items, &entries.count);
    if (!status)
        status = assemble(binder, kind, entries.items, entries.count, out);
    free(entries.items);
    return status;
}
