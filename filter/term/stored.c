#include "filter/term/stored.h"

#include "arrow/strings.h"
#include "base/float16.h"
#include "filter/term/exact.h"
#include "filter/term/strip.h"
#include "filter/value/key.h"

static void drop_nulls(struct tam_strip *strip, const struct tam_stored *at)
{
    const void *validity = tam_validity(at->field, at->array);

    if (validity && !at->picks) {
        strip->kernels->bitmap.logic[TAM_AND](strip->live, validity, tam_stored_slot(at, 0),
                                              strip->n);
        return;
    }
    for (size_t i = tam_next_live(strip, 0); validity && i < strip->n;
         i = tam_next_live(strip, i + 1))
        if (!tam_bit(validity, tam_stored_slot(at, i)))
            tam_clear_bit(strip->live, i);
}

/* Goes through dictionaries and runs to the values, and drops the rows that are null on the way. */
static int decode(struct tam_strip *strip, struct tam_stored *at)
{
    for (drop_nulls(strip, at); at->field != tam_field_values(at->field); drop_nulls(strip, at)) {
        const struct tam_field *field = at->field;
        const struct ArrowArray *values =
            field->dictionary ? at->array->dictionary : at->array->children[1];
        size_t *picks = tam_strip_array(strip, sizeof *picks);

        if (!picks)
            return ENOMEM;
        for (size_t i = tam_next_live(strip, 0); i < strip->n; i = tam_next_live(strip, i + 1)) {
            const size_t slot = tam_stored_slot(at, i);

            picks[i] = field->dictionary ? (size_t)tam_int_at(field, at->array, slot)
                                         : tam_run_at(field, at->array, slot);
            if (picks[i] >= (size_t)values->length)
                tam_clear_bit(strip->live, i);
        }
        *at = (struct tam_stored){field->dictionary ? field->dictionary : &field->children[1],
                                  values, 0, picks};
    }
    return 0;
}

static int enter_field(struct tam_strip *strip, struct tam_stored *at,
                       const struct tam_field *field)
{
    at->base += (size_t)at->array->offset;
    at->array = at->array->children[field->position];
    at->field = field;
    return decode(strip, at);
}

static int find_column(struct tam_strip *strip, const struct tam_term *term,
                       struct tam_strip_values *x, struct tam_strip_values *out)
{
    size_t depth;

    (void)x;
    TAM_TRY(strip->find(strip, &term->column, &out->stored, &depth));
    TAM_TRY(decode(strip, &out->stored));
    for (; depth < term->column.depth; depth++)
        TAM_TRY(enter_field(strip, &out->stored, term->column.steps[depth]));
    return 0;
}

/* Returns the values side by side, at an aligned address if `aligned`; NULL when out of memory. */
static const uint8_t *fixed_values(const struct tam_strip *strip, const struct tam_stored *at,
                                   bool aligned)
{
    const size_t width = at->field->width;
    const uint8_t *first =
        at->picks ? NULL : tam_value_at(at->field, at->array, tam_stored_slot(at, 0));

    if (first && (!aligned || (uintptr_t)first % width == 0))
        return first;

    uint8_t *copy = tam_strip_array(strip, width);

    for (size_t i = tam_next_live(strip, 0); copy && i < strip->n; i = tam_next_live(strip, i + 1))
        memcpy(copy + i * width, tam_value_at(at->field, at->array, tam_stored_slot(at, i)), width);
    return copy;
}

static int load_bits(struct tam_strip *strip, const struct tam_stored *at,
                     struct tam_strip_values *out)
{
    int64_t *results = tam_strip_integers(strip, 1, out);

    for (size_t i = tam_next_live(strip, 0); results && i < strip->n;
         i = tam_next_live(strip, i + 1))
        results[i] = tam_bit(at->array->buffers[1], tam_stored_slot(at, i));
    return results ? 0 : ENOMEM;
}

static int load_integers(struct tam_strip *strip, const struct tam_stored *at, double bound,
                         struct tam_strip_values *out)
{
    const struct tam_field *field = at->field;
    const bool is_signed = field->type != TAM_TYPE_UINT, is_int64 = is_signed && field->width == 8;
    const uint8_t *values = fixed_values(strip, at, is_int64);
    uint64_t fitting[TAM_STRIP_ROWS / 64];

