#include "formats/folder/adapt.h"

#include "arrow/rescale.h"
#include "arrow/view.h"
#include "base/mask.h"
#include "formats/folder/unify.h"

bool tam_can_cast(const struct tam_field *from, const struct tam_field *to)
{
    const bool is_integer = from->type == TAM_TYPE_INT || from->type == TAM_TYPE_UINT;

    if (to->type == TAM_TYPE_INT)
        return is_integer;
    if (from->type != to->type || (to->type == TAM_TYPE_TIMESTAMP && !*from->zone != !*to->zone))
        return false;
    if (to->type == TAM_TYPE_UINT || to->type == TAM_TYPE_FLOAT)
        return from->width <= to->width;
    return tam_can_rescale(from, to);
}

bool tam_can_copy_strings(const struct tam_field *from, const struct tam_field *to)
{
    return from->type == to->type &&
           (to->layout == TAM_LAYOUT_BYTES || to->layout == TAM_LAYOUT_VIEW);
}

bool tam_can_adapt_children(const struct tam_field *from, const struct tam_field *to)
{
    return from->type == to->type && from->layout == to->layout &&
           (to->layout == TAM_LAYOUT_STRUCT || to->layout == TAM_LAYOUT_LIST ||
            (to->layout == TAM_LAYOUT_FIXED_LIST && from->width == to->width));
}

bool tam_can_be_absent(const struct tam_field *field)
{
    for (size_t i = 0; i < field->n_children; i++)
        if (!tam_can_be_absent(&field->children[i]))
            return false;
    return field->type != TAM_TYPE_UNION && field->type != TAM_TYPE_RUN_END &&
           (!field->dictionary || tam_can_be_absent(field->dictionary));
}

struct tam_bytes tam_fill_of(struct tam_fills fills, const struct tam_field *field)
{
    for (size_t i = 0; i < fills.count; i++)
        if (fills.items[i].id == field->id)
            return fills.items[i].value;
    return (struct tam_bytes){0};
}

/* The key and the value of a map's entry go by position. */
static int find_child(const struct tam_field *from, const struct tam_field *to, size_t i,
                      bool is_map_entry, const struct tam_field **out, tamis_error *error)
{
    *out = &from->children[i];
    return is_map_entry ? 0 : tam_counterpart(to, i, from, out, error);
}

/* A reader needs some leaf to tell which rows of a struct are null. */
static void want_first_leaf(const struct tam_field *field, uint8_t *stored)
{
    size_t depth = 0;

    for (; field->layout == TAM_LAYOUT_STRUCT && field->n_children; field = field->children)
        depth++;
    memset(stored, 1, depth + field->n_ids);
}

static int map_wanted(const struct tam_field *from, const struct tam_field *to, bool is_map_entry,
                      const uint8_t *wanted, uint8_t *stored, tamis_error *error)
{
    bool has_child = false;

    if (!tam_can_adapt_children(from, to)) {
        memset(stored, 1, from->n_ids);
        return 0;
    }
    *stored = 1;
    for (size_t i = 0; i < to->n_children; i++) {
        const struct tam_field *ours = &to->children[i], *theirs = NULL;

        if (wanted[ours->id - to->id])
            TAM_TRY(find_child(from, to, i, is_map_entry, &theirs, error));
        if (theirs)
            TAM_TRY(map_wanted(theirs, ours, to->type == TAM_TYPE_MAP, wanted + (ours->id - to->id),
                               stored + (theirs->id - from->id), error));
        has_child |= theirs != NULL;
    }
    if (!has_child)
        want_first_leaf(from, stored);
    return 0;
}

int tam_adapt_wanted(const struct tam_field *from, const struct tam_field *to,
                     const uint8_t *wanted, uint8_t *stored, tamis_error *error)
{
    return map_wanted(from, to, false, wanted, stored, error);
}

static int alloc_zeros(const struct tam_selector *s, struct ArrowArray *array, size_t index,
                       size_t size)
{
    void *buffer = tam_array_alloc(array, index, s->pool, size);

    if (!buffer)
        return tam_out_of_memory(s->error);
    memset(buffer, 0, size);
    return 0;
}

