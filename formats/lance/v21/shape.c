/* Each field's slots are a mask over the entries, so all but offsets is done a word at a time. */
#include "formats/lance/v21/shape.h"

#include "base/mask.h"

void tam_v21_shape_init(struct tam_v21_shape *shape, struct tam_v21_job *job,
                        const struct tam_v21_leaf *leaf, size_t first, bool inherits_nulls,
                        size_t rows)
{
    shape->job = job;
    shape->leaf = leaf;
    shape->first = first;
    shape->inherits_nulls = inherits_nulls;
    for (size_t i = 0; i < leaf->depth; i++)
        shape->nodes[i] =
            (struct tam_v21_node){.validity.words.expected = 8 * tam_words(rows),
                                  .offsets.expected = (rows + 1) * leaf->path[i]->width};
}

void tam_v21_shape_free(struct tam_v21_shape *shape)
{
    for (size_t i = 0; i < shape->leaf->depth; i++) {
        tam_v21_buffer_free(&shape->nodes[i].validity.words);
        tam_v21_buffer_free(&shape->nodes[i].offsets);
    }
}

/* mask = mask OP (level <= most), for levels of which none may be above `max`. */
static int test_levels(struct tam_v21_job *job, uint64_t *mask, enum tam_logic op,
                       const uint16_t *levels, size_t n, uint16_t most, uint16_t max)
{
    uint64_t *passed = op == TAM_COPY ? mask : job->scratch->test;

    if (job->kernels->levels_up_to(passed, levels, n, most) > max)
        return tam_v21_corrupt(job, "a level is higher than its page allows");
    if (op != TAM_COPY)
        job->kernels->logic[op](mask, passed, 0, n);
    return 0;
}

int tam_v21_find_rows(struct tam_v21_job *job, const struct tam_v21_leaf *leaf, const uint16_t *rep,
                      size_t n, uint64_t *starts)
{
    tam_mask_fill(starts, n);
    return test_levels(job, starts, TAM_AND_NOT, rep, n, leaf->max_rep - 1, leaf->max_rep);
}

/* Keeps the first of every `size` entries. */
static void drop_repeats(struct tam_v21_node *node, uint64_t *entries, size_t n, size_t size)
{
    for (size_t i = tam_next_set(entries, 0, n); i < n; i = tam_next_set(entries, i + 1, n)) {
        if (node->repeats)
            tam_clear_bit(entries, i);
        node->repeats = (node->repeats ? node->repeats : size) - 1;
    }
}

static TAM_INLINE void write_starts(void *out, size_t width, const uint64_t *lists,
                                    const uint64_t *items, size_t n, size_t before)
{
    for (size_t i = 0, count = 0; i < tam_words(n); before += tam_popcount(items[i++])) {
        for (uint64_t word = lists[i]; word; word &= word - 1)
            tam_store_int(out, count++, width,
                          (int64_t)(before + tam_popcount(items[i] & (word - 1) & ~word)));
    }
}

/* A list starts after the items of earlier entries. The child has those in `items` already. */
static int add_starts(struct tam_v21_shape *shape, size_t step, struct tam_rows lists,
                      struct tam_rows items)
{
    struct tam_v21_buffer *offsets = &shape->nodes[step].offsets;
    const size_t width = shape->leaf->path[step]->width;
    const size_t before = shape->nodes[step + 1].validity.length - items.count;

    TAM_TRY(tam_v21_reserve(shape->job, offsets, lists.count * width));
    if (width == 4)
        write_starts(tam_v21_end(offsets), 4, lists.mask, items.mask, lists.length, before);
    else
        write_starts(tam_v21_end(offsets), 8, lists.mask, items.mask, lists.length, before);
    offsets->size += lists.count * width;
    return 0;
}

static int add_validity(struct tam_v21_shape *shape, const struct tam_v21_page *page, size_t step,
                        const uint16_t *def, struct tam_rows slots)
{
    struct tam_v21_job *job = shape->job;
    struct tam_v21_bitmap *validity = &shape->nodes[step].validity;
    const struct tam_v21_layer layer = page->layers[step];
    const uint16_t empty = layer.inner + layer.has_nulls + 1;
    const size_t n = slots.length;
    uint64_t *valid = job->scratch->valid;

    if (layer.is_null)
        return tam_v21_add_same(job, validity, false, slots.count);
    if (!def || !(layer.has_nulls || shape->inherits_nulls)) {
        /* Maybe no other field looks at the levels, but a damaged one must not pass as valid. */
        if (def && step + 1 == shape->leaf->depth)
            TAM_TRY(test_levels(job, valid, TAM_COPY, def, n, 0, page->max_def));
        return tam_v21_add_ones(job, validity, slots.count);
    }
    if (layer.has_empties) {
        TAM_TRY(test_levels(job, valid, TAM_COPY, def, n, empty, page->max_def));
        TAM_TRY(test_levels(job, valid, TAM_AND_NOT, def, n, empty - 1, page->max_def));
    }
    TAM_TRY(test_levels(job, valid, layer.has_empties ? TAM_OR : TAM_COPY, def, n, layer.inner,
                        page->max_def));
    if (slots.count == n)
        slots.mask = NULL;
    return tam_v21_add_bits(job, validity, valid, 1, slots);
}

