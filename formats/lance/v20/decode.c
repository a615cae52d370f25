/* Buffers, and the arrays whose rows have one size. */
#include "formats/lance/v20/decode.h"

#include <stdlib.h>

#include "base/mask.h"
#include "formats/lance/blob.h"

struct inflated {
    struct tam_ref ref;
    struct tam_buffer *buffer;
    size_t size;
};

struct inflation {
    const struct tam_v20_decoder *decoder;
    const struct tam_v20_buffer *buffer;
};

static void destroy_inflated(struct tam_ref *ref)
{
    struct inflated *inflated = (struct inflated *)ref;

    if (inflated->buffer)
        tam_release(&inflated->buffer->ref);
    free(inflated);
}

static int inflate_into(const struct inflation *job, struct tam_bytes stored,
                        struct tam_general *codec, struct inflated *out)
{
    const struct tam_lance_context *context = job->decoder->context;
    const struct tam_v20_buffer *from = job->buffer;
    tamis_error *error = job->decoder->error;

    TAM_TRY(
        tam_general_size(codec, from->scheme, stored, context->max_buffer_size, &out->size, error));
    if (out->size < from->least_size)
        return TAM_FAIL(error, EINVAL, "a buffer decompresses to %zu bytes, but needs %zu",
                        out->size, from->least_size);
    TAM_TRY(tam_buffer_new(context->pool, out->size, &out->buffer, error));
    return tam_general_decode(codec, from->scheme, stored, out->buffer->data, out->size, error);
}

static int inflate(const void *context, struct tam_ref **out)
{
    const struct inflation *job = context;
    struct inflated *inflated = calloc(1, sizeof *inflated);
    struct tam_general codec = {0};

    if (!inflated)
        return tam_out_of_memory(job->decoder->error);
    tam_ref_init(&inflated->ref, destroy_inflated);

    struct tam_slice stored;
    int status =
        tam_lance_file_read(job->decoder->file, job->buffer->stored, &stored, job->decoder->error);

    if (!status)
        status = inflate_into(job, stored.bytes, &codec, inflated);
    tam_release(stored.owner);
    tam_general_clear(&codec);
    if (status)
        destroy_inflated(&inflated->ref);
    else
        *out = &inflated->ref;
    return status;
}

int tam_v20_inflate(const struct tam_v20_decoder *d, const struct tam_v20_buffer *buffer,
                    struct tam_slice *out)
{
    struct tam_ref *cached;

    *out = (struct tam_slice){0};
    TAM_TRY(tam_page_cache_get(d->cache, buffer->number, inflate, &(struct inflation){d, buffer},
                               &cached));

    const struct inflated *inflated = (const struct inflated *)cached;

    *out = (struct tam_slice){{inflated->buffer->data, inflated->size}, cached};
    return 0;
}

int tam_v20_load(const struct tam_v20_decoder *d, const struct tam_v20_buffer *buffer,
                 struct tam_extent range, const uint64_t *used, size_t used_bits,
                 struct tam_slice *out)
{
    if (buffer->is_compressed) {
        TAM_TRY(tam_v20_inflate(d, buffer, out));
        out->bytes = (struct tam_bytes){out->bytes.data + range.start, range.size};
        return 0;
    }
    *out = (struct tam_slice){0};
    TAM_TRY(tam_budget_spend(&d->shared->budget, range.size, d->error));
    range.start += buffer->stored.start;
    return tam_file_read_rows(d->file->stored, d->file->pool, range, used, used_bits, out,
                              d->error);
}

int tam_v20_alloc(const struct tam_v20_decoder *d, struct ArrowArray *array, size_t index,
                  size_t count, size_t width, void *data)
{
    if (width && count > d->context->max_buffer_size / width)
        return TAM_FAIL(d->error, EOVERFLOW, "%zu values of %zu bytes are above max_buffer_size",
                        count, width);
    TAM_TRY(tam_budget_spend(&d->shared->budget, count * width, d->error));

    const void *buffer = tam_array_alloc(array, index, d->context->pool, count * width);

    memcpy(data, &buffer, sizeof buffer);
    return buffer ? 0 : tam_out_of_memory(d->error);
}

void tam_v20_count_nulls(const struct tam_v20_decoder *d, struct ArrowArray *array)
{
    const size_t n = (size_t)array->length;

    if (array->buffers[0])
        array->null_count =
            (int64_t)(n - d->context->kernels.bitmap.count(array->buffers[0], 0, n));
    if (!array->null_count)
        array->buffers[0] = NULL;
}

int tam_v20_select(const struct tam_v20_decoder *d, const struct tam_field *field,
                   const struct ArrowArray *all, struct tam_rows rows, struct ArrowArray *out)
{
    const struct tam_selector selector = {&d->context->kernels, d->context->pool, NULL,
                                          .error = d->error};

    rows.start = 0;
    return tam_select(&selector, field, all, rows, out);
}