/* Zeros are valid in every buffer: empty strings and lists. Under a null parent, a field that
 * allows no nulls has such blanks instead. */
static int make_nulls(const struct tam_selector *s, const struct tam_field *field, size_t n,
                      struct ArrowArray *out)
{
    const size_t row_bytes = field->layout == TAM_LAYOUT_BITS ? 1 : field->width;
    size_t below = field->layout == TAM_LAYOUT_STRUCT ? n : 0;

    if (field->layout == TAM_LAYOUT_FIXED_LIST)
        below = n * field->width;
    if (below > INT32_MAX || (field->layout == TAM_LAYOUT_FIXED && n * row_bytes > INT32_MAX))
        return TAM_FAIL(s->error, EOVERFLOW, "the nulls of one batch would take too much memory");
    TAM_TRY(tam_array_new(field, n, 0, out, s->error));
    if (field->flags & ARROW_FLAG_NULLABLE || field->dictionary)
        out->null_count = (int64_t)n;
    if (out->null_count && out->n_buffers)
        TAM_TRY(alloc_zeros(s, out, 0, 8 * tam_words(n)));
    for (size_t i = 1; i < (size_t)out->n_buffers; i++)
        TAM_TRY(alloc_zeros(s, out, i, i == 1 || field->n_children ? (n + 1) * row_bytes : 0));
    for (size_t i = 0; i < field->n_children; i++)
        TAM_TRY(make_nulls(s, &field->children[i], below, out->children[i]));
    return field->dictionary ? make_nulls(s, field->dictionary, 0, out->dictionary) : 0;
}

/* Strings to copy: the rows of an array, or else one value for every row. */
struct strings {
    const struct tam_field *field;
    const struct ArrowArray *array;
    struct tam_bytes constant;
};

/* Returns false for a null. */
static bool string_at(const struct strings *from, size_t row, struct tam_bytes *out)
{
    struct tam_cell cell;

    *out = from->constant;
    if (!from->array)
        return true;
    if (!tam_cell_find(from->field, from->array, row, &cell))
        return false;
    *out = tam_bytes_at(cell.field, cell.array, cell.slot);
    return true;
}

static void write_view(uint8_t *out, struct tam_bytes value, size_t offset)
{
    const bool is_inline = value.size <= TAM_VIEW_INLINE;

    memcpy(out,
           &(struct tam_view){.size = (uint32_t)value.size,
                              .offset = is_inline ? 0 : (uint32_t)offset},
           sizeof(struct tam_view));
    if (value.size)
        memcpy(out + offsetof(struct tam_view, prefix), value.data, is_inline ? value.size : 4);
}

static int copy_strings(const struct tam_selector *s, const struct strings *from,
                        const struct tam_field *to, size_t n, struct ArrowArray *out)
{
    const bool has_views = to->layout == TAM_LAYOUT_VIEW;
    const size_t least = has_views ? TAM_VIEW_INLINE + 1 : 1; /* of a string in the data */
    struct tam_bytes value;
    size_t total = 0, filled = 0;

    for (size_t row = 0; row < n; row++)
        total += string_at(from, row, &value) && value.size >= least ? value.size : 0;
    if (total > INT32_MAX && (n > 1 || to->width != 8))
        return TAM_FAIL(s->error, EOVERFLOW, "the strings of one batch have over 2 GiB");
    TAM_TRY(tam_array_new(to, n, has_views, out, s->error));

    uint64_t *validity = tam_array_alloc(out, 0, s->pool, 8 * tam_words(n));
    uint8_t *rows = tam_array_alloc(out, 1, s->pool, (n + 1) * to->width);
    uint8_t *data = tam_array_alloc(out, 2, s->pool, total);
    void *sizes = has_views ? tam_array_alloc(out, 3, s->pool, sizeof(int64_t)) : rows;

    if (!validity || !rows || !data || !sizes)
        return tam_out_of_memory(s->error);
    tam_mask_fill(validity, n);
    for (size_t row = 0; row < n; row++) {
        if (!string_at(from, row, &value)) {
            tam_clear_bit(validity, row);
            out->null_count++;
        }
        if (has_views)
            write_view(rows + row * to->width, value, filled);
        else
            tam_store_int(rows, row, to->width, (int64_t)filled);
        if (value.size >= least) {
            memcpy(data + filled, value.data, value.size);
            filled += value.size;
        }
    }
    tam_store_int(sizes, has_views ? 0 : n, has_views ? sizeof(int64_t) : to->width,
                  (int64_t)total);
    return 0;
}

