#include "scan/gather.h"

#include <stdlib.h>

#include "arrow/validate.h"
#include "base/mask.h"
#include "encoding/merge.h"

/* The making of one node. */
struct gathering {
    const struct tam_selector *s;
    const struct tam_field *field;
    const struct tam_stretch *from;
    size_t n, rows;
    struct tam_stretch *below; /* room for the stretches of a child or of the dictionary */
    struct ArrowArray *out;
    bool keeps_common_dictionary;
};

static int gather(struct gathering g);

static int gather_below(const struct gathering *g, const struct tam_field *field, size_t n,
                        struct ArrowArray *out)
{
    return gather((struct gathering){g->s, field, g->below, n, .out = out,
                                     .keeps_common_dictionary = g->keeps_common_dictionary});
}

/* A place among the rows. It starts zeroed, before the first. */
struct cursor {
    size_t next_stretch, end;
    const struct ArrowArray *array;
    size_t slot;
};

static size_t first_slot(const struct tam_stretch *stretch)
{
    return (size_t)stretch->array->offset + stretch->start;
}

/* Moves to the next row, which must exist. Returns whether it is valid. */
static bool step(const struct gathering *g, struct cursor *at)
{
    for (at->slot++; at->slot >= at->end;) {
        const struct tam_stretch *stretch = &g->from[at->next_stretch++];

        at->array = stretch->array;
        at->slot = first_slot(stretch);
        at->end = at->slot + stretch->length;
    }

    const void *validity = tam_validity(g->field, at->array);

    return !validity || tam_bit(validity, at->slot);
}

static int check_fit(const struct gathering *g, size_t value, size_t width)
{
    if (value > tam_low_bits(8 * width - 1))
        return TAM_FAIL(g->s->error, EOVERFLOW, "\"%s\" has too much data for one array of %s",
                        g->field->name, tam_type_name(g->field).text);
    return 0;
}

/* Sets the pointer at `out` to a new buffer of a node. */
static int add_buffer(const struct gathering *g, struct ArrowArray *node, size_t index, size_t size,
                      void *out)
{
    void *data = tam_array_alloc(node, index, g->s->pool, size);

    memcpy(out, &data, sizeof data);
    return data ? 0 : tam_out_of_memory(g->s->error);
}

/* Buffer 0 is the validity, and 1 the values of booleans. */
static int gather_bits(const struct gathering *g, size_t index)
{
    struct cursor at = {0};
    uint64_t *bits;

    TAM_TRY(add_buffer(g, g->out, index, tam_words(g->rows) * 8, &bits));
    memset(bits, 0, tam_words(g->rows) * 8);
    for (size_t i = 0; i < g->rows; i++)
        if (step(g, &at) && (!index || tam_bit(at.array->buffers[index], at.slot)))
            tam_set_bit(bits, i);
    return 0;
}

static int gather_validity(const struct gathering *g)
{
    size_t i = 0;

    while (i < g->n && !tam_validity(g->field, g->from[i].array))
        i++;
    if (i == g->n)
        return 0;
    TAM_TRY(gather_bits(g, 0));
    g->out->null_count =
        (int64_t)(g->rows - g->s->kernels->bitmap.count(g->out->buffers[0], 0, g->rows));
    if (!g->out->null_count)
        g->out->buffers[0] = NULL;
    return 0;
}

static int gather_fixed(const struct gathering *g, size_t index, size_t width)
{
    uint8_t *to;

    TAM_TRY(add_buffer(g, g->out, index, g->rows * width, &to));
    for (const struct tam_stretch *at = g->from; at < g->from + g->n; at++) {
        const size_t size = at->length * width;

        if (size)
            memcpy(to, (const uint8_t *)at->array->buffers[index] + first_slot(at) * width, size);
        to += size;
    }
    return 0;
}

/* Of strings or lists. Sets *total to the last offset. */
static int gather_offsets(const struct gathering *g, size_t *total)
{
    const size_t width = g->field->width;
    struct cursor at = {0};
    void *offsets;

    TAM_TRY(add_buffer(g, g->out, 1, (g->rows + 1) * width, &offsets));
    tam_store_int(offsets, 0, width, 0);
    *total = 0;
    for (size_t i = 1; i <= g->rows; i++) {
        step(g, &at);
        *total += tam_offset_at(g->field, at.array, at.slot + 1) -
                  tam_offset_at(g->field, at.array, at.slot);
        tam_store_int(offsets, i, width, (int64_t)*total);
    }
    return check_fit(g, *total, width);
}

