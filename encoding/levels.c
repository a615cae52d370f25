/* The slots of each field are a mask over the entries, so everything but offsets is computed 64
 * entries at a time. */
#include "encoding/levels.h"

#include "base/mask.h"

void tam_shape_init(struct tam_shape *shape, struct tam_decoder *decoder,
                    struct tam_nesting nesting, size_t first, bool inherits_nulls, size_t rows)
{
    shape->decoder = decoder;
    shape->nesting = nesting;
    shape->first = first;
    shape->inherits_nulls = inherits_nulls;
    for (size_t i = 0; i < nesting.depth; i++)
        shape->nodes[i] =
            (struct tam_shape_node){.validity.words.expected = 8 * tam_words(rows),
                                    .offsets.expected = (rows + 1) * nesting.path[i]->width};
}

void tam_shape_free(struct tam_shape *shape)
{
    for (size_t i = 0; i < shape->nesting.depth; i++) {
        tam_growing_free(&shape->nodes[i].validity.words);
        tam_growing_free(&shape->nodes[i].offsets);
    }
}

/* mask = mask OP (level <= most), for levels of which none may be above `max`. */
static int test_levels(struct tam_decoder *decoder, uint64_t *mask, enum tam_logic op,
                       const uint16_t *levels, size_t n, uint16_t most, uint16_t max)
{
    uint64_t *passed = op == TAM_COPY ? mask : decoder->scratch->test;

    if (decoder->kernels->unpack.levels_up_to(passed, levels, n, most) > max)
        return tam_corrupt(decoder, "a level is higher than its page allows");
    if (op != TAM_COPY)
        decoder->kernels->bitmap.logic[op](mask, passed, 0, n);
    return 0;
}

int tam_levels_find_rows(struct tam_decoder *decoder, const uint16_t *rep, size_t n,
                         uint16_t max_rep, uint64_t *starts)
{
    tam_mask_fill(starts, n);
    return test_levels(decoder, starts, TAM_AND_NOT, rep, n, max_rep - 1, max_rep);
}

int tam_levels_find_valid(struct tam_decoder *decoder, const uint16_t *def, size_t n,
                          uint16_t max_def, uint64_t *valid)
{
    return test_levels(decoder, valid, TAM_COPY, def, n, 0, max_def);
}

/* Keeps the first of every `size` entries. */
static void drop_repeats(struct tam_shape_node *node, uint64_t *entries, size_t n, size_t size)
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
static int add_starts(struct tam_shape *shape, size_t step, struct tam_rows lists,
                      struct tam_rows items)
{
    struct tam_growing *offsets = &shape->nodes[step].offsets;
    const size_t width = shape->nesting.path[step]->width;
    const size_t before = shape->nodes[step + 1].validity.length - items.count;

    TAM_TRY(tam_growing_reserve(shape->decoder, offsets, lists.count * width));
    if (width == 4)
        write_starts(tam_growing_end(offsets), 4, lists.mask, items.mask, lists.length, before);
    else
        write_starts(tam_growing_end(offsets), 8, lists.mask, items.mask, lists.length, before);
    offsets->size += lists.count * width;
    return 0;
}

static int add_validity(struct tam_shape *shape, const struct tam_levels *levels, size_t step,
                        struct tam_rows slots)
{
    const uint16_t *def = levels->def;
    struct tam_decoder *decoder = shape->decoder;
    struct tam_bitmap *validity = &shape->nodes[step].validity;
    const struct tam_level_layer layer = levels->layers[step];
    const uint16_t empty = layer.inner + layer.has_nulls + 1;
    const size_t n = slots.length;
    uint64_t *valid = decoder->scratch->valid;

    if (layer.is_null)
        return tam_bitmap_add_same(decoder, validity, false, slots.count);
    if (!def || !(layer.has_nulls || shape->inherits_nulls)) {
        /* Maybe no other field looks at the levels, but a damaged one must not pass as valid. */
        if (def && step + 1 == shape->nesting.depth)
            TAM_TRY(tam_levels_find_valid(decoder, def, n, levels->max_def, valid));
        return tam_bitmap_add_ones(decoder, validity, slots.count);
    }
    if (layer.has_empties) {
        TAM_TRY(test_levels(decoder, valid, TAM_COPY, def, n, empty, levels->max_def));
        TAM_TRY(test_levels(decoder, valid, TAM_AND_NOT, def, n, empty - 1, levels->max_def));
    }
    TAM_TRY(test_levels(decoder, valid, layer.has_empties ? TAM_OR : TAM_COPY, def, n, layer.inner,
                        levels->max_def));
    if (slots.count == n)
        slots.mask = NULL;
    return tam_bitmap_add(decoder, validity, valid, 1, slots);
}

