#include "formats/parquet/hint.h"

#include "arrow/match.h"
#include "arrow/metadata.h"
#include "formats/ipc/schema.h"

#define HINT_KEY "ARROW:schema"

struct restorer {
    struct tam_arena *arena;
    const struct tam_parquet_schema *schema;
    tamis_error *error;
};

static int set_format(const struct restorer *r, struct tam_field *field, const char *format)
{
    field->format = format;
    return tam_field_parse_format(r->arena, field, r->error);
}

static int set_both(const struct restorer *r, struct tam_field *stored, struct tam_field *presented,
                    const char *format)
{
    TAM_TRY(set_format(r, stored, format));
    return set_format(r, presented, format);
}

/* The zone of an adjusted timestamp. INT96 has none, but may have been nanoseconds. */
static int restore_timestamp(const struct restorer *r, const struct tam_field *hint,
                             struct tam_field *stored, struct tam_field *presented)
{
    struct tam_parquet_leaf *leaf = &r->schema->leaves[r->schema->first_leaf[stored->id]];

    leaf->has_hinted_unit = leaf->physical == PARQUET_INT96;
    if (leaf->has_hinted_unit && hint->unit == TAMIS_UNIT_NANOSECONDS)
        return set_both(r, stored, presented, "tsn:");
    if (!*stored->zone || !*hint->zone)
        return 0;

    char *format = tam_arena_copy(r->arena, hint->format, strlen(hint->format));

    if (!format)
        return tam_out_of_memory(r->error);
    memcpy(format, stored->format, sizeof "tsu:" - 1);
    return set_both(r, stored, presented, format);
}

static int restore_dictionary(const struct restorer *r, const struct tam_field *hint,
                              struct tam_field *stored, struct tam_field *presented)
{
    struct tam_field *values = tam_arena_copy(r->arena, stored, sizeof *stored);

    if (!values)
        return tam_out_of_memory(r->error);
    values->metadata = (struct tam_bytes){0};
    TAM_TRY(tam_metadata_drop_extension(r->arena, presented, r->error));
    values->flags = ARROW_FLAG_NULLABLE;
    stored->dictionary = presented->dictionary = values;
    presented->flags |= hint->flags & ARROW_FLAG_DICTIONARY_ORDERED;
    return set_both(r, stored, presented, hint->format);
}

static int restore_leaf(const struct restorer *r, const struct tam_field *hint,
                        struct tam_field *stored, struct tam_field *presented)
{
    if (hint->dictionary)
        return stored->layout == TAM_LAYOUT_BYTES ? restore_dictionary(r, hint, stored, presented)
                                                  : 0;
    if (hint->type == TAM_TYPE_DURATION && !strcmp(stored->format, "l"))
        return set_both(r, stored, presented, hint->format);
    if (hint->type != stored->type)
        return 0;
    if (hint->type == TAM_TYPE_TIMESTAMP)
        return restore_timestamp(r, hint, stored, presented);
    if (stored->layout == TAM_LAYOUT_BYTES && hint->layout == TAM_LAYOUT_VIEW)
        return set_format(r, presented, hint->format);

    const bool is_same_decimal = hint->type == TAM_TYPE_DECIMAL &&
                                 hint->precision == stored->precision &&
                                 hint->scale == stored->scale;

    if (is_same_decimal || (stored->layout == TAM_LAYOUT_BYTES && hint->layout == stored->layout))
        return set_both(r, stored, presented, hint->format);
    return 0;
}

static int restore(const struct restorer *r, const struct tam_field *hint, struct tam_field *stored,
                   struct tam_field *presented);

static int restore_parent(const struct restorer *r, const struct tam_field *hint,
                          struct tam_field *stored, struct tam_field *presented)
{
    if (hint->type != stored->type || hint->n_children != stored->n_children)
        return 0;
    for (size_t i = 0; i < stored->n_children; i++) {
        const struct tam_field *child = &hint->children[i];

        /* A program that rewrites a file may keep a hint that no longer describes it. The entries
         * of a map go by position. */
        if (stored->type != TAM_TYPE_STRUCT || !strcmp(child->name, stored->children[i].name))
            TAM_TRY(restore(r, child, &stored->children[i], &presented->children[i]));
    }
    presented->flags |= hint->flags & ARROW_FLAG_MAP_KEYS_SORTED;
    if (hint->type != TAM_TYPE_LIST)
        return 0;
    if (hint->layout != TAM_LAYOUT_FIXED_LIST && hint->width == 8)
        TAM_TRY(set_format(r, stored, "+L"));
    return set_format(r, presented, hint->format);
}

