#include "formats/lance/v21/dictionary.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* The distinct values among those of several dictionaries. */
struct merger {
    struct tam_v21_values values;
    struct tam_v21_buffer table; /* of struct slot */
    size_t n_slots;
};

struct slot {
    struct tam_bytes value; /* NULL while the slot is free */
    uint32_t code;
};

static struct tam_bytes value_of(const struct tam_field *type,
                                 const struct tam_v21_dictionary *dictionary, size_t code)
{
    static const uint8_t booleans[] = {0, 1};
    const uint32_t *offsets = dictionary->offsets;

    if (offsets)
        return (struct tam_bytes){dictionary->data + offsets[code],
                                  offsets[code + 1] - offsets[code]};
    if (type->layout == TAM_LAYOUT_BITS)
        return (struct tam_bytes){&booleans[tam_bit(dictionary->data, code)], 1};
    return (struct tam_bytes){dictionary->data + code * type->width, type->width};
}

static bool same_bytes(struct tam_bytes a, struct tam_bytes b)
{
    return a.size == b.size && !memcmp(a.data, b.data, a.size);
}

/* The dictionary that all parts have but those without any, or NULL. */
static const struct tam_v21_dictionary *
find_common(const struct tam_field *type, const struct tam_v21_coded_part *parts, size_t n_parts)
{
    const struct tam_v21_dictionary *common = NULL;

    for (size_t i = 0; i < n_parts; i++) {
        const struct tam_v21_dictionary *own = parts[i].dictionary;

        if (!own->held)
            continue;
        if (common && common->count != own->count)
            return NULL;
        for (size_t code = 0; common && code < own->count; code++)
            if (!same_bytes(value_of(type, common, code), value_of(type, own, code)))
                return NULL;
        common = own;
    }
    return common;
}

/* Replaces a code of one dictionary by that of the merged one. */
static int recode(struct merger *merger, const struct tam_v21_dictionary *dictionary,
                  uint32_t *code)
{
    if (*code >= dictionary->count)
        return tam_v21_bad_code(merger->values.job);

    const struct tam_bytes value = value_of(merger->values.type, dictionary, *code);
    struct slot *slots = (struct slot *)merger->table.data;
    size_t at = XXH3_64bits(value.data, value.size) % merger->n_slots;

    while (slots[at].value.data && !same_bytes(slots[at].value, value))
        at = (at + 1) % merger->n_slots;
    if (!slots[at].value.data) {
        slots[at] = (struct slot){value, (uint32_t)merger->values.count};
        TAM_TRY(tam_v21_add_coded(&merger->values, dictionary, code, 1));
    }
    *code = slots[at].code;
    return 0;
}

static int merge_parts(struct merger *merger, uint32_t *codes, const void *validity,
                       const struct tam_v21_coded_part *parts, size_t n_parts,
                       struct ArrowArray *out)
{
    for (size_t i = 0; i < n_parts; i++)
        merger->n_slots +=
            2 * TAM_MIN(parts[i].dictionary->count, parts[i].end - (i ? parts[i - 1].end : 0));
    TAM_TRY(
        tam_v21_reserve(merger->values.job, &merger->table, merger->n_slots * sizeof(struct slot)));
    memset(merger->table.data, 0, merger->n_slots * sizeof(struct slot));
    for (size_t i = 0, row = 0; i < n_parts; i++)
        for (; row < parts[i].end; row++)
            if (!validity || tam_bit(validity, row))
                TAM_TRY(recode(merger, parts[i].dictionary, &codes[row]));
    return tam_v21_values_finish(&merger->values, out);
}

static int merge(struct tam_v21_values *codes, const void *validity,
                 const struct tam_v21_coded_part *parts, size_t n_parts,
                 const struct tam_field *type, struct ArrowArray *out)
{
    struct merger merger = {.n_slots = 1};

    tam_v21_values_init(&merger.values, codes->job, type, 0);

    const int status =
        merge_parts(&merger, (uint32_t *)codes->data.data, validity, parts, n_parts, out);

    tam_v21_values_free(&merger.values);
    tam_v21_buffer_free(&merger.table);
    return status;
}

static TAM_INLINE void resize_codes(void *restrict out, size_t width,
                                    const uint32_t *restrict codes, size_t n)
{
    for (size_t i = 0; i < n; i++)
        tam_store_int(out, i, width, codes[i]);
}

static int give_codes(struct tam_v21_values *codes, size_t width, struct ArrowArray *out)
{
    const uint32_t *wide = (const uint32_t *)codes->data.data;

    if (width == 4)
        return tam_v21_give(codes->job, &codes->data, out, 1);

    void *resized = tam_array_alloc(out, 1, codes->job->context->pool, codes->count * width);

    if (!resized)
        return tam_out_of_memory(codes->job->error);
    if (width == 1)
        resize_codes(resized, 1, wide, codes->count);
    else if (width == 2)
        resize_codes(resized, 2, wide, codes->count);
    else
        resize_codes(resized, 8, wide, codes->count);
    return 0;
}

int tam_v21_finish_coded(struct tam_v21_values *codes, const struct tam_v21_bitmap *validity,
                         const struct tam_v21_coded_part *parts, size_t n_parts,
                         const struct tam_field *field, struct ArrowArray *out)
{
    struct tam_v21_job *job = codes->job;
    const struct tam_v21_dictionary *common = find_common(field->dictionary, parts, n_parts);
    const uint64_t most = tam_low_bits(8 * field->width - (field->type == TAM_TYPE_INT));
    const void *valid = validity->words.data;
    struct tam_extremes used = {0};

    TAM_TRY(tam_array_new(field, codes->count, 0, out, job->error));
    if (common)
        TAM_TRY(tam_array_share(field->dictionary, &common->held->array, 0, common->count,
                                &common->held->ref, out->dictionary, job->error));
    else
        TAM_TRY(merge(codes, valid, parts, n_parts, field->dictionary, out->dictionary));

    job->kernels->minmax[TAM_UNSIGNED][TAM_W32](&used, codes->data.data, valid, 0, codes->count);
    if (used.null_count < codes->count) {
        const uint32_t greatest = (uint32_t)used.max.words[0];

        if (greatest >= out->dictionary->length)
            return tam_v21_bad_code(job);
        if (greatest > most)
            return TAM_FAIL(job->error, EOVERFLOW,
                            "one batch has more distinct values than %s has codes",
                            tam_type_name(field).text);
    }
    return give_codes(codes, field->width, out);
}