int tam_v21_add_levels(struct tam_v21_shape *shape, const struct tam_v21_page *page,
                       struct tam_v21_levels levels, const uint64_t *mask)
{
    struct tam_v21_job *job = shape->job;
    const struct tam_v21_leaf *leaf = shape->leaf;
    const size_t n = levels.n;
    uint64_t *entries = job->scratch->entries;
    struct tam_rows inner = {.mask = entries};
    uint16_t lists = 0;

    if (!levels.rep && leaf->scale == 1) {
        const struct tam_rows rows = {0, n, mask, mask ? job->kernels->count(mask, 0, n) : n};

        for (size_t step = shape->first; step < leaf->depth; step++)
            TAM_TRY(add_validity(shape, page, step, levels.def, rows));
        return 0;
    }

    if (mask)
        memcpy(entries, mask, 8 * tam_words(n));
    else
        tam_mask_fill(entries, n);
    for (size_t step = leaf->depth; step-- > shape->first;) {
        const struct tam_field *field = leaf->path[step];
        const uint16_t visible = page->layers[step].visible;
        uint64_t *slots = job->scratch->slots[step % 2];

        if (field->layout == TAM_LAYOUT_LIST)
            TAM_TRY(test_levels(job, entries, TAM_AND_NOT, levels.rep, n, lists++, leaf->max_rep));
        if (field->layout == TAM_LAYOUT_FIXED_LIST && step + 1 < leaf->depth)
            drop_repeats(&shape->nodes[step], entries, n, field->width);
        memcpy(slots, entries, 8 * tam_words(n));
        if (levels.def && visible < page->max_def)
            TAM_TRY(test_levels(job, slots, TAM_AND, levels.def, n, visible, page->max_def));

        const struct tam_rows own = {0, n, slots, job->kernels->count(slots, 0, n)};

        if (field->layout == TAM_LAYOUT_LIST)
            TAM_TRY(add_starts(shape, step, own, inner));
        TAM_TRY(add_validity(shape, page, step, levels.def, own));
        inner = own;
    }
    return 0;
}

static int share_nulls(const struct tam_v21_job *job, const struct tam_v21_bitmap *validity,
                       struct ArrowArray *array)
{
    const size_t n = validity->length;
    uint64_t *valid = (uint64_t *)array->buffers[0];

    if ((size_t)array->length != n)
        return tam_v21_corrupt(job, "the files of a column disagree on the sizes of its lists");
    if (!valid)
        return 0;
    if (validity->words.data)
        job->kernels->logic[TAM_OR](valid, validity->words.data, 0, n);
    else
        tam_mask_fill(valid, n);
    array->null_count = (int64_t)(n - job->kernels->count(valid, 0, n));
    return 0;
}

int tam_v21_shape_finish(struct tam_v21_shape *shape, size_t step, struct ArrowArray *out)
{
    struct tam_v21_job *job = shape->job;
    struct tam_v21_node *node = &shape->nodes[step];
    const struct tam_field *field = shape->leaf->path[step];
    const size_t items = shape->nodes[step + 1].validity.length;

    if (out->release)
        return share_nulls(job, &node->validity, out);
    TAM_TRY(tam_array_new(field, node->validity.length, 0, out, job->error));
    tam_v21_give_validity(job, &node->validity, out);
    if (field->layout != TAM_LAYOUT_LIST)
        return 0;
    if (field->width == 4 && items > INT32_MAX)
        return TAM_FAIL(job->error, EOVERFLOW, "the lists of one batch have too many items");
    TAM_TRY(tam_v21_reserve(job, &node->offsets, field->width));
    tam_store_int(tam_v21_end(&node->offsets), 0, field->width, (int64_t)items);
    return tam_v21_give(job, &node->offsets, out, 1);
}