    if (values && is_int64) {
        *out = (struct tam_strip_values){.narrow = (const int64_t *)(const void *)values,
                                         .bound = bound};
        return 0;
    }

    int64_t *narrow = tam_strip_integers(strip, bound, out);

    if (!values || !narrow)
        return ENOMEM;
    strip->kernels->pair
        .to_int64[is_signed ? TAM_SIGNED : TAM_UNSIGNED][tam_width_of(field->width)](
            tam_mask_copy(fitting, strip->live, strip->n), narrow, values, strip->n, 1);
    if (!memcmp(fitting, strip->live, 8 * tam_words(strip->n)))
        return 0;

    struct tam_wide *wide = tam_strip_array(strip, sizeof *wide);

    for (size_t i = tam_next_live(strip, 0); wide && i < strip->n; i = tam_next_live(strip, i + 1))
        wide[i] = tam_wide_load(values + i * field->width, field->width, is_signed);
    *out = (struct tam_strip_values){.wide = wide};
    return wide ? 0 : ENOMEM;
}

/* The bounds of all terms above rest on the precision, so a value beyond it must not get through.
 */
static bool keep_precision(const struct tam_strip *strip, struct tam_wide limit,
                           struct tam_strip_values *values)
{
    if (values->narrow)
        return !tam_wide_fits_64(limit) ||
               tam_strip_try_bound(strip, values, (int64_t)limit.words[0] - 1);
    for (size_t i = tam_next_live(strip, 0); i < strip->n; i = tam_next_live(strip, i + 1))
        if (!tam_wide_less(values->wide[i], limit) ||
            !tam_wide_less(tam_wide_negate(limit), values->wide[i]))
            return false;
    return true;
}

static int load_exact(struct tam_strip *strip, const struct tam_term *term,
                      struct tam_strip_values *x, struct tam_strip_values *out)
{
    const struct tam_field *field = x->stored.field;

    if (field->type == TAM_TYPE_BOOL)
        return load_bits(strip, &x->stored, out);
    TAM_TRY(load_integers(strip, &x->stored, TAM_MIN(term->bound, 0x1p63), out));
    if (field->type == TAM_TYPE_DECIMAL && !keep_precision(strip, term->integer, out))
        return TAM_FAIL(strip->error, EINVAL,
                        "column %s: a value has more digits than its type, %s, allows", field->name,
                        tam_type_name(field).text);
    return 0;
}

static int load_reals(struct tam_strip *strip, const struct tam_term *term,
                      struct tam_strip_values *x, struct tam_strip_values *out)
{
    const size_t width = x->stored.field->width, n = strip->n;
    const void *values = fixed_values(strip, &x->stored, true);
    double *reals = width == 8 ? (double *)values : tam_strip_array(strip, sizeof *reals);

    (void)term;
    if (!values || !(out->reals = reals))
        return ENOMEM;
    for (size_t i = 0; width == 4 && i < n; i++)
        reals[i] = ((const float *)values)[i];
    for (size_t i = 0; width == 2 && i < n; i++)
        reals[i] = tam_float16_value(((const uint16_t *)values)[i]);
    return 0;
}

static int load_strings(struct tam_strip *strip, const struct tam_term *term,
                        struct tam_strip_values *x, struct tam_strip_values *out)
{
    const struct tam_stored *at = &x->stored;

    (void)term;
    if (!at->picks) {
        out->strings = tam_strings_at(at->field, at->array, tam_stored_slot(at, 0), strip->n);
        return 0;
    }

    tamis_string *strings = tam_strip_array(strip, sizeof *strings);

    if (!strings)
        return ENOMEM;
    for (size_t i = tam_next_live(strip, 0); i < strip->n; i = tam_next_live(strip, i + 1)) {
        const struct tam_bytes value = tam_bytes_at(at->field, at->array, tam_stored_slot(at, i));

        strings[i] = (tamis_string){(const char *)value.data, value.size};
    }
    return tam_strip_pack(strip, strings, out);
}

static const struct tam_primitive finding = {.run = find_column},
                                  loading_exact = {.run = load_exact},
                                  loading_reals = {.run = load_reals},
                                  loading_strings = {.run = load_strings};

static struct tam_term exact_model(const struct tam_field *field)
{
    const int32_t seconds_scale = 3 * (int32_t)field->unit;
    struct tam_term model = {&loading_exact, .type = TAM_TERM_INTEGER};