static int repeat_bit(const struct tam_selector *s, const struct tam_field *type, bool value,
                      size_t n, struct ArrowArray *out)
{
    TAM_TRY(tam_array_new(type, n, 0, out, s->error));
    TAM_TRY(alloc_zeros(s, out, 1, 8 * tam_words(n)));
    if (value)
        tam_mask_fill((uint64_t *)out->buffers[1], n);
    return 0;
}

int tam_repeat(const struct tam_selector *selector, const struct tam_field *type,
               struct tam_bytes value, size_t n, struct ArrowArray *out)
{
    if (!value.data && !tam_can_be_absent(type))
        return TAM_FAIL(selector->error, EINVAL,
                        "it is missing, and %s cannot be filled with nulls",
                        tam_type_name(type).text);
    if (!value.data)
        return make_nulls(selector, type, n, out);
    if (type->layout == TAM_LAYOUT_BITS)
        return repeat_bit(selector, type, *value.data, n, out);
    if (type->layout != TAM_LAYOUT_FIXED)
        return copy_strings(selector, &(struct strings){.constant = value}, type, n, out);
    TAM_TRY(tam_array_new(type, n, 0, out, selector->error));

    uint8_t *values = tam_array_alloc(out, 1, selector->pool, n * value.size);

    if (!values)
        return tam_out_of_memory(selector->error);
    if (n)
        memcpy(values, value.data, value.size);
    for (size_t done = 1; done < n; done *= 2)
        memcpy(values + done * value.size, values, TAM_MIN(done, n - done) * value.size);
    return 0;
}

static void forget(struct ArrowArray *array)
{
    array->release = NULL;
}

/* Some rows of an array, which own nothing. */
static struct ArrowArray slice(const struct ArrowArray *array, struct tam_span rows)
{
    struct ArrowArray part = *array;

    part.offset += (int64_t)rows.start;
    part.length = (int64_t)rows.length;
    if (part.null_count && part.length != array->length)
        part.null_count = -1;
    part.release = forget;
    return part;
}

/* Where the conversion stands in the two types. `wanted` is NULL within a dictionary. */
struct step {
    const struct tam_field *from, *to;
    const uint8_t *wanted;
    const struct tam_fills *fills;
    bool is_map_entry;
};

static int adapt(const struct tam_selector *s, struct step at, struct ArrowArray array,
                 struct ArrowArray *out);

/* Sets *items to the rows of the child that the lists hold. */
static int rebase_offsets(const struct tam_selector *s, struct step at,
                          const struct ArrowArray *array, struct ArrowArray *out,
                          struct tam_span *items)
{
    const size_t n = (size_t)array->length, first = (size_t)array->offset;
    void *offsets = tam_array_alloc(out, 1, s->pool, (n + 1) * at.to->width);

    if (!offsets)
        return tam_out_of_memory(s->error);
    *items = (struct tam_span){n ? tam_offset_at(at.from, array, first) : 0, 0};
    tam_store_int(offsets, 0, at.to->width, 0);
    for (size_t i = 1; i <= n; i++) {
        items->length = tam_offset_at(at.from, array, first + i) - items->start;
        tam_store_int(offsets, i, at.to->width, (int64_t)items->length);
    }
    if (at.to->width == 4 && items->length > INT32_MAX)
        return TAM_FAIL(s->error, EOVERFLOW, "the lists of one batch have too many items");
    return 0;
}