static int gather_strings(const struct gathering *g)
{
    size_t total;
    uint8_t *to;

    TAM_TRY(gather_offsets(g, &total));
    TAM_TRY(add_buffer(g, g->out, 2, total, &to));
    for (const struct tam_stretch *at = g->from; at < g->from + g->n; at++) {
        if (!at->length)
            continue;

        const size_t first = tam_offset_at(g->field, at->array, first_slot(at));
        const size_t size = tam_offset_at(g->field, at->array, first_slot(at) + at->length) - first;

        if (size)
            memcpy(to, (const uint8_t *)at->array->buffers[2] + first, size);
        to += size;
    }
    return 0;
}

/* The long strings go to one data buffer. */
static int gather_views(const struct gathering *g)
{
    struct cursor at = {0};
    struct tam_view *views;
    size_t total = 0;
    int64_t *size;
    uint8_t *data;

    TAM_TRY(add_buffer(g, g->out, 1, g->rows * sizeof *views, &views));
    for (size_t i = 0; i < g->rows; i++) {
        views[i] = (struct tam_view){0};
        if (step(g, &at))
            memcpy(&views[i], tam_value_at(g->field, at.array, at.slot), sizeof *views);
        if (views[i].size > TAM_VIEW_INLINE) {
            views[i].buffer = 0;
            views[i].offset = (uint32_t)total;
            total += views[i].size;
        }
    }
    TAM_TRY(check_fit(g, total, sizeof views->offset));
    TAM_TRY(add_buffer(g, g->out, 2, total, &data));
    TAM_TRY(add_buffer(g, g->out, 3, sizeof *size, &size));
    *size = (int64_t)total;
    at = (struct cursor){0};
    for (size_t i = 0; i < g->rows; i++)
        if (step(g, &at) && views[i].size > TAM_VIEW_INLINE)
            memcpy(data + views[i].offset, tam_bytes_at(g->field, at.array, at.slot).data,
                   views[i].size);
    return 0;
}

/* For layouts in which consecutive rows have consecutive rows of each child. */
static int gather_children(const struct gathering *g, size_t first)
{
    for (size_t child = first; child < g->field->n_children; child++) {
        for (size_t i = 0; i < g->n; i++) {
            const struct tam_stretch *stretch = &g->from[i];
            const struct tam_span rows =
                tam_child_rows(g->field, stretch->array, child,
                               (struct tam_span){stretch->start, stretch->length});

            g->below[i] =
                (struct tam_stretch){stretch->array->children[child], rows.start, rows.length};
        }
        TAM_TRY(gather_below(g, &g->field->children[child], g->n, g->out->children[child]));
    }
    return 0;
}

static int gather_list_views(const struct gathering *g)
{
    const size_t width = g->field->width;
    struct cursor at = {0};
    void *offsets, *sizes;
    size_t total = 0;

    TAM_TRY(add_buffer(g, g->out, 1, g->rows * width, &offsets));
    TAM_TRY(add_buffer(g, g->out, 2, g->rows * width, &sizes));
    for (size_t i = 0; i < g->rows; i++) {
        const struct tam_span items =
            step(g, &at) ? tam_items_at(g->field, at.array, at.slot) : (struct tam_span){0};

        g->below[i] = (struct tam_stretch){at.array->children[0], items.start, items.length};
        tam_store_int(offsets, i, width, (int64_t)total);
        tam_store_int(sizes, i, width, (int64_t)items.length);
        total += items.length;
    }
    TAM_TRY(check_fit(g, total, width));
    return gather_below(g, g->field->children, g->rows, g->out->children[0]);
}

static int gather_dense_union(const struct gathering *g)
{
    int32_t *offsets;

    TAM_TRY(check_fit(g, g->rows, sizeof *offsets));
    TAM_TRY(gather_fixed(g, 0, 1));
    TAM_TRY(add_buffer(g, g->out, 1, g->rows * sizeof *offsets, &offsets));
    for (size_t child = 0; child < g->field->n_children; child++) {
        struct cursor at = {0};
        size_t n = 0;

        for (size_t i = 0; i < g->rows; i++) {
            step(g, &at);
            if (tam_union_child(g->field, at.array, at.slot) != child)
                continue;
            offsets[i] = (int32_t)n;
            g->below[n++] = (struct tam_stretch){at.array->children[child],
                                                 tam_union_row(g->field, at.array, at.slot), 1};
        }
        TAM_TRY(gather_below(g, &g->field->children[child], n, g->out->children[child]));
    }
    return 0;
}