    if (field->type == TAM_TYPE_DECIMAL) {
        const struct tam_wide limit =
            tam_wide_power_of_ten(TAM_MIN(field->precision, TAM_MOST_DIGITS));

        return (struct tam_term){&loading_exact, .type = TAM_TERM_DECIMAL, .scale = field->scale,
                                 .bound = tam_wide_size(limit), .integer = limit};
    }
    model.bound = field->type == TAM_TYPE_BOOL
                      ? 1
                      : (double)tam_low_bits(8 * field->width - (field->type != TAM_TYPE_UINT)) + 1;
    if (field->type == TAM_TYPE_BOOL || field->type == TAM_TYPE_DATE)
        model.type = field->type == TAM_TYPE_BOOL ? TAM_TERM_BOOL : TAM_TERM_DATE;
    if (field->type >= TAM_TYPE_TIME) {
        model.scale = seconds_scale;
        model.type = field->type == TAM_TYPE_TIME       ? TAM_TERM_TIME
                     : field->type == TAM_TYPE_DURATION ? TAM_TERM_DURATION
                     : *field->zone                     ? TAM_TERM_INSTANT
                                                        : TAM_TERM_WALL;
    }
    return model;
}

/* Makes a term of stored rows, and then one of their values if they have an order. */
static const struct tam_term *load(struct tam_maker *m, struct tam_term model,
                                   const struct tam_field *stored,
                                   const struct tam_term *const *arguments, size_t n_arguments)
{
    const struct tam_field *field = model.field = tam_field_values(stored);

    if (field->type == TAM_TYPE_NULL)
        return &tam_null_term;
    if (field->type == TAM_TYPE_UNION)
        return tam_maker_fail(m, ENOTSUP, "computing with a union");
    model.type = TAM_TERM_STORED;

    const struct tam_term *x = tam_term_make(m, model, arguments, n_arguments);

    if (!tam_type_has_order(field->type))
        return x;
    if (tam_type_is_bytes(field->type))
        return tam_term_unary(
            m,
            (struct tam_term){&loading_strings, .type = field->type == TAM_TYPE_STRING
                                                            ? TAM_TERM_STRING
                                                            : TAM_TERM_BINARY},
            x);
    if (field->type == TAM_TYPE_FLOAT)
        return tam_term_unary(m,
                              (struct tam_term){&loading_reals, .type = field->width == 8
                                                                            ? TAM_TERM_FLOAT64
                                                                            : TAM_TERM_FLOAT32},
                              x);
    x = tam_term_unary(m, exact_model(field), x);
    if (field->type == TAM_TYPE_DATE && field->width == 8)
        return tam_exact_floor_divide(m, x, TAM_DAY / 1000000);
    return x->scale < 0 ? tam_exact_rescale(m, x, 0) : x;
}

const struct tam_term *tam_term_of_column(struct tam_maker *m, struct tam_column column)
{
    return load(m, (struct tam_term){&finding, .column = column}, tam_column_field(&column), NULL,
                0);
}

const struct tam_column *tam_column_found(const struct tam_term *term)
{
    return term->primitive == &finding ? &term->column : NULL;
}

const struct tam_column *tam_column_of_term(const struct tam_term *term)
{
    return term->primitive == &loading_exact ? tam_column_found(term->arguments[0]) : NULL;
}

static int find_field(struct tam_strip *strip, const struct tam_term *term,
                      struct tam_strip_values *x, struct tam_strip_values *out)
{
    out->stored = x->stored;
    return enter_field(strip, &out->stored, term->detail);
}

const struct tam_term *tam_stored_field(struct tam_maker *m, const struct tam_term *x,
                                        const struct tam_field *field)
{
    static const struct tam_primitive primitive = {"field", .run = find_field};

    return load(m, (struct tam_term){&primitive, .detail = field}, field, &x, 1);
}

/* Sets *out to the items, and returns their picks to fill in, or NULL when out of memory. */
static size_t *pick_items(const struct tam_strip *strip, const struct tam_stored *list,
                          struct tam_stored *out)
{
    size_t *picks = tam_strip_array(strip, sizeof *picks);

    *out = (struct tam_stored){list->field->children, list->array->children[0], 0, picks};
    return picks;
}