static int adapt_children(const struct tam_selector *s, struct step at,
                          const struct ArrowArray *array, struct ArrowArray *out)
{
    const struct tam_field *from = at.from, *to = at.to;
    const size_t n = (size_t)array->length,
                 each = to->layout == TAM_LAYOUT_FIXED_LIST ? to->width : 1;
    struct tam_span below = {(size_t)array->offset * each, n * each};

    TAM_TRY(tam_array_new(to, n, 0, out, s->error));
    if (tam_validity(from, array)) {
        uint64_t *validity = tam_array_alloc(out, 0, s->pool, 8 * tam_words(n));

        if (!validity)
            return tam_out_of_memory(s->error);
        s->kernels->bitmap.logic[TAM_COPY](validity, array->buffers[0], (size_t)array->offset, n);
        out->null_count = (int64_t)(n - s->kernels->bitmap.count(validity, 0, n));
    }
    if (to->layout == TAM_LAYOUT_LIST)
        TAM_TRY(rebase_offsets(s, at, array, out, &below));
    for (size_t i = 0; i < to->n_children; i++) {
        const struct tam_field *ours = &to->children[i];
        struct step next = {.to = ours,
                            .wanted = at.wanted ? at.wanted + (ours->id - to->id) : NULL,
                            .fills = at.fills,
                            .is_map_entry = to->type == TAM_TYPE_MAP};

        if (next.wanted && !*next.wanted)
            continue;
        TAM_TRY(find_child(from, to, i, at.is_map_entry, &next.from, s->error));
        TAM_TRY(next.from
                    ? adapt(s, next, slice(array->children[next.from->position], below),
                            out->children[i])
                    : tam_repeat(s, ours,
                                 at.fills ? tam_fill_of(*at.fills, ours) : (struct tam_bytes){0},
                                 below.length, out->children[i]));
    }
    return 0;
}

static int cast(const struct tam_selector *s, const struct tam_field *from,
                const struct tam_field *to, const struct ArrowArray *array, struct ArrowArray *out)
{
    return tam_rescale(s, from, to, false, array, NULL, out, &(size_t){0});
}

static int adapt_dictionary(const struct tam_selector *s, struct step at,
                            const struct ArrowArray *array, struct ArrowArray *out)
{
    const struct tam_span all = {0, (size_t)array->dictionary->length};
    struct tam_field codes = *at.from;

    codes.dictionary = NULL;
    TAM_TRY(cast(s, &codes, at.to, array, out));
    return adapt(s, (struct step){.from = at.from->dictionary, .to = at.to->dictionary},
                 slice(array->dictionary, all), out->dictionary);
}

static int adapt(const struct tam_selector *s, struct step at, struct ArrowArray array,
                 struct ArrowArray *out)
{
    const struct tam_field *values = tam_field_values(at.from), *to = at.to;
    const size_t n = (size_t)array.length;

    if (tam_is_same_type(at.from, to)) {
        *out = array;
        return 0;
    }
    if (at.from->type == TAM_TYPE_NULL)
        return tam_repeat(s, to, (struct tam_bytes){0}, n, out);
    if (at.from->dictionary && to->dictionary && tam_can_cast(at.from, to))
        return adapt_dictionary(s, at, &array, out);
    if (tam_can_adapt_children(at.from, to))
        return adapt_children(s, at, &array, out);
    if (tam_can_copy_strings(values, to))
        return copy_strings(s, &(struct strings){.field = at.from, .array = &array}, to, n, out);
    if (!to->dictionary && tam_can_cast(values, to))
        return cast(s, at.from, to, &array, out);
    if (at.fills && values->type == TAM_TYPE_DATE && to->type == TAM_TYPE_TIMESTAMP && !*to->zone)
        return cast(s, at.from, to, &array, out);
    return TAM_FAIL(s->error, EINVAL, "it is %s, not %s", tam_type_name(at.from).text,
                    tam_type_name(to).text);
}

int tam_adapt(const struct tam_selector *selector, const struct tam_field *from,
              const struct tam_field *to, const uint8_t *wanted, const struct tam_fills *fills,
              const struct ArrowArray *array, struct ArrowArray *out)
{
    TAM_TRY(adapt(selector, (struct step){from, to, wanted, fills, false},
                  slice(array, (struct tam_span){0, (size_t)array->length}), out));
    tam_array_keep(out, selector->owner);
    return 0;
}