int tam_v20_expand(const struct tam_v20_decoder *d, const struct tam_field *field,
                   const struct tam_block *block, struct tam_rows rows, struct ArrowArray *out)
{
    struct tam_values values;

    tam_values_init(&values, d->shared, field, rows.length);

    int status = tam_values_add_needed(&values, block, rows);

    if (!status)
        status = tam_values_finish(&values, out);
    tam_values_free(&values);
    return status;
}

static int share_bits(const struct tam_v20_decoder *d, const struct tam_v20_buffer *buffer,
                      size_t start, size_t index, struct ArrowArray *out)
{
    const size_t n = (size_t)out->length, shift = start % 8;
    struct tam_slice bits;
    uint64_t *copy;
    int status = 0;

    TAM_TRY(tam_v20_load(d, buffer, (struct tam_extent){start / 8, (shift + n + 7) / 8}, NULL, 0,
                         &bits));
    if (!shift) {
        out->buffers[index] = bits.bytes.data;
        tam_array_keep(out, bits.owner);
    } else if (!(status = tam_v20_alloc(d, out, index, tam_words(n), sizeof *copy, &copy))) {
        d->context->kernels.bitmap.logic[TAM_COPY](copy, bits.bytes.data, shift, n);
    }
    tam_release(bits.owner);
    return status;
}

/* Old writers did not align their buffers, and some consumers insist. */
static int share_values(const struct tam_v20_decoder *d, const struct tam_v20_array *array,
                        size_t start, struct ArrowArray *out)
{
    const size_t width = array->field->width, n = (size_t)out->length;
    const size_t alignment =
        array->field->type == TAM_TYPE_BINARY ? 1 : (size_t)1 << tam_lowest_bit(width | 16);
    struct tam_slice data;
    void *copy;
    int status = 0;

    TAM_TRY(tam_v20_load(d, &array->data, (struct tam_extent){start * width, n * width}, d->used,
                         d->used_bits, &data));

    const uint8_t *values = data.bytes.data;

    if ((uintptr_t)values % alignment == 0) {
        out->buffers[1] = values;
        tam_array_keep(out, data.owner);
    } else if (!(status = tam_v20_alloc(d, out, 1, n, width, &copy))) {
        memcpy(copy, values, n * width);
    }
    tam_release(data.owner);
    return status;
}

static int share(const struct tam_v20_decoder *d, const struct tam_v20_array *array, size_t start,
                 size_t n, struct ArrowArray *out)
{
    const struct tam_field *field = array->field;
    struct tam_v20_decoder inner = *d;

    TAM_TRY(tam_array_new(field, n, 0, out, d->error));
    if (array->has_validity) {
        TAM_TRY(share_bits(d, &array->validity, start, 0, out));
        tam_v20_count_nulls(d, out);
    }
    if (field->layout == TAM_LAYOUT_BITS)
        return share_bits(d, &array->data, start, 1, out);
    if (field->layout == TAM_LAYOUT_FIXED)
        return share_values(d, array, start, out);
    if (!field->width)
        return tam_lance_nulls(d->context, field->children, 0, out->children[0], d->error);
    inner.needed = NULL;
    inner.accepts_codes = false;
    return tam_v20_decode(&inner, array->items,
                          tam_all_rows(start * field->width, n * field->width), out->children[0]);
}

static int decode_flat(const struct tam_v20_decoder *d, const struct tam_v20_array *array,
                       struct tam_rows rows, struct ArrowArray *out)
{
    struct tam_v20_decoder sparse = *d;
    struct ArrowArray all = {0};

    if (rows.mask || d->needed) {
        sparse.used = rows.mask ? rows.mask : d->needed;
        sparse.used_bits = rows.length;
    }
    if (!rows.mask)
        return share(&sparse, array, rows.start, rows.length, out);

    int status = share(&sparse, array, rows.start, rows.length, &all);

    if (!status)
        status = tam_v20_select(d, array->field, &all, rows, out);
    tam_array_release(&all);
    return status;
}

static TAM_INLINE void gather(uint8_t *to, const uint8_t *from, size_t stride, size_t size,
                              struct tam_rows rows)
{
    for (size_t i = 0; i < rows.length; i++) {
        if (rows.mask && (i = tam_next_set(rows.mask, i, rows.length)) == rows.length)
            break;
        memcpy(to, from + i * stride, size);
        to += size;
    }
}

/* `from` is the field in the first of the rows. */
static int unpack_field(const struct tam_v20_decoder *d, const struct tam_field *field,
                        const uint8_t *from, size_t stride, struct tam_rows rows,
                        struct ArrowArray *out)
{
    const size_t size = tam_v20_packed_size(field);
    size_t n = rows.count;
    uint8_t *to;

