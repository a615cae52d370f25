/* Decodes the pages that hold codes and a dictionary. */
#include <inttypes.h>

#include "arrow/view.h"
#include "formats/lance/v20/decode.h"

struct page {
    const struct tam_v20_decoder *decoder;
    const struct tam_v20_array *array;
};

/* The field of a dictionary of few strings, as the kernels take it. */
static const struct tam_field short_strings = {
    .name = "", .format = "z", .type = TAM_TYPE_BINARY, .layout = TAM_LAYOUT_BYTES, .width = 4};

/* Copies the strings, since the kernels read past them, and puts a null at code 0. */
static int prepare_strings(const struct tam_v20_decoder *d, const struct tam_field *field,
                           const struct ArrowArray *items, struct ArrowArray *out)
{
    const size_t count = (size_t)items->length, size = tam_offset_at(field, items, count);
    const void *validity = tam_validity(field, items);
    uint32_t *offsets;
    uint64_t *valid;
    void *bytes;

    TAM_TRY(tam_v20_check_total(d, &short_strings, size));
    TAM_TRY(tam_array_new(&short_strings, count + 1, 0, out, d->error));
    TAM_TRY(tam_v20_alloc(d, out, 0, tam_words(count + 1), sizeof *valid, &valid));
    TAM_TRY(tam_v20_alloc(d, out, 1, count + 2, sizeof *offsets, &offsets));
    TAM_TRY(tam_v20_alloc(d, out, 2, size, 1, &bytes));
    memcpy(bytes, items->buffers[2], size);
    tam_mask_fill(valid, count + 1);
    tam_clear_bit(valid, 0);
    offsets[0] = offsets[1] = 0;
    for (size_t i = 0; i < count; i++) {
        offsets[i + 2] = (uint32_t)tam_offset_at(field, items, i + 1);
        if (validity && !tam_bit(validity, i))
            tam_clear_bit(valid, i + 1);
    }
    out->null_count = items->null_count + 1;
    return 0;
}

static int make_dictionary(const void *context, struct tam_ref **out)
{
    const struct page *page = context;
    const struct tam_v20_array *items = page->array->items;
    const struct tam_v20_decoder d = {page->decoder->context, page->decoder->file,
                                      page->decoder->shared, .error = page->decoder->error};
    const struct tam_budget budget = d.shared->budget;
    const bool is_prepared = page->array->kind == TAM_V20_FEW_STRINGS;
    struct ArrowArray values = {0}, prepared = {0};
    struct tam_held *held;

    /* Asking for fewer rows would not make a dictionary any smaller. */
    d.shared->budget = TAM_NO_BUDGET;

    int status = items->rows ? tam_v20_decode(&d, items, tam_all_rows(0, items->rows), &values)
                             : tam_lance_nulls(d.context, items->field, 0, &values, d.error);

    if (!status && is_prepared)
        status = prepare_strings(&d, items->field, &values, &prepared);
    if (!status && !(status = tam_array_hold(is_prepared ? &prepared : &values, &held, d.error)))
        *out = &held->ref;
    d.shared->budget = budget;
    tam_array_release(&values);
    tam_array_release(&prepared);
    return status;
}

/* Sets *least to the least code that is not null, if there is one. */
static int check_codes(const struct page *page, const struct ArrowArray *codes, size_t count,
                       uint64_t *least)
{
    const struct tam_field *field = page->array->codes->field;
    const size_t n = (size_t)codes->length;
    struct tam_extremes extremes;

    page->decoder->context->kernels.minmax.numbers[TAM_UNSIGNED][tam_width_of(field->width)](
        &extremes, codes->buffers[1], tam_validity(field, codes), 0, n);
    *least = 0;
    if (extremes.null_count == n)
        return 0;

    const uint64_t greatest = tam_load_uint(&extremes.max, 0, field->width);

    *least = tam_load_uint(&extremes.min, 0, field->width);
    if (greatest >= count)
        return TAM_FAIL(page->decoder->error, EINVAL,
                        "the code %" PRIu64 " is outside its dictionary", greatest);
    return 0;
}

static bool is_valid(const struct tam_field *field, const struct ArrowArray *array, size_t row)
{
    return !array->null_count || (tam_field_has_validity(field) && tam_bit(array->buffers[0], row));
}

/* Lance stores a null as the code of a null value. Here it is the code that is null. */
static int recode(const struct page *page, const struct ArrowArray *codes,
                  const struct ArrowArray *values, struct ArrowArray *out)
{
    const struct tam_v20_decoder *d = page->decoder;
    const struct tam_field *field = page->array->field, *stored = page->array->codes->field;
    const size_t n = (size_t)codes->length;
    uint64_t *validity;
    void *keys;

    TAM_TRY(tam_v20_alloc(d, out, 0, tam_words(n), sizeof *validity, &validity));
    TAM_TRY(tam_v20_alloc(d, out, 1, n, field->width, &keys));
    tam_mask_fill(validity, n);
    for (size_t i = 0; i < n; i++) {
        uint64_t code = tam_load_uint(codes->buffers[1], i, stored->width);

        if (!is_valid(stored, codes, i) || !is_valid(field->dictionary, values, code)) {
            tam_clear_bit(validity, i);
            code = 0;
        }
        if (code > tam_last_code(field))
            return TAM_FAIL(d->error, EINVAL, "the code %" PRIu64 " is too large for %s", code,
                            tam_type_name(field).text);
        tam_store_int(keys, i, field->width, (int64_t)code);
    }
    tam_v20_count_nulls(d, out);
    return 0;
}