static int gather_runs(const struct gathering *g)
{
    const struct tam_field *type = &g->field->children[0];
    size_t n = 0, done = 0;
    void *ends;

    TAM_TRY(check_fit(g, g->rows, type->width));
    TAM_TRY(gather_children(g, 1));

    const size_t n_runs = (size_t)g->out->children[1]->length;

    TAM_TRY(tam_array_new(type, n_runs, 0, g->out->children[0], g->s->error));
    TAM_TRY(add_buffer(g, g->out->children[0], 1, n_runs * type->width, &ends));
    for (size_t i = 0; i < g->n; done += g->from[i++].length) {
        const struct tam_stretch *rows = &g->from[i], *runs = &g->below[i];

        for (size_t run = runs->start; run < runs->start + runs->length; run++) {
            const size_t end = tam_run_end(g->field, rows->array, run) - first_slot(rows);

            tam_store_int(ends, n++, type->width, (int64_t)(done + TAM_MIN(end, rows->length)));
        }
    }
    return 0;
}

static int compare_arrays(const void *a, const void *b)
{
    const uintptr_t x = (uintptr_t)((const struct tam_stretch *)a)->array;
    const uintptr_t y = (uintptr_t)((const struct tam_stretch *)b)->array;

    return (x > y) - (x < y);
}

/* Lists the dictionaries in `below`, and sets *is_same to whether they all have the same values. */
static int compare_dictionaries(const struct gathering *g, bool *is_same)
{
    const struct tam_field *values = g->field->dictionary;
    struct tam_stretch *whole = g->below;

    *is_same = true;
    for (size_t i = 0; i < g->n; i++) {
        const struct ArrowArray *dictionary = g->from[i].array->dictionary;

        whole[i] = (struct tam_stretch){dictionary, 0, (size_t)dictionary->length};
    }
    qsort(whole, g->n, sizeof *whole, compare_arrays);
    for (size_t i = 1; *is_same && i < g->n; i++)
        if (whole[i].array != whole[i - 1].array)
            TAM_TRY(tam_same_values(values, whole->array, whole[i].array, is_same, g->s->error));
    return 0;
}

/* Lists each entry of a dictionary that a row uses once, in `below`, as a long value may be used
 * very often. Sets places[i] to that of row i, counted from 1, unless the row is null. `table` is a
 * zeroed hash table of such places, with more slots than there are rows. */
static int list_entries(const struct gathering *g, size_t *places, size_t *table, size_t slots,
                        size_t *n)
{
    struct cursor at = {0};

    for (size_t i = 0; i < g->rows; i++) {
        if (!step(g, &at))
            continue;

        const struct tam_stretch entry = {at.array->dictionary,
                                          (size_t)tam_int_at(g->field, at.array, at.slot), 1};
        size_t slot = ((uintptr_t)entry.array + entry.start) * UINT64_C(0x9e3779b97f4a7c15) >> 24;

        if (entry.start >= (size_t)entry.array->length)
            return TAM_FAIL(g->s->error, EINVAL, "\"%s\" has a code outside its dictionary",
                            g->field->name);
        while ((places[i] = table[slot %= slots]) &&
               (g->below[places[i] - 1].array != entry.array ||
                g->below[places[i] - 1].start != entry.start))
            slot++;
        if (!places[i]) {
            g->below[*n] = entry;
            places[i] = table[slot] = ++*n;
        }
    }
    return 0;
}

/* Makes the dictionary and the codes from the values of those entries, of which some may be equal.
 */
static TAM_NOINLINE int encode(const struct gathering *g, const struct ArrowArray *values,
                               const size_t *places)
{
    struct tam_merge merge = {.field = g->field, .advice = ""};
    void *codes;

    TAM_TRY(add_buffer(g, g->out, 1, g->rows * g->field->width, &codes));

    const int status = tam_merge_index(&merge, g->s, values, 0, NULL, g->out->dictionary);
    const size_t *found = merge.codes.items;

    for (size_t i = 0; !status && i < g->rows; i++)
        tam_store_int(codes, i, g->field->width, places[i] ? (int64_t)found[places[i] - 1] : 0);
    tam_merge_free(&merge);
    return status;
}