    for (; field->layout == TAM_LAYOUT_FIXED_LIST; field = field->children) {
        TAM_TRY(tam_array_new(field, n, 0, out, d->error));
        n *= field->width;
        out = out->children[0];
    }
    TAM_TRY(tam_array_new(field, n, 0, out, d->error));
    TAM_TRY(tam_v20_alloc(d, out, 1, rows.count, size, &to));
    if (size == 4)
        gather(to, from, stride, 4, rows);
    else if (size == 8)
        gather(to, from, stride, 8, rows);
    else
        gather(to, from, stride, size, rows);
    return 0;
}

static int unpack_fields(const struct tam_v20_decoder *d, const struct tam_v20_array *array,
                         const uint8_t *from, struct tam_rows rows, struct ArrowArray *out)
{
    TAM_TRY(tam_array_new(array->field, rows.count, 0, out, d->error));
    for (size_t i = 0; i < array->field->n_children; i++) {
        const struct tam_field *child = &array->field->children[i];

        if (d->wanted[child->id - array->field->id])
            TAM_TRY(unpack_field(d, child, from, array->stride, rows, out->children[i]));
        from += tam_v20_packed_size(child);
    }
    return 0;
}

/* A null has the position 1 and no size. */
static int find_null_blobs(const struct tam_v20_decoder *d, const uint8_t *pairs,
                           struct tam_rows rows, struct ArrowArray *out)
{
    uint64_t *valid;

    TAM_TRY(tam_v20_alloc(d, out, 0, tam_words(rows.count), sizeof *valid, &valid));
    tam_mask_fill(valid, rows.count);
    for (size_t i = 0, row = 0; i < rows.length; i++) {
        if (rows.mask && !tam_bit(rows.mask, i))
            continue;
        if (tam_load_uint(pairs, 2 * i, 8) == 1 && !tam_load_uint(pairs, 2 * i + 1, 8))
            tam_clear_bit(valid, row);
        row++;
    }
    tam_v20_count_nulls(d, out);
    return 0;
}

static int unpack_old_blobs(const struct tam_v20_decoder *d, const struct tam_v20_array *array,
                            const uint8_t *pairs, struct tam_rows rows, struct ArrowArray *out)
{
    TAM_TRY(tam_array_new(array->field, rows.count, 0, out, d->error));
    for (size_t i = 0; i < TAM_BLOB_MEMBERS; i++) {
        const struct tam_field *child = &array->field->children[i];
        struct ArrowArray *member = out->children[i];

        if (!d->wanted[child->id - array->field->id])
            continue;
        if (i == TAM_BLOB_POSITION || i == TAM_BLOB_SIZE) {
            TAM_TRY(unpack_field(d, child, pairs + (i - TAM_BLOB_POSITION) * child->width,
                                 array->stride, rows, member));
        } else {
            /* Nulls are zeros or empty strings underneath. */
            TAM_TRY(tam_lance_nulls(d->context, child, rows.count, member, d->error));
            member->buffers[0] = NULL;
            member->null_count = 0;
        }
    }
    return find_null_blobs(d, pairs, rows, out);
}

static int decode_packed(const struct tam_v20_decoder *d, const struct tam_v20_array *array,
                         struct tam_rows rows, struct ArrowArray *out)
{
    const struct tam_extent range = {rows.start * array->stride, rows.length * array->stride};
    struct tam_slice packed;

    TAM_TRY(tam_v20_load(d, &array->data, range, rows.mask, rows.length, &packed));

    const int status = (array->kind == TAM_V20_OLD_BLOBS ? unpack_old_blobs : unpack_fields)(
        d, array, packed.bytes.data, rows, out);

    tam_release(packed.owner);
    return status;
}

int tam_v20_decode(const struct tam_v20_decoder *d, const struct tam_v20_array *array,
                   struct tam_rows rows, struct ArrowArray *out)
{
    switch (array->kind) {
    case TAM_V20_NULLS:
        /* These take no room in the file, so its size does not bound them. */
        if (rows.count / 8 > d->context->max_buffer_size)
            return TAM_FAIL(d->error, EOVERFLOW, "%zu nulls are above max_buffer_size", rows.count);
        return tam_lance_nulls(d->context, array->field, rows.count, out, d->error);
    case TAM_V20_PACKED:
    case TAM_V20_OLD_BLOBS:
        return decode_packed(d, array, rows, out);
    case TAM_V20_STRINGS:
        return tam_v20_decode_strings(d, array, rows, out);
    case TAM_V20_DICTIONARY:
    case TAM_V20_FEW_STRINGS:
        return tam_v20_decode_dictionary(d, array, rows, out);
    default:
        return decode_flat(d, array, rows, out);
    }
}
