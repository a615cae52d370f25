/* Offsets from the ends that a page stores, and the strings that they lead to. */
#include "arrow/view.h"
#include "base/mask.h"
#include "formats/lance/v20/decode.h"

int tam_v20_check_total(const struct tam_v20_decoder *d, const struct tam_field *field,
                        size_t total)
{
    if (total > tam_low_bits(8 * field->width - 1))
        return TAM_FAIL(d->error, EOVERFLOW, "too much data for one array of %s",
                        tam_type_name(field).text);
    return 0;
}

int tam_v20_offsets_begin(const struct tam_v20_decoder *d, const struct tam_field *field,
                          size_t rows, struct ArrowArray *array, struct tam_v20_offsets *out)
{
    *out = (struct tam_v20_offsets){.field = field, .array = array};
    TAM_TRY(tam_array_new(field, rows, 0, array, d->error));
    TAM_TRY(tam_v20_alloc(d, array, 1, rows + 1, field->width, &out->offsets));
    tam_store_int(out->offsets, 0, field->width, 0);
    return 0;
}

static inline uint64_t unbiased(uint64_t null_bias, uint64_t end)
{
    return end - (end < null_bias ? 0 : null_bias);
}

int tam_v20_load_ends(const struct tam_v20_decoder *d, const struct tam_v20_array *array,
                      struct tam_rows rows, uint64_t limit, struct tam_v20_ends *out)
{
    const size_t first = rows.start ? rows.start - 1 : 0;
    const struct tam_extent range = {8 * first, 8 * (rows.start + rows.length - first)};

    *out = (struct tam_v20_ends){.first = first, .null_bias = array->null_bias, .limit = limit};
    return tam_v20_load(d, &array->ends, range, NULL, 0, &out->values);
}

static const uint8_t *end_of(struct tam_v20_ends ends, size_t row)
{
    return ends.values.bytes.data + 8 * (row - ends.first);
}

uint64_t tam_v20_start_of(struct tam_v20_ends ends, size_t row)
{
    return row ? unbiased(ends.null_bias, tam_load_uint(end_of(ends, row - 1), 0, 8)) : 0;
}

/* Each writes the ends plus `shift`, and returns a word whose top bit is set if an end is below the
 * one before, or is itself that large. This one is for rows without nulls, and vectorizes. */
static TAM_INLINE uint64_t copy_ends(uint8_t *restrict out, size_t width, const uint8_t *ends,
                                     size_t n, uint64_t first, uint64_t shift)
{
    const uint64_t head = tam_load_uint(ends, 0, 8);
    uint64_t faults = head | (head - first);

    tam_store_int(out, 0, width, (int64_t)(head + shift));
    for (size_t i = 1; i < n; i++) {
        const uint64_t end = tam_load_uint(ends, i, 8);

        faults |= end | (end - tam_load_uint(ends, i - 1, 8));
        tam_store_int(out, i, width, (int64_t)(end + shift));
    }
    return faults;
}

static TAM_INLINE uint64_t copy_nullable_ends(const struct tam_v20_offsets *to, size_t width,
                                              const uint8_t *ends, uint64_t null_bias, size_t n,
                                              uint64_t previous, uint64_t shift)
{
    uint8_t *offsets = to->offsets + width;
    uint64_t faults = 0;

    for (size_t row = to->rows, i = 0; i < n;) {
        const size_t word = row / 64, stop = TAM_MIN(n, i + 64 - row % 64);
        uint64_t nulls = 0;

        for (; i < stop; i++, row++) {
            const uint64_t stored = tam_load_uint(ends, i, 8);
            const uint64_t is_null = stored >= null_bias;
            const uint64_t end = stored - (null_bias & -is_null);

            nulls |= is_null << row % 64;
            faults |= end | (end - previous);
            previous = end;
            tam_store_int(offsets, row, width, (int64_t)(end + shift));
        }
        to->validity[word] &= ~nulls;
    }
    return faults;
}

static int disorder(const struct tam_v20_decoder *d)
{
    return TAM_FAIL(d->error, EINVAL, "the offsets of a page fall, or pass its end");
}

int tam_v20_offsets_append(const struct tam_v20_decoder *d, struct tam_v20_offsets *to,
                           struct tam_v20_ends ends, size_t start, size_t end)
{
    const size_t n = end - start, width = to->field->width, length = (size_t)to->array->length;
    const uint64_t first = tam_v20_start_of(ends, start), last = tam_v20_start_of(ends, end);
    const uint64_t shift = to->total - first;
    uint8_t *out = to->offsets + (to->rows + 1) * width;
    const uint8_t *stored = end_of(ends, start);
    uint64_t faults = UINT64_MAX;

    if (first > last || last > ends.limit)
        return disorder(d);
    TAM_TRY(tam_v20_check_total(d, to->field, last + shift));

