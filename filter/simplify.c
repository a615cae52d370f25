/* Simplifies a junction as it is made. Merging sets is what turns two comparisons into one range,
 * and an OR of equalities into an IN list. */
#include <stdlib.h>

#include "filter/bind.h"

/* Larger sets are left apart, or a long list deep in parentheses would be sorted at each level. */
#define LARGEST_MERGED_SET 4096

struct entry {
    struct tam_node *node;
    size_t place;
};

/* Entries with the same answer other than NULL can be merged. */
static const struct tam_field *merge_class(const struct entry *entry)
{
    const struct tam_node *node = entry->node;

    return node->kind == TAM_NODE_SET && node->set.count <= LARGEST_MERGED_SET
               ? tam_column_field(&node->column)
               : NULL;
}

static int by_place(const void *a, const void *b)
{
    const size_t x = ((const struct entry *)a)->place, y = ((const struct entry *)b)->place;

    return (x > y) - (x < y);
}

static int by_class(const void *a, const void *b)
{
    const uintptr_t x = (uintptr_t)merge_class(a), y = (uintptr_t)merge_class(b);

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

    qsort(entries, *n, sizeof *entries, by_class);
    for (size_t first = 0, end; first < *n; first = end) {
        const struct tam_field *class = merge_class(&entries[first]);

        for (end = first + 1; class && end < *n && merge_class(&entries[end]) == class;)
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

int tam_join(const struct tam_binder *binder, enum tam_node_kind kind, struct tam_node **nodes,
             size_t n_nodes, struct tam_node **out)
{
    size_t n = 0;

    if (n_nodes == 1) {
        *out = nodes[0];
        return 0;
    }
    for (size_t i = 0; i < n_nodes; i++)
        n += nodes[i]->kind == kind ? nodes[i]->n_children : 1;

    struct entry *entries = malloc((n + 1) * sizeof *entries);

    if (!entries)
        return tam_out_of_memory(binder->error);
    n = 0;
    for (size_t i = 0; i < n_nodes; i++) {
        const bool same = nodes[i]->kind == kind;

        for (size_t j = 0; j < (same ? nodes[i]->n_children : 1); j++, n++)
            entries[n] = (struct entry){same ? nodes[i]->children[j] : nodes[i], n};
    }

    int status = merge_columns(binder, kind == TAM_NODE_ALL, entries, &n);

    if (!status)
        status = assemble(binder, kind, entries, n, out);
    free(entries);
    return status;
}
