#include "encoding/merge.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { LEAST_CAPACITY = 64 };

struct tam_merge_entry {
    uint64_t hash;
    size_t key, key_size; /* no key is empty, so a size of 0 marks a free entry */
    size_t code;
};

int tam_recode(const struct tam_code_map *map, const struct tam_field *field,
               const struct ArrowArray *array, struct tam_span slots, void *out, tamis_error *error)
{
    const void *validity = tam_validity(field, array);

    for (size_t i = 0; i < slots.length; i++) {
        const size_t code = (size_t)tam_int_at(field, array, slots.start + i);
        const bool valid = !validity || tam_bit(validity, slots.start + i);

        if (valid && code >= map->count)
            return TAM_FAIL(error, EINVAL, "\"%s\" has a code outside its dictionary", field->name);
        tam_store_int(out, i, field->width, valid ? (int64_t)map->codes[code] : 0);
    }
    return 0;
}

static void append_key(struct tam_text *key, const struct tam_field *field,
                       const struct ArrowArray *array, size_t row)
{
    struct tam_cell cell;
    const bool valid = tam_cell_find(field, array, row, &cell);

    tam_text_append(key, &valid, sizeof valid);
    if (!valid)
        return;
    /* Tells the children of a union apart. */
    if (cell.field != field)
        tam_text_append(key, &cell.field, sizeof cell.field);
    field = cell.field;
    array = cell.array;

    if (field->type == TAM_TYPE_BOOL) {
        tam_text_append(key, &(bool){tam_bit(array->buffers[1], cell.slot)}, sizeof(bool));
    } else if (field->type == TAM_TYPE_STRUCT) {
        for (size_t i = 0; i < field->n_children; i++)
            append_key(key, &field->children[i], array->children[i], cell.slot);
    } else if (field->n_children) {
        const struct tam_span items = tam_items_at(field, array, cell.slot);

        tam_text_append(key, &items.length, sizeof items.length);
        for (size_t i = 0; i < items.length && !key->failed; i++)
            append_key(key, field->children, array->children[0], items.start + i);
    } else {
        const struct tam_bytes bytes = tam_bytes_at(field, array, cell.slot);

        tam_text_append(key, &bytes.size, sizeof bytes.size);
        tam_text_append(key, bytes.data, bytes.size);
    }
}

/* A quick test for two nodes that share one flat array. */
static bool is_same_memory(const struct ArrowArray *a, const struct ArrowArray *b)
{
    if (a->n_children || a->dictionary || a->offset != b->offset || a->n_buffers != b->n_buffers)
        return false;
    for (int64_t i = 0; i < a->n_buffers; i++)
        if (a->buffers[i] != b->buffers[i])
            return false;
    return true;
}

int tam_same_values(const struct tam_field *field, const struct ArrowArray *a,
                    const struct ArrowArray *b, bool *out, tamis_error *error)
{
    struct tam_text keys = {0};

    *out = a->length == b->length;
    if (*out && is_same_memory(a, b))
        return 0;
    for (size_t row = 0; *out && row < (size_t)a->length; row++) {
        keys.size = 0;
        append_key(&keys, field, a, row);

        const size_t size = keys.size;

        append_key(&keys, field, b, row);
        *out = !keys.failed && keys.size == 2 * size && !memcmp(keys.data, keys.data + size, size);
    }

    const int status = keys.failed ? tam_out_of_memory(error) : 0;

    tam_text_free(&keys);
    return status;
}

/* The entry with the same key, or else the free one where it belongs. */
static struct tam_merge_entry *find(const struct tam_merge *merge, struct tam_merge_entry sought)
{
    const char *keys = merge->keys.data;

    for (size_t i = sought.hash;; i++) {
        struct tam_merge_entry *entry = &merge->table[i & (merge->capacity - 1)];

        if (!entry->key_size || (entry->hash == sought.hash && entry->key_size == sought.key_size &&
                                 !memcmp(keys + entry->key, keys + sought.key, sought.key_size)))
            return entry;
    }
}

static bool make_room(struct tam_merge *merge)
{
    struct tam_merge_entry *old = merge->table;
    const size_t old_capacity = merge->capacity;

    if (2 * merge->length < old_capacity)
        return true;

    const size_t capacity = TAM_MAX(2 * old_capacity, LEAST_CAPACITY);
    struct tam_merge_entry *table = calloc(capacity, sizeof *table);

    if (!table)
        return false;
    merge->table = table;
    merge->capacity = capacity;
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].key_size)
            *find(merge, old[i]) = old[i];
    free(old);
    return true;
}