    /* A null before a valid row makes the stored ends fall, which shows as a fault. */
    if (!to->validity && tam_load_uint(stored, n - 1, 8) < ends.null_bias)
        faults = width == 4 ? copy_ends(out, 4, stored, n, first, shift)
                            : copy_ends(out, 8, stored, n, first, shift);
    if (faults >> 63) {
        if (!to->validity) {
            TAM_TRY(tam_v20_alloc(d, to->array, 0, tam_words(length), 8, &to->validity));
            tam_mask_fill(to->validity, length);
        }
        faults = width == 4 ? copy_nullable_ends(to, 4, stored, ends.null_bias, n, first, shift)
                            : copy_nullable_ends(to, 8, stored, ends.null_bias, n, first, shift);
    }
    to->rows += n;
    to->total = last + shift;
    return faults >> 63 ? disorder(d) : 0;
}

/* A page of strings, with the ends of some rows. */
struct strings {
    const struct tam_v20_array *array;
    struct tam_v20_ends ends;
    struct tam_slice inflated; /* all its bytes, if they are compressed */
};

/* Only the strings in `used`, unless that is NULL, are sure to be read. */
static int share_strings(const struct tam_v20_decoder *d, const struct strings *page,
                         struct tam_rows rows, const uint64_t *used, struct ArrowArray *out)
{
    const struct tam_field *field = page->array->field;
    const uint64_t start = tam_v20_start_of(page->ends, rows.start);
    struct tam_v20_offsets to;
    struct tam_slice bytes;

    TAM_TRY(tam_v20_offsets_begin(d, field, rows.length, out, &to));
    TAM_TRY(tam_v20_offsets_append(d, &to, page->ends, rows.start, rows.start + rows.length));
    tam_v20_count_nulls(d, out);
    TAM_TRY(tam_budget_spend(&d->shared->budget, to.total, d->error));
    if (page->inflated.owner) {
        out->buffers[2] = page->inflated.bytes.data + start;
        tam_array_keep(out, page->inflated.owner);
        return 0;
    }

    const struct tam_extent span = {page->array->data.stored.start + start, to.total};

    TAM_TRY(tam_file_read_strings(d->file->stored, d->file->pool, span, used, rows.length,
                                  to.offsets, field->width, &bytes, d->error));
    out->buffers[2] = bytes.bytes.data;
    tam_array_keep(out, bytes.owner);
    tam_release(bytes.owner);
    return 0;
}

static int select_strings(const struct tam_v20_decoder *d, const struct strings *page,
                          struct tam_rows rows, struct ArrowArray *out)
{
    struct ArrowArray all = {0};

    /* FSST may decode rows that are not needed along with those that are. */
    if (!rows.mask)
        return share_strings(d, page, rows, page->array->fsst ? NULL : d->needed, out);

    int status = share_strings(d, page, rows, rows.mask, &all);

    if (!status)
        status = tam_v20_select(d, page->array->field, &all, rows, out);
    tam_array_release(&all);
    return status;
}

static int expand_fsst(const struct tam_v20_decoder *d, const struct tam_v20_array *array,
                       const struct ArrowArray *coded, struct ArrowArray *out)
{
    const size_t n = (size_t)coded->length;
    const struct tam_block block = {
        .kind = TAM_BLOCK_FSST,
        .count = n,
        .width = array->field->width,
        .data = {coded->buffers[2], tam_offset_at(array->field, coded, n)},
        .offsets = coded->buffers[1],
        .fsst = array->fsst};
    const struct tam_rows rows = {
        0, n, d->needed, d->needed ? d->context->kernels.bitmap.count(d->needed, 0, n) : n};
    void *validity;

    TAM_TRY(tam_v20_expand(d, array->field, &block, rows, out));
    if (!coded->null_count)
        return 0;
    TAM_TRY(tam_v20_alloc(d, out, 0, tam_words(n), 8, &validity));
    memcpy(validity, coded->buffers[0], tam_words(n) * 8);
    out->null_count = coded->null_count;
    return 0;
}

int tam_v20_decode_strings(const struct tam_v20_decoder *d, const struct tam_v20_array *array,
                           struct tam_rows rows, struct ArrowArray *out)
{
    const bool is_compressed = array->data.is_compressed;
    struct strings page = {.array = array};
    struct ArrowArray coded = {0};

    if (is_compressed)
        TAM_TRY(tam_v20_inflate(d, &array->data, &page.inflated));

    int status = tam_v20_load_ends(
        d, array, rows, is_compressed ? page.inflated.bytes.size : array->data.stored.size,
        &page.ends);

    if (!status)
        status = select_strings(d, &page, rows, array->fsst ? &coded : out);
    if (!status && array->fsst)
        status = expand_fsst(d, array, &coded, out);
    tam_array_release(&coded);
    tam_release(page.ends.values.owner);
    tam_release(page.inflated.owner);
    return status;
}
