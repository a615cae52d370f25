#include "filter/keys.h"

#include "arrow/view.h"

/* A column of fewer bytes is still in the cache after all its tiles have been tested. */
#define LEAST_BYTES ((size_t)512 << 10)

int tam_keys_begin(struct tam_keys *keys, const struct tam_selector *selector,
                   const struct tam_field *output, const uint8_t *tested,
                   const struct ArrowArray *batch, struct tam_rows first_tile)
{
    const size_t rows = (size_t)batch->length, count = first_tile.count;

    /* All or none suggests rows that cluster, which are shared or skipped rather than compacted. */
    if (!count || count == first_tile.length)
        return 0;
    keys->capacity = TAM_MIN((count + count / 8 + 32) * (rows / first_tile.length + 1), rows);
    for (size_t i = 0; i < output->n_children && keys->n_columns < TAM_MOST_KEYS; i++) {
        const struct tam_field *field = &output->children[i];
        const struct ArrowArray *array = batch->children[field->position];
        struct tam_compacted *column = &keys->columns[keys->n_columns];

        if (!tested[field->id] || field->layout != TAM_LAYOUT_FIXED || field->width > 16 ||
            tam_popcount(field->width) != 1 || rows * field->width < LEAST_BYTES)
            continue;
        column->values = tam_value_at(field, array, (size_t)(array->offset + batch->offset));
        column->mask = first_tile.mask;
        column->width = field->width;
        TAM_TRY(tam_buffer_new(selector->pool, keys->capacity * field->width, &column->buffer,
                               selector->error));
        keys->n_columns++;
    }
    return 0;
}

void tam_keys_add(struct tam_keys *keys, const struct tamis_kernels *kernels, struct tam_rows tile)
{
    if (keys->count + tile.count > keys->capacity)
        tam_keys_drop(keys);
    for (const struct tam_compacted *c = keys->columns; c < keys->columns + keys->n_columns; c++)
        kernels->compact.values[tam_width_of(c->width)](
            (uint8_t *)c->buffer->data + keys->count * c->width, c->values + tile.start * c->width,
            tile.mask, tile.length);
    keys->count += tile.count;
}

void tam_keys_finish(struct tam_keys *keys)
{
    if (keys->count < keys->capacity / 2)
        tam_keys_drop(keys);
}

void tam_keys_drop(struct tam_keys *keys)
{
    while (keys->n_columns)
        tam_release(&keys->columns[--keys->n_columns].buffer->ref);
}