static int find_item(struct tam_strip *strip, const struct tam_term *term,
                     struct tam_strip_values *x, struct tam_strip_values *out)
{
    size_t *picks = pick_items(strip, &x->stored, &out->stored);

    (void)term;
    if (!picks)
        return ENOMEM;
    for (size_t i = tam_next_live(strip, 0); i < strip->n; i = tam_next_live(strip, i + 1)) {
        const struct tam_span items = tam_stored_items(&x->stored, i);
        const struct tam_wide index = tam_exact_at(&x[1], i);
        const size_t place =
            index.words[0] + (tam_wide_is_negative(index) ? items.length : SIZE_MAX);

        picks[i] = items.start + place;
        if (!tam_wide_fits_64(index) || place >= items.length)
            tam_clear_bit(strip->live, i);
    }
    return decode(strip, &out->stored);
}

const struct tam_term *tam_stored_item(struct tam_maker *m, const struct tam_term *list,
                                       const struct tam_term *index)
{
    static const struct tam_primitive primitive = {"item", .run = find_item};

    return load(m, (struct tam_term){.primitive = &primitive}, list->field->children,
                (const struct tam_term *[]){list, index}, 2);
}

static bool is_key(const struct tam_cell *stored, const struct tam_strip_values *keys, size_t row)
{
    const struct tam_bytes bytes = tam_bytes_at(stored->field, stored->array, stored->slot);

    if (tam_type_is_bytes(stored->field->type))
        return !tam_bytes_compare(bytes, tam_text_at(keys, row));
    return tam_wide_is_zero(tam_wide_subtract(
        tam_wide_load(bytes.data, bytes.size, stored->field->type == TAM_TYPE_INT),
        tam_exact_at(keys, row)));
}

static int find_value(struct tam_strip *strip, const struct tam_term *term,
                      struct tam_strip_values *x, struct tam_strip_values *out)
{
    struct tam_stored *entries = &out->stored;
    size_t *picks = pick_items(strip, &x->stored, entries);

    (void)term;
    if (!picks)
        return ENOMEM;
    for (size_t i = tam_next_live(strip, 0); i < strip->n; i = tam_next_live(strip, i + 1)) {
        const struct tam_span items = tam_stored_items(&x->stored, i);
        struct tam_cell key;

        for (picks[i] = items.start; picks[i] < items.start + items.length; picks[i]++)
            if (tam_cell_find(entries->field->children, entries->array->children[0],
                              tam_stored_slot(entries, i), &key) &&
                is_key(&key, &x[1], i))
                break;
        if (picks[i] == items.start + items.length)
            tam_clear_bit(strip->live, i);
    }
    return enter_field(strip, entries, &entries->field->children[1]);
}

const struct tam_term *tam_stored_value(struct tam_maker *m, const struct tam_term *map,
                                        const struct tam_term *key)
{
    static const struct tam_primitive primitive = {"value", .run = find_value};

    return load(m, (struct tam_term){.primitive = &primitive}, &map->field->children->children[1],
                (const struct tam_term *[]){map, key}, 2);
}

static int count_items(struct tam_strip *strip, const struct tam_term *term,
                       struct tam_strip_values *x, struct tam_strip_values *out)
{
    const struct tam_stored *list = &x->stored;
    int64_t *results = tam_strip_integers(strip, term->bound, out);

    if (results && !list->picks && list->field->layout == TAM_LAYOUT_LIST &&
        list->field->width == 4) {
        const void *offsets = tam_value_at(list->field, list->array, tam_stored_slot(list, 0));

        for (size_t i = 0, n = strip->n; i < n; i++)
            results[i] = tam_load_int(offsets, i + 1, 4) - tam_load_int(offsets, i, 4);
        return 0;
    }
    for (size_t i = tam_next_live(strip, 0); results && i < strip->n;
         i = tam_next_live(strip, i + 1))
        results[i] = (int64_t)tam_stored_items(list, i).length;
    return results ? 0 : ENOMEM;
}

const struct tam_term *tam_stored_length(struct tam_maker *m, const struct tam_term *x)
{
    static const struct tam_primitive primitive = {"length", .run = count_items};

    return tam_term_unary(
        m, (struct tam_term){&primitive, .type = TAM_TERM_INTEGER, .bound = 0x1p56}, x);
}