static int gather_used_values(const struct gathering *g)
{
    const size_t slots = 2 * g->rows + 1;
    size_t *places = calloc(g->rows + slots, sizeof *places), n = 0;
    struct ArrowArray values = {0};
    int status;

    if (!places)
        return tam_out_of_memory(g->s->error);
    if (!(status = list_entries(g, places, places + g->rows, slots, &n)) &&
        !(status = gather_below(g, g->field->dictionary, n, &values)))
        status = encode(g, &values, places);
    tam_array_release(&values);
    free(places);
    return status;
}

/* The order of an ordered dictionary is part of the type's meaning, so its codes always stay. */
static int gather_codes(const struct gathering *g)
{
    const bool is_ordered = g->field->flags & ARROW_FLAG_DICTIONARY_ORDERED;
    bool is_same = false;

    if (is_ordered || g->keeps_common_dictionary)
        TAM_TRY(compare_dictionaries(g, &is_same));
    if (!is_same && is_ordered)
        return TAM_FAIL(g->s->error, EOVERFLOW, "the ordered dictionaries of \"%s\" differ",
                        g->field->name);
    if (!is_same)
        return gather_used_values(g);
    TAM_TRY(gather_fixed(g, 1, g->field->width));
    return gather_below(g, g->field->dictionary, TAM_MIN(g->n, 1), g->out->dictionary);
}

static int gather_values(const struct gathering *g)
{
    if (g->field->dictionary)
        return gather_codes(g);
    switch (g->field->layout) {
    case TAM_LAYOUT_BITS:
        return gather_bits(g, 1);
    case TAM_LAYOUT_FIXED:
        return gather_fixed(g, 1, g->field->width);
    case TAM_LAYOUT_BYTES:
        return gather_strings(g);
    case TAM_LAYOUT_VIEW:
        return gather_views(g);
    case TAM_LAYOUT_LIST:
        TAM_TRY(gather_offsets(g, &(size_t){0}));
        return gather_children(g, 0);
    case TAM_LAYOUT_LIST_VIEW:
        return gather_list_views(g);
    case TAM_LAYOUT_SPARSE_UNION:
        TAM_TRY(gather_fixed(g, 0, 1));
        return gather_children(g, 0);
    case TAM_LAYOUT_DENSE_UNION:
        return gather_dense_union(g);
    case TAM_LAYOUT_RUN_END:
        return gather_runs(g);
    default:
        return gather_children(g, 0);
    }
}

/* How many stretches the level below may need. */
static size_t count_below(const struct gathering *g)
{
    const struct tam_field *field = g->field;

    if (field->dictionary || field->layout == TAM_LAYOUT_LIST_VIEW ||
        field->layout == TAM_LAYOUT_DENSE_UNION)
        return TAM_MAX(g->rows, g->n);
    return field->n_children ? g->n : 0;
}

static int gather(struct gathering g)
{
    for (size_t i = 0; i < g.n; i++)
        if (__builtin_add_overflow(g.rows, g.from[i].length, &g.rows))
            g.rows = SIZE_MAX;
    if (g.rows > (size_t)TAM_MAX_ROWS)
        return check_fit(&g, SIZE_MAX, sizeof(int64_t));
    TAM_TRY(tam_array_new(g.field, g.rows, g.field->layout == TAM_LAYOUT_VIEW, g.out, g.s->error));
    TAM_TRY(gather_validity(&g));
    if (!(g.below = calloc(count_below(&g) + 1, sizeof *g.below)))
        return tam_out_of_memory(g.s->error);

    const int status = gather_values(&g);

    free(g.below);
    return status;
}

int tam_gather_stretches(const struct tam_selector *s, const struct tam_field *field,
                         const struct tam_stretch *stretches, size_t n, struct ArrowArray *out)
{
    return gather((struct gathering){s, field, stretches, n, .out = out});
}

int tam_join_stretches(const struct tam_selector *s, const struct tam_field *field,
                       const struct tam_stretch *stretches, size_t n, struct ArrowArray *out)
{
    return gather(
        (struct gathering){s, field, stretches, n, .out = out, .keeps_common_dictionary = true});
}
