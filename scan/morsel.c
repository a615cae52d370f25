#include "scan/morsel.h"

#include "arrow/validate.h"

static bool takes_memory(const tamis_source *source)
{
    return source->reader.decodes || source->reader.copies;
}

static size_t view_bytes(const struct tam_field *field, const struct ArrowArray *array,
                         struct tam_span rows)
{
    const void *validity = tam_validity(field, array);
    const size_t first = (size_t)array->offset + rows.start;
    size_t in_buffers = 0, used = 0;

    for (size_t i = 0; i < tam_data_buffers(field, array); i++)
        in_buffers += tam_load_uint(array->buffers[array->n_buffers - 1], i, sizeof(int64_t));
    /* Large buffers may be shared with many other rows, so only these rows' strings count. */
    if (in_buffers <= TAM_MORSEL_BYTES / 8)
        return in_buffers;
    for (size_t slot = first; slot < first + rows.length; slot++)
        if (!validity || tam_bit(validity, slot))
            used += tam_load_uint(tam_value_at(field, array, slot), 0, sizeof(int32_t));
    return TAM_MIN(used, in_buffers);
}

/* About what some rows take, without their dictionaries. The children of list views, dense unions
 * and runs are read whole, so they are added to *fixed instead. */
static size_t count_bytes(const struct tam_field *field, const struct ArrowArray *array,
                          struct tam_span rows, size_t *fixed)
{
    const size_t slot = (size_t)array->offset + rows.start;
    size_t bytes = field->layout == TAM_LAYOUT_FIXED_LIST ? 0 : rows.length * field->width;

    if (!rows.length)
        return 0;
    /* A plain column that the reader gave as codes into a dictionary. */
    if (array->dictionary && !field->dictionary)
        return rows.length * sizeof(uint32_t);
    if (field->layout == TAM_LAYOUT_BYTES)
        bytes +=
            tam_offset_at(field, array, slot + rows.length) - tam_offset_at(field, array, slot);
    if (field->layout == TAM_LAYOUT_VIEW)
        bytes += view_bytes(field, array, rows);
    for (size_t i = 0; i < field->n_children; i++) {
        const struct tam_field *child = &field->children[i];
        const struct ArrowArray *below = array->children[child->position];

        if (field->layout == TAM_LAYOUT_LIST_VIEW || field->layout == TAM_LAYOUT_DENSE_UNION ||
            field->layout == TAM_LAYOUT_RUN_END) {
            const size_t whole =
                count_bytes(child, below, (struct tam_span){0, (size_t)below->length}, fixed);

            *fixed += whole;
        } else {
            bytes += count_bytes(child, below, tam_child_rows(field, array, i, rows), fixed);
        }
    }
    return bytes;
}

void tam_morsel_complete_request(const struct tam_morsel *morsel, const struct tam_field *field,
                                 struct tam_span rows, tamis_read_request *request)
{
    const size_t left = TAM_MORSEL_BYTES - TAM_MIN(morsel->bytes, TAM_MORSEL_BYTES);

    request->size = sizeof *request;
    request->column = (int64_t)field->position;
    request->start = morsel->start + (int64_t)rows.start;
    request->rows = (int64_t)rows.length;
    request->wanted += field->id;
    /* Every read gets a little, or a source that went past the budget would starve the rest. */
    request->max_bytes = morsel->rows > 1 ? (int64_t)TAM_MAX(left, TAM_MORSEL_BYTES / 1024) : 0;
    if (!request->selection)
        request->selected = request->rows;
}

int tam_morsel_read_blocks(const struct tam_morsel *morsel, const struct tam_field *field,
                           struct tam_span rows, tamis_read_request request,
                           struct tam_block_request *blocks, tamis_error *error)
{
    tam_morsel_complete_request(morsel, field, rows, &request);
    return morsel->chunk->fragment->source->reader.read_blocks(morsel->chunk, &request, blocks,
                                                               error);
}

int tam_morsel_read(struct tam_morsel *morsel, const struct tam_field *field,
                    tamis_read_request request, struct tam_held **out, tamis_error *error)
{
    tam_morsel_complete_request(morsel, field, (struct tam_span){0, morsel->rows}, &request);
    TAM_TRY(tam_chunk_read(morsel->chunk, field, &request, out, error));

    const struct ArrowArray *array = &(*out)->array;

    if (takes_memory(morsel->chunk->fragment->source))
        morsel->bytes += count_bytes(field, array, (struct tam_span){0, (size_t)array->length},
                                     &morsel->fixed_bytes);
    return 0;
}

/* The least that a row takes, which is in a double so that nothing overflows. */
static double least_bytes(const struct tam_field *field, const uint8_t *wanted)
{
    double below = 0;

    if (field->layout != TAM_LAYOUT_STRUCT && field->layout != TAM_LAYOUT_FIXED_LIST)
        return (double)field->width;
    for (size_t i = 0; i < field->n_children; i++)
        if (wanted[field->children[i].id])
            below += least_bytes(&field->children[i], wanted);
    return field->layout == TAM_LAYOUT_STRUCT ? below : below * (double)field->width;
}

size_t tam_morsel_fit(const tamis_source *source, const uint8_t *wanted)
{
    const double row = takes_memory(source) ? least_bytes(source->schema, wanted) : 0;
    size_t rows = (size_t)1 << 30;

    /* The default sizes of morsels are powers of two, so another power of two divides them with no
     * short remainder. Fixed-width values get half of the budget, which leaves some for strings. */
    while (rows > 1 && (double)rows * row > (double)TAM_MORSEL_BYTES / 2)
        rows /= 2;
    return rows;
}