/* The key and the value of a map are stored under those names, whatever Arrow called them. */
static void name_entries(const struct tam_field *hint, const struct tam_field *stored)
{
    if (hint->type == TAM_TYPE_MAP && stored->type == TAM_TYPE_MAP)
        for (size_t i = 0; i < 2; i++)
            hint->children->children[i].name = stored->children->children[i].name;
}

static int restore(const struct restorer *r, const struct tam_field *hint, struct tam_field *stored,
                   struct tam_field *presented)
{
    /* What Parquet's own schema may have given the field. */
    static const char *const own_keys[] = {"PARQUET:field_id", "ARROW:extension:name",
                                           "ARROW:extension:metadata"};
    struct tam_field described = *hint;

    name_entries(hint, stored);
    TAM_TRY((stored->n_children ? restore_parent : restore_leaf)(r, hint, stored, presented));
    if (!hint->metadata.size)
        return 0;
    /* An extension type holds only for the type that it was declared on. */
    if (tam_match_types(hint, presented, NULL))
        TAM_TRY(tam_metadata_drop_extension(r->arena, &described, r->error));
    for (size_t i = 0; i < TAM_COUNT(own_keys); i++) {
        const struct tam_bytes value = tam_metadata_get(presented, own_keys[i]);
        const char *text = value.data ? tam_arena_copy(r->arena, value.data, value.size) : "";

        if (!text)
            return tam_out_of_memory(r->error);
        if (value.data && !tam_metadata_get(&described, own_keys[i]).data)
            TAM_TRY(tam_metadata_set(r->arena, &described, own_keys[i], text, r->error));
    }
    presented->metadata = described.metadata;
    return 0;
}

/* Stops at the padding, or at any other byte that is no digit. */
static size_t decode_base64(uint8_t *out, struct tam_bytes text)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t values[UINT8_MAX + 1];
    size_t size = 0;

    memset(values, UINT8_MAX, sizeof values);
    for (size_t i = 0; digits[i]; i++)
        values[(uint8_t)digits[i]] = (uint8_t)i;
    for (size_t i = 0, bits = 0; i < text.size && values[text.data[i]] != UINT8_MAX; i++) {
        bits = bits << 6 | values[text.data[i]];
        if (i % 4)
            out[size++] = (uint8_t)(bits >> (6 - 2 * (i % 4)));
    }
    return size;
}

/* The hint is an IPC message in base64. One that cannot be read is ignored. */
static int apply_hint(struct tam_arena *arena, struct tam_bytes text,
                      struct tam_parquet_schema *schema, tamis_error *error)
{
    uint8_t *message = tam_arena_alloc(arena, text.size, 1);
    struct tam_ipc_schema hint;

    if (!message)
        return tam_out_of_memory(error);

    const size_t size = decode_base64(message, text);
    const size_t start = size >= 8 && tam_load_int(message, 0, 4) == IPC_CONTINUATION ? 8 : 4;
    struct tam_fb fb = {{message + TAM_MIN(start, size), size - TAM_MIN(start, size)}, false};
    const int status =
        tam_ipc_schema_read(arena, tam_fb_table(tam_fb_root(&fb), MESSAGE_HEADER), &hint, NULL);

    if (status)
        return status == ENOMEM ? tam_out_of_memory(error) : 0;
    return restore_parent(&(struct restorer){arena, schema, error}, hint.root, &schema->stored,
                          &schema->presented);
}

int tam_parquet_apply_metadata(struct tam_arena *arena, struct tam_thrift_value key_values,
                               struct tam_parquet_schema *schema, tamis_error *error)
{
    struct tam_thrift_list list = tam_thrift_items(key_values);
    struct tam_metadata_pair *pairs = NULL;
    struct tam_bytes hint = {0};
    struct tam_thrift_struct entry;
    size_t count = 0;

    while (list.count) {
        tam_thrift_next_struct(&list, &entry);

        const struct tam_metadata_pair pair = {tam_thrift_binary(entry.fields[KEY_VALUE_KEY]),
                                               tam_thrift_binary(entry.fields[KEY_VALUE_VALUE])};

        if (!pair.key.data)
            continue;
        if (!tam_bytes_compare(pair.key, tam_bytes_of(HINT_KEY))) {
            hint = pair.value;
            continue;
        }
        if (!(pairs = tam_arena_grow(arena, pairs, count, sizeof pair)))
            return tam_out_of_memory(error);
        pairs[count++] = pair;
    }
    TAM_TRY(tam_metadata_assign(arena, &schema->presented, pairs, count, error));
    return hint.size ? apply_hint(arena, hint, schema, error) : 0;
}