static int share_values(const struct page *page, const struct tam_field *field,
                        struct tam_held *values, size_t count, struct ArrowArray *out)
{
    TAM_TRY(
        tam_array_share(field, &values->array, 0, count, &values->ref, out, page->decoder->error));
    if (tam_field_has_validity(field))
        tam_v20_count_nulls(page->decoder, out);
    return 0;
}

/* Takes the codes if they serve as they are. */
static int answer_with_keys(const struct page *page, struct ArrowArray *codes,
                            struct tam_held *values, struct ArrowArray *out)
{
    const struct tam_field *field = page->array->field;
    size_t count = (size_t)values->array.length;
    struct tam_held *held;

    TAM_TRY(tam_array_new(field, (size_t)codes->length, 0, out, page->decoder->error));
    if (values->array.null_count || codes->null_count || count - 1 > tam_last_code(field) ||
        page->array->codes->field->width != field->width) {
        TAM_TRY(recode(page, codes, &values->array, out));
        /* The writer added a last value to stand for null. */
        count -= count && !is_valid(field->dictionary, &values->array, count - 1);
    } else {
        TAM_TRY(tam_array_hold(codes, &held, page->decoder->error));
        out->buffers[1] = held->array.buffers[1];
        tam_array_keep(out, &held->ref);
        tam_release(&held->ref);
    }
    return share_values(page, field->dictionary, values, count, out->dictionary);
}

static int mark_nulls(const struct tam_v20_decoder *d, const uint8_t *codes,
                      const struct ArrowArray *values, struct ArrowArray *out)
{
    const size_t n = (size_t)out->length;
    uint64_t *validity;

    TAM_TRY(tam_v20_alloc(d, out, 0, tam_words(n), sizeof *validity, &validity));
    tam_mask_fill(validity, n);
    for (size_t code = 0; code < (size_t)values->length; code++)
        if (!tam_bit(values->buffers[0], code))
            d->context->kernels.range.integers[TAM_W8](
                validity, codes, n, &(struct tam_range){{{code}}, {{code}}, true});
    tam_v20_count_nulls(d, out);
    return 0;
}

/* The codes of a page of few strings, and what make_dictionary() made of those strings. */
static struct tam_block block_of(const struct ArrowArray *codes, struct tam_held *values,
                                 struct tam_dictionary *dictionary)
{
    *dictionary = (struct tam_dictionary){&short_strings, values, (size_t)values->array.length,
                                          values->array.buffers[2], values->array.buffers[1]};
    return (struct tam_block){.count = (size_t)codes->length,
                              .width = 1,
                              .data = {codes->buffers[1], (size_t)codes->length},
                              .dictionary = dictionary};
}

static int answer_with_strings(const struct page *page, const struct ArrowArray *codes,
                               struct tam_held *values, struct ArrowArray *out)
{
    const struct tam_field *field = page->array->field;
    const struct tam_field coded = tam_field_coded(&short_strings);
    const bool keeps_codes = page->decoder->accepts_codes && field->width == short_strings.width;
    struct tam_dictionary dictionary;
    const struct tam_block block = block_of(codes, values, &dictionary);

    TAM_TRY(tam_v20_expand(page->decoder, keeps_codes ? &coded : field, &block,
                           tam_all_rows(0, block.count), out));
    return keeps_codes
               ? share_values(page, &short_strings, values, dictionary.count, out->dictionary)
               : 0;
}

static int answer(const struct page *page, struct ArrowArray *codes, struct tam_held *values,
                  struct ArrowArray *out)
{
    uint64_t least;

    TAM_TRY(check_codes(page, codes, (size_t)values->array.length, &least));
    if (page->array->kind == TAM_V20_DICTIONARY)
        return answer_with_keys(page, codes, values, out);
    TAM_TRY(answer_with_strings(page, codes, values, out));
    if (least && values->array.null_count == 1)
        return 0;
    return mark_nulls(page->decoder, codes->buffers[1], &values->array, out);
}

int tam_v20_decode_dictionary(const struct tam_v20_decoder *d, const struct tam_v20_array *array,
                              struct tam_rows rows, struct ArrowArray *out)
{
    const struct page page = {d, array};
    struct tam_v20_decoder every_code = *d; /* as all of them are checked */
    struct ArrowArray codes = {0};
    struct tam_ref *values;

    every_code.needed = every_code.used = NULL;
    TAM_TRY(tam_page_cache_get(d->cache, array->number, make_dictionary, &page, &values));

    int status = tam_v20_decode(&every_code, array->codes, rows, &codes);

    if (!status)
        status = answer(&page, &codes, (struct tam_held *)values, out);
    tam_array_release(&codes);
    tam_release(values);
    return status;
}

int tam_v20_visit_codes(const struct tam_v20_decoder *d, const struct tam_v20_array *array,
                        struct tam_rows rows, size_t position, struct tam_block_request *blocks)
{
    struct ArrowArray codes = {0};
    struct tam_ref *values;

    TAM_TRY(tam_page_cache_get(d->cache, array->number, make_dictionary, &(struct page){d, array},
                               &values));

    int status = tam_v20_decode(d, array->codes, tam_all_rows(rows.start, rows.length), &codes);

    if (!status) {
        struct tam_dictionary dictionary;
        const struct tam_block block = block_of(&codes, (struct tam_held *)values, &dictionary);

        rows.start = 0;
        status = blocks->visit(blocks, d->shared,
                               &(struct tam_block_part){&block, rows, NULL, position});
    }
    tam_array_release(&codes);
    tam_release(values);
    return status;
}