/* The code of a value, which is merge->length if it is new. The caller then counts it. */
static int look_up(struct tam_merge *merge, const struct ArrowArray *dictionary, size_t row,
                   size_t *code, tamis_error *error)
{
    struct tam_merge_entry sought = {.key = merge->keys.size, .code = merge->length};

    append_key(&merge->keys, merge->field->dictionary, dictionary, row);
    if (merge->keys.failed || !make_room(merge))
        return tam_out_of_memory(error);
    sought.key_size = merge->keys.size - sought.key;
    sought.hash = XXH3_64bits(merge->keys.data + sought.key, sought.key_size);

    struct tam_merge_entry *entry = find(merge, sought);

    if (entry->key_size)
        merge->keys.size = sought.key;
    else
        *entry = sought;
    *code = entry->code;
    return 0;
}

static int map_next(struct tam_merge *merge, size_t code, tamis_error *error)
{
    size_t *next = tam_stack_push(&merge->codes, sizeof *next);

    if (!next)
        return tam_out_of_memory(error);
    *next = code;
    merge->recodes |= code != merge->codes.count - 1;
    return 0;
}

int tam_merge_append(struct tam_merge *merge, struct tam_decoder *decoder, struct ArrowArray *fresh)
{
    struct tam_held *part;

    TAM_TRY(tam_array_hold(fresh, &part, decoder->error));

    const int status = tam_concat_append(decoder, merge->values, part);

    tam_release(&part->ref);
    if (status == EOVERFLOW)
        return TAM_FAIL(
            decoder->error, EOVERFLOW, "together the dictionaries of \"%s\" are too large for %s%s",
            merge->field->name, tam_type_name(merge->field->dictionary).text, merge->advice);
    return status;
}

int tam_merge_begin(struct tam_merge *merge, const struct tam_selector *selector,
                    const struct ArrowArray *dictionary)
{
    const struct tam_field *values = merge->field->dictionary;
    struct tam_decoder decoder =
        tam_decoder_unlimited(selector->kernels, selector->pool, selector->error);
    struct ArrowArray all;
    size_t code;

    for (; merge->length < (size_t)dictionary->length; merge->length++) {
        TAM_TRY(look_up(merge, dictionary, merge->length, &code, selector->error));
        TAM_TRY(map_next(merge, merge->length, selector->error));
    }
    TAM_TRY(tam_concat_new(&decoder, values, 0, &merge->values));
    TAM_TRY(tam_select(selector, values, dictionary, tam_all_rows(0, merge->length), &all));
    return tam_merge_append(merge, &decoder, &all);
}

static int check_code(const struct tam_merge *merge, size_t code, tamis_error *error)
{
    const struct tam_field *field = merge->field;
    const size_t *codes = merge->codes.items;

    if (code > tam_last_code(field))
        return TAM_FAIL(error, EOVERFLOW,
                        "together the dictionaries of \"%s\" have too many values for %s%s",
                        field->name, tam_type_name(field).text, merge->advice);
    if (merge->keeps_order && field->flags & ARROW_FLAG_DICTIONARY_ORDERED && merge->codes.count &&
        code < codes[merge->codes.count - 1])
        return TAM_FAIL(error, EINVAL,
                        "the ordered dictionary of \"%s\" changes other than at its end%s",
                        field->name, merge->advice);
    return 0;
}

/* Marks the rows whose values are new. */
static int index_rows(struct tam_merge *merge, const struct ArrowArray *dictionary,
                      struct tam_span rows, const uint64_t *used, uint64_t *mask,
                      tamis_error *error)
{
    for (size_t i = 0; i < rows.length; i++) {
        size_t code;

        if (used && !tam_bit(used, rows.start + i)) {
            TAM_TRY(map_next(merge, 0, error));
            continue;
        }
        TAM_TRY(look_up(merge, dictionary, rows.start + i, &code, error));
        TAM_TRY(check_code(merge, code, error));
        TAM_TRY(map_next(merge, code, error));
        if (code == merge->length) {
            tam_set_bit(mask, i);
            merge->length++;
        }
    }
    return 0;
}

int tam_merge_index(struct tam_merge *merge, const struct tam_selector *selector,
                    const struct ArrowArray *dictionary, size_t known, const uint64_t *used,
                    struct ArrowArray *fresh)
{
    const struct tam_span rows = {known, (size_t)dictionary->length - known};
    const struct tam_selector copier = {selector->kernels, selector->pool, NULL,
                                        .error = selector->error};
    const size_t before = merge->length;
    uint64_t *mask = calloc(tam_words(rows.length) + 1, sizeof *mask);

    if (!mask)
        return tam_out_of_memory(selector->error);
    merge->codes.count = known;
    merge->recodes = merge->recodes && known;

    int status = index_rows(merge, dictionary, rows, used, mask, selector->error);

    if (!status)
        status = tam_select(
            &copier, merge->field->dictionary, dictionary,
            (struct tam_rows){rows.start, rows.length, mask, merge->length - before}, fresh);
    free(mask);
    return status;
}

void tam_merge_free(struct tam_merge *merge)
{
    tam_concat_free(merge->values);
    tam_text_free(&merge->keys);
    free(merge->table);
    free(merge->codes.items);
}
