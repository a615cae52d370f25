#include "encoding/dictionary.h"

#include <stdlib.h>

#include "encoding/merge.h"

/* The kernels that expand strings take offsets of 32 bits. */
static int narrow_offsets(const struct tam_values *values, struct tam_arena *arena,
                          const uint32_t **out)
{
    if (values->data.size > UINT32_MAX)
        return TAM_FAIL(values->decoder->error, EOVERFLOW, "a dictionary exceeds 4 GiB");

    uint32_t *offsets = tam_arena_alloc(arena, values->count + 1, sizeof *offsets);

    if (!offsets)
        return tam_out_of_memory(values->decoder->error);
    for (size_t i = 0; i <= values->count; i++)
        offsets[i] = (uint32_t)tam_load_uint(values->offsets.data, i, 8);
    *out = offsets;
    return 0;
}

static int fill_dictionary(struct tam_values *values, struct tam_arena *arena,
                           struct ArrowArray *array, struct tam_dictionary *out)
{
    TAM_TRY(tam_values_finish(values, array));
    out->type = values->type;
    out->count = values->count;
    out->data = array->buffers[array->n_buffers - 1];
    out->offsets = (const uint32_t *)values->offsets.data;
    if (out->offsets && values->item->width == 8)
        TAM_TRY(narrow_offsets(values, arena, &out->offsets));
    return tam_array_hold(array, &out->held, values->decoder->error);
}

int tam_dictionary_finish(struct tam_values *values, struct tam_arena *arena,
                          struct tam_dictionary *out)
{
    struct ArrowArray array = {0};
    const int status = fill_dictionary(values, arena, &array, out);

    tam_array_release(&array);
    return status;
}

static int decode_rows(struct tam_decoder *decoder, struct tam_arena *arena,
                       const struct tam_field *type, const struct tam_block *block,
                       struct tam_rows rows, struct tam_dictionary *out)
{
    struct tam_values values;

    tam_values_init(&values, decoder, type, 0);

    int status = tam_values_add(&values, block, rows);

    if (!status)
        status = tam_dictionary_finish(&values, arena, out);
    tam_values_free(&values);
    return status;
}

int tam_dictionary_decode(struct tam_decoder *decoder, struct tam_arena *arena,
                          const struct tam_field *type, const struct tam_block *block,
                          struct tam_dictionary *out)
{
    return decode_rows(decoder, arena, type, block, tam_all_rows(0, block->count), out);
}

/* Sets *out to a part whose dictionary serves all the parts, or to NULL if there is none. */
static int find_common(const struct tam_field *type, const struct tam_coded_part *parts,
                       size_t n_parts, const struct tam_coded_part **out, tamis_error *error)
{
    bool is_same = true;

    *out = NULL;
    for (size_t i = 0; is_same && i < n_parts; i++) {
        if (!parts[i].dictionary)
            continue;
        if (*out)
            TAM_TRY(
                tam_same_values(type, (*out)->dictionary, parts[i].dictionary, &is_same, error));
        is_same &= !parts[i].has_repeats;
        *out = is_same ? &parts[i] : NULL;
    }
    return 0;
}

/* Codes on their way from the dictionaries of their parts to one that is merged. */
struct recoding {
    struct tam_decoder *decoder;
    struct tam_merge merge;
    uint32_t *codes;
    const void *validity;
    bool drops_unused;
};

/* Recodes the rows from `start` to the end of a part. `used` is a zeroed bit for each value. */
static int recode_part(struct recoding *r, const struct tam_coded_part *part, size_t start,
                       size_t count, uint64_t *used)
{
    const struct tam_selector selector = {r->decoder->kernels, r->decoder->pool, NULL,
                                          .error = r->decoder->error};
    struct ArrowArray fresh;

    for (size_t row = start; row < part->end; row++) {
        if (r->validity && !tam_bit(r->validity, row))
            continue;
        if (r->codes[row] >= count)
            return tam_bad_code(r->decoder);
        tam_set_bit(used, r->codes[row]);
    }
    if (!count)
        return 0;
    TAM_TRY(tam_merge_index(&r->merge, &selector, part->dictionary, 0,
                            r->drops_unused ? used : NULL, &fresh));
    TAM_TRY(tam_merge_append(&r->merge, r->decoder, &fresh));

    const size_t *new_codes = r->merge.codes.items;

    for (size_t row = start; row < part->end; row++)
        r->codes[row] = r->codes[row] < count ? (uint32_t)new_codes[r->codes[row]] : 0;
    return 0;
}

static size_t count_values(const struct tam_coded_part *part)
{
    return part->dictionary ? (size_t)part->dictionary->length : 0;
}

static int merge_parts(struct recoding *r, const struct tam_coded_part *parts, size_t n_parts,
                       struct ArrowArray *out)
{
    size_t total = 0;

    for (size_t i = 0; i < n_parts; i++) {
        total += count_values(&parts[i]);
        r->drops_unused |= parts[i].has_repeats;
    }
    r->drops_unused |= total - 1 > tam_last_code(r->merge.field);
    TAM_TRY(tam_concat_new(r->decoder, r->merge.field->dictionary, 0, &r->merge.values));
    for (size_t i = 0; i < n_parts; i++) {
        const size_t count = count_values(&parts[i]);
        uint64_t *used = calloc(tam_words(count) + 1, sizeof *used);
        const int status = used ? recode_part(r, &parts[i], i ? parts[i - 1].end : 0, count, used)
                                : tam_out_of_memory(r->decoder->error);

        free(used);
        TAM_TRY(status);
    }
    return tam_concat_snapshot(r->decoder, r->merge.values, out);
}

