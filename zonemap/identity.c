#include "zonemap/identity.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Arrow forbids changing an array that has been handed over, but NumPy cannot enforce that. These
 * many words of each buffer, spread evenly, show that one was refilled, sorted or rescaled. */
enum { SAMPLES = 32 };

struct hasher {
    XXH3_state_t state;
    bool by_content;
};

static void add_number(struct hasher *h, uint64_t number)
{
    XXH3_128bits_update(&h->state, &number, sizeof number);
}

/* Bytes [start, start + size) of a buffer, which may be NULL if there are none. */
static void add_bytes(struct hasher *h, const void *buffer, size_t start, size_t size)
{
    uint64_t samples[SAMPLES];

    add_number(h, size);
    if (!size)
        return;

    const uint8_t *bytes = (const uint8_t *)buffer + start;

    if (!h->by_content)
        add_number(h, (uintptr_t)bytes);
    if (h->by_content || size <= sizeof samples) {
        XXH3_128bits_update(&h->state, bytes, size);
        return;
    }
    for (size_t i = 0; i < SAMPLES; i++)
        memcpy(&samples[i], bytes + (size / 8 - 1) * i / (SAMPLES - 1) * 8, 8);
    XXH3_128bits_update(&h->state, samples, sizeof samples);
}

static void add_bits(struct hasher *h, const void *bitmap, size_t slot, size_t n)
{
    add_number(h, bitmap ? slot % 8 : 0);
    add_bytes(h, bitmap, slot / 8, bitmap ? (slot % 8 + n + 7) / 8 : 0);
}

static void add_rows(struct hasher *h, struct tam_descent at, size_t n);

/* Many batches may share one large dictionary, of which each should read only its own values. */
static void add_dictionary(struct hasher *h, struct tam_descent at, size_t n)
{
    const void *validity = tam_validity(at.field, at.array);
    const size_t size = (size_t)at.array->dictionary->length;

    if (!h->by_content || size <= n) {
        add_rows(h, tam_descent_decode(at, 0), size);
        return;
    }
    for (size_t slot = at.slot; slot < at.slot + n; slot++)
        if (!validity || tam_bit(validity, slot))
            add_rows(h, tam_descent_decode(at, (size_t)tam_int_at(at.field, at.array, slot)), 1);
}

/* Data buffers may be shared as dictionaries are. Their sizes are in a list that each export makes
 * anew, so its address says nothing. */
static void add_view_data(struct hasher *h, struct tam_descent at, size_t n)
{
    const void *validity = tam_validity(at.field, at.array);

    if (!h->by_content) {
        XXH3_128bits_update(&h->state, at.array->buffers + 2,
                            tam_data_buffers(at.field, at.array) * sizeof(void *));
        return;
    }
    for (size_t slot = at.slot; slot < at.slot + n; slot++) {
        if (validity && !tam_bit(validity, slot))
            continue;

        const struct tam_bytes value = tam_bytes_at(at.field, at.array, slot);

        if (value.size > TAM_VIEW_INLINE)
            add_bytes(h, value.data, 0, value.size);
    }
}

static void add_strings(struct hasher *h, struct tam_descent at, size_t n)
{
    const size_t start = tam_offset_at(at.field, at.array, at.slot);

    add_bytes(h, at.array->buffers[1], at.slot * at.field->width, (n + 1) * at.field->width);
    add_bytes(h, at.array->buffers[2], start,
              tam_offset_at(at.field, at.array, at.slot + n) - start);
}

static void add_runs(struct hasher *h, struct tam_descent at, size_t n)
{
    const size_t first = tam_run_at(at.field, at.array, at.slot);
    const size_t n_runs = tam_run_at(at.field, at.array, at.slot + n - 1) + 1 - first;
    const struct ArrowArray *ends = at.array->children[0];

    add_number(h, at.slot);
    add_rows(h,
             (struct tam_descent){.field = &at.field->children[0],
                                  .array = ends,
                                  .slot = (size_t)ends->offset + first},
             n_runs);
    add_rows(h, tam_descent_decode(at, first), n_runs);
}

/* All that decides the values of n rows, on the way down to them. */
static void add_rows(struct hasher *h, struct tam_descent at, size_t n)
{
    add_number(h, n);
    if (!n)
        return;
    do {
        XXH3_128bits_update(&h->state, at.field->format, strlen(at.field->format) + 1);
        add_bits(h, tam_validity(at.field, at.array), at.slot, n);
    } while (tam_descend(&at));

    if (at.field->layout == TAM_LAYOUT_RUN_END)
        add_runs(h, at, n);
    else if (at.field->layout == TAM_LAYOUT_BITS)
        add_bits(h, at.array->buffers[1], at.slot, n);
    else if (at.field->layout == TAM_LAYOUT_BYTES)
        add_strings(h, at, n);
    else
        add_bytes(h, at.array->buffers[1], at.slot * at.field->width, n * at.field->width);
    if (at.field->layout == TAM_LAYOUT_VIEW)
        add_view_data(h, at, n);
    if (at.field->dictionary)
        add_dictionary(h, at, n);
}

/* The column of the same names and type in another schema. `out` has room for its steps. */
static bool find_in(const struct tam_field *schema, const struct tam_column *column,
                    struct tam_column *out)
{
    for (size_t i = 0; i < column->depth; i++) {
        const struct tam_field *parent = i ? tam_field_values(out->steps[i - 1]) : schema;

        if (parent->type != TAM_TYPE_STRUCT ||
            !(out->steps[i] = tam_child_named(parent, column->steps[i]->name)))
            return false;
    }
    return tam_column_matches(out, column);
}

/* As tam_array_check() of the top-level column, but without a struct's other fields. */
static bool is_well_formed(const struct tam_column *column, const struct ArrowArray *array)
{
    for (size_t i = 0; i < column->depth; i++) {
        struct tam_field step = *column->steps[i];
        const size_t rows = (size_t)(array->offset + array->length);

        if (!array->children || (int64_t)step.position >= array->n_children)
            return false;
        array = array->children[step.position];
        if (step.type != TAM_TYPE_STRUCT)
            return !tam_array_check(&step, array, rows, NULL);
        step.n_children = 0;
        if (tam_array_check(&step, array, rows, NULL))
            return false;
    }
    return false;
}

static struct tam_identity identify(const struct tam_batch *batch, const struct tam_column *column,
                                    bool by_content)
{
    const struct ArrowArray *array = batch->array;
    const struct tam_field *steps[TAM_MAX_TYPE_DEPTH + 1];
    struct tam_column own = {steps, column->depth};
    struct hasher h;

    if (!find_in(batch->schema, column, &own) || tam_batch_check(batch->schema, array, NULL) ||
        !is_well_formed(&own, array))
        return (struct tam_identity){0};

    XXH3_INITSTATE(&h.state);
    XXH3_128bits_reset(&h.state);
    h.by_content = by_content;
    add_rows(&h,
             tam_descent_begin(&own, array->children[steps[0]->position], (size_t)array->offset),
             (size_t)array->length);

    const XXH128_hash_t digest = XXH3_128bits_digest(&h.state);

    return (struct tam_identity){{digest.low64, digest.high64}};
}

struct tam_identity tam_identify_buffers(const struct tam_batch *batch,
                                         const struct tam_column *column)
{
    return identify(batch, column, false);
}

struct tam_identity tam_identify_content(const struct tam_batch *batch,
                                         const struct tam_column *column)
{
    return identify(batch, column, true);
}