int tam_shape_add(struct tam_shape *shape, const struct tam_levels *levels, const uint64_t *mask)
{
    struct tam_decoder *decoder = shape->decoder;
    const struct tam_nesting *nesting = &shape->nesting;
    const size_t n = levels->n;
    uint64_t *entries = decoder->scratch->entries;
    struct tam_rows inner = {.mask = entries};
    uint16_t lists = 0;

    if (!levels->rep && nesting->scale == 1) {
        const struct tam_rows rows = {0, n, mask,
                                      mask ? decoder->kernels->bitmap.count(mask, 0, n) : n};

        for (size_t step = shape->first; step < nesting->depth; step++)
            TAM_TRY(add_validity(shape, levels, step, rows));
        return 0;
    }

    if (mask)
        memcpy(entries, mask, 8 * tam_words(n));
    else
        tam_mask_fill(entries, n);
    for (size_t step = nesting->depth; step-- > shape->first;) {
        const struct tam_field *field = nesting->path[step];
        const uint16_t visible = levels->layers[step].visible;
        uint64_t *slots = decoder->scratch->slots[step % 2];

        if (field->layout == TAM_LAYOUT_LIST)
            TAM_TRY(test_levels(decoder, entries, TAM_AND_NOT, levels->rep, n, lists++,
                                nesting->max_rep));
        if (field->layout == TAM_LAYOUT_FIXED_LIST && step + 1 < nesting->depth)
            drop_repeats(&shape->nodes[step], entries, n, field->width);
        memcpy(slots, entries, 8 * tam_words(n));
        if (levels->def && visible < levels->max_def)
            TAM_TRY(test_levels(decoder, slots, TAM_AND, levels->def, n, visible, levels->max_def));

        const struct tam_rows own = {0, n, slots, decoder->kernels->bitmap.count(slots, 0, n)};

        if (field->layout == TAM_LAYOUT_LIST)
            TAM_TRY(add_starts(shape, step, own, inner));
        TAM_TRY(add_validity(shape, levels, step, own));
        inner = own;
    }
    return 0;
}

static int share_nulls(const struct tam_decoder *decoder, const struct tam_bitmap *validity,
                       struct ArrowArray *array)
{
    const size_t n = validity->length;
    uint64_t *valid = (uint64_t *)array->buffers[0];

    if ((size_t)array->length != n)
        return tam_corrupt(decoder, "the files of a column disagree on the sizes of its lists");
    if (!valid)
        return 0;
    if (validity->words.data)
        decoder->kernels->bitmap.logic[TAM_OR](valid, validity->words.data, 0, n);
    else
        tam_mask_fill(valid, n);
    array->null_count = (int64_t)(n - decoder->kernels->bitmap.count(valid, 0, n));
    return 0;
}

int tam_shape_finish(struct tam_shape *shape, size_t step, struct ArrowArray *out)
{
    struct tam_decoder *decoder = shape->decoder;
    struct tam_shape_node *node = &shape->nodes[step];
    const struct tam_field *field = shape->nesting.path[step];
    const size_t items = shape->nodes[step + 1].validity.length;

    if (out->release)
        return share_nulls(decoder, &node->validity, out);
    TAM_TRY(tam_array_new(field, node->validity.length, 0, out, decoder->error));
    tam_bitmap_give_validity(decoder, &node->validity, out);
    if (field->layout != TAM_LAYOUT_LIST)
        return 0;
    if (field->width == 4 && items > INT32_MAX)
        return TAM_FAIL(decoder->error, EOVERFLOW, "the lists of one batch have too many items");
    TAM_TRY(tam_growing_reserve(decoder, &node->offsets, field->width));
    tam_store_int(tam_growing_end(&node->offsets), 0, field->width, (int64_t)items);
    return tam_growing_give(decoder, &node->offsets, out, 1);
}