static int merge(struct tam_values *codes, const void *validity, const struct tam_coded_part *parts,
                 size_t n_parts, const struct tam_field *field, struct ArrowArray *out)
{
    struct tam_decoder *decoder = codes->decoder;
    struct tam_decoder unlimited =
        tam_decoder_unlimited(decoder->kernels, decoder->pool, decoder->error);
    struct recoding r = {.decoder = &unlimited,
                         .merge = {.field = field, .advice = ""},
                         .codes = (uint32_t *)codes->data.data,
                         .validity = validity};
    const int status = merge_parts(&r, parts, n_parts, out);

    tam_merge_free(&r.merge);
    return status;
}

static TAM_INLINE void resize_codes(void *restrict out, size_t width,
                                    const uint32_t *restrict codes, size_t n)
{
    for (size_t i = 0; i < n; i++)
        tam_store_int(out, i, width, codes[i]);
}

static int give_codes(struct tam_values *codes, size_t width, struct ArrowArray *out)
{
    const uint32_t *wide = (const uint32_t *)codes->data.data;

    if (width == 4)
        return tam_growing_give(codes->decoder, &codes->data, out, 1);

    void *resized = tam_array_alloc(out, 1, codes->decoder->pool, codes->count * width);

    if (!resized)
        return tam_out_of_memory(codes->decoder->error);
    if (width == 1)
        resize_codes(resized, 1, wide, codes->count);
    else if (width == 2)
        resize_codes(resized, 2, wide, codes->count);
    else
        resize_codes(resized, 8, wide, codes->count);
    return 0;
}

int tam_finish_codes(struct tam_values *codes, const struct tam_bitmap *validity,
                     const struct tam_coded_part *parts, size_t n_parts,
                     const struct tam_field *field, struct ArrowArray *out)
{
    struct tam_decoder *decoder = codes->decoder;
    const void *valid = validity->words.data;
    const struct tam_coded_part *common;
    struct tam_extremes used = {0};

    TAM_TRY(find_common(field->dictionary, parts, n_parts, &common, decoder->error));
    TAM_TRY(tam_array_new(field, codes->count, 0, out, decoder->error));
    if (common)
        TAM_TRY(tam_array_share(field->dictionary, common->dictionary, 0, count_values(common),
                                common->owner, out->dictionary, decoder->error));
    else
        TAM_TRY(merge(codes, valid, parts, n_parts, field, out->dictionary));

    decoder->kernels->minmax.numbers[TAM_UNSIGNED][TAM_W32](&used, codes->data.data, valid, 0,
                                                            codes->count);
    if (used.null_count < codes->count) {
        const uint32_t greatest = (uint32_t)used.max.words[0];

        if (greatest >= out->dictionary->length)
            return tam_bad_code(decoder);
        if (greatest > tam_last_code(field))
            return TAM_FAIL(decoder->error, EOVERFLOW,
                            "one batch has more distinct values than %s has codes",
                            tam_type_name(field).text);
    }
    return give_codes(codes, field->width, out);
}

static size_t count_parts(const struct tam_coded_parts *parts)
{
    return parts->list.size / sizeof(struct tam_coded_part);
}

static struct tam_coded_part *part_at(const struct tam_coded_parts *parts, size_t i)
{
    return (struct tam_coded_part *)parts->list.data + i;
}

int tam_coded_parts_end(struct tam_coded_parts *parts, const struct tam_values *codes,
                        struct tam_held *dictionary)
{
    const size_t n = count_parts(parts);

    if (n && dictionary && part_at(parts, n - 1)->owner == &dictionary->ref) {
        part_at(parts, n - 1)->end = codes->count;
        return 0;
    }
    TAM_TRY(tam_growing_reserve(codes->decoder, &parts->list, sizeof(struct tam_coded_part)));
    parts->list.size += sizeof(struct tam_coded_part);
    *part_at(parts, n) = (struct tam_coded_part){.end = codes->count};
    if (dictionary) {
        part_at(parts, n)->dictionary = &dictionary->array;
        tam_retain(part_at(parts, n)->owner = &dictionary->ref);
    }
    return 0;
}

static int add_own_codes(struct tam_coded_parts *parts, struct tam_values *codes,
                         const struct tam_dictionary *own)
{
    void *out;

    TAM_TRY(tam_values_extend(codes, own->count, &out));
    for (size_t i = 0; i < own->count; i++)
        tam_store_int(out, i, sizeof(uint32_t), (int64_t)i);
    TAM_TRY(tam_coded_parts_end(parts, codes, own->held));
    part_at(parts, count_parts(parts) - 1)->has_repeats = true;
    return 0;
}

int tam_coded_parts_add(struct tam_coded_parts *parts, struct tam_values *codes,
                        const struct tam_block *block, struct tam_rows rows)
{
    struct tam_dictionary own = {0};
    struct tam_arena arena = {0};

    if (block->dictionary) {
        TAM_TRY(tam_values_add(codes, block, rows));
        return tam_coded_parts_end(parts, codes, block->dictionary->held);
    }

    int status = decode_rows(codes->decoder, &arena, codes->type->dictionary, block, rows, &own);

    if (own.held) {
        status = add_own_codes(parts, codes, &own);
        tam_release(&own.held->ref);
    }
    tam_arena_free(&arena);
    return status;
}

int tam_coded_parts_finish(const struct tam_coded_parts *parts, struct tam_values *codes,
                           const struct tam_bitmap *validity, const struct tam_field *field,
                           struct ArrowArray *out)
{
    return tam_finish_codes(codes, validity, (const void *)parts->list.data, count_parts(parts),
                            field, out);
}

void tam_coded_parts_free(struct tam_coded_parts *parts)
{
    for (size_t i = 0; i < count_parts(parts); i++)
        tam_release(part_at(parts, i)->owner);
    tam_growing_free(&parts->list);
}
