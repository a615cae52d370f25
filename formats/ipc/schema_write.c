/* Serializes an Arrow schema as the Schema table of an IPC message. */
#include "formats/ipc/schema.h"

#include "base/bits.h"

struct encoder {
    struct tam_text *out;
    int64_t next_id;
    tamis_error *error;
};

/* A type's table. Its members are in the order that format.h gives. */
struct type {
    enum ipc_type kind;
    size_t n_members;
    int64_t members[3];
};

static struct type plain_type(const struct tam_field *field)
{
    int kind = IPC_NULL;

    while (!tam_ipc_plain_format(kind) || strcmp(tam_ipc_plain_format(kind), field->format) != 0)
        kind++;
    return (struct type){.kind = kind};
}

static struct type type_of(const struct tam_field *field)
{
    const int64_t width = (int64_t)field->width, bits = 8 * width;

    switch (field->type) {
    case TAM_TYPE_INT:
    case TAM_TYPE_UINT:
        return (struct type){IPC_INT, 2, {bits, field->type == TAM_TYPE_INT}};
    case TAM_TYPE_FLOAT:
        return (struct type){IPC_FLOAT, 1, {width / 4}};
    case TAM_TYPE_DECIMAL:
        return (struct type){IPC_DECIMAL, 3, {field->precision, field->scale, bits}};
    case TAM_TYPE_DATE:
        return (struct type){IPC_DATE, 1, {width / 8}};
    case TAM_TYPE_TIME:
        return (struct type){IPC_TIME, 2, {field->unit, bits}};
    case TAM_TYPE_TIMESTAMP:
        return (struct type){IPC_TIMESTAMP, *field->zone ? 2 : 1, {field->unit, TAM_FB_LATER}};
    case TAM_TYPE_DURATION:
        return (struct type){IPC_DURATION, 1, {field->unit}};
    case TAM_TYPE_INTERVAL:
        return (struct type){IPC_INTERVAL, 1, {width / 8}};
    case TAM_TYPE_MAP:
        return (struct type){IPC_MAP, 1, {(field->flags & ARROW_FLAG_MAP_KEYS_SORTED) != 0}};
    case TAM_TYPE_UNION:
        return (struct type){IPC_UNION, 2, {field->layout == TAM_LAYOUT_DENSE_UNION, TAM_FB_LATER}};
    default:
        if (field->layout == TAM_LAYOUT_FIXED)
            return (struct type){IPC_FIXED_BINARY, 1, {width}};
        if (field->layout == TAM_LAYOUT_FIXED_LIST)
            return (struct type){IPC_FIXED_LIST, 1, {width}};
        return plain_type(field);
    }
}

static void add_type_ids(struct tam_text *out, size_t from, const struct tam_field *field)
{
    int32_t ids[INT8_MAX + 1];

    for (int32_t id = 0; id <= INT8_MAX; id++)
        if (field->child_of_tag[id] >= 0)
            ids[field->child_of_tag[id]] = id;
    tam_fb_add_vector(out, from, ids, field->n_children, sizeof *ids);
}

static void add_type(struct tam_text *out, size_t from, const struct tam_field *field)
{
    const struct type type = type_of(field);
    const size_t table = tam_fb_add_table(out, from, type.members, type.n_members);

    if (type.kind == IPC_TIMESTAMP && *field->zone)
        tam_fb_add_string(out, tam_fb_member(table, TIMESTAMP_ZONE), field->zone,
                          strlen(field->zone));
    if (type.kind == IPC_UNION)
        add_type_ids(out, tam_fb_member(table, UNION_TYPE_IDS), field);
}

static int64_t metadata_member(const struct tam_field *field)
{
    return field->metadata.size ? TAM_FB_LATER : TAM_FB_ABSENT;
}

static void add_metadata(struct tam_text *out, size_t from, const struct tam_field *field)
{
    if (!field->metadata.size)
        return;

    const size_t count = tam_load_uint(field->metadata.data, 0, sizeof(int32_t));
    const size_t pairs = tam_fb_add_tables(out, from, count);
    const uint8_t *at = field->metadata.data + sizeof(int32_t);

    for (size_t i = 0; i < count; i++) {
        const int64_t members[] = {[PAIR_KEY] = TAM_FB_LATER, [PAIR_VALUE] = TAM_FB_LATER};
        const size_t pair =
            tam_fb_add_table(out, tam_fb_reference(pairs, i), members, TAM_COUNT(members));

        for (int part = PAIR_KEY; part <= PAIR_VALUE; part++) {
            const size_t size = tam_load_uint(at, 0, sizeof(int32_t));

            tam_fb_add_string(out, tam_fb_member(pair, part), at + sizeof(int32_t), size);
            at += sizeof(int32_t) + size;
        }
    }
}

static void add_encoding(struct encoder *encoder, size_t from, const struct tam_field *codes)
{
    const int64_t members[] = {
        [ENCODING_ID] = encoder->next_id++,
        [ENCODING_CODE_TYPE] = TAM_FB_LATER,
        [ENCODING_ORDERED] = (codes->flags & ARROW_FLAG_DICTIONARY_ORDERED) != 0,
    };
    const size_t table = tam_fb_add_table(encoder->out, from, members, TAM_COUNT(members));

    add_type(encoder->out, tam_fb_member(table, ENCODING_CODE_TYPE), codes);
}

static int add_children(struct encoder *encoder, size_t from, const struct tam_field *parent);

static int add_field(struct encoder *encoder, size_t from, const struct tam_field *field)
{
    const struct tam_field *values = field->dictionary ? field->dictionary : field;
    struct tam_text *out = encoder->out;

    if (values->dictionary)
        return TAM_FAIL(encoder->error, ENOTSUP,
                        "\"%s\" is a dictionary of a dictionary, which Arrow IPC cannot hold",
                        field->name);

    const int64_t members[] = {
        [FIELD_NAME] = TAM_FB_LATER,
        [FIELD_NULLABLE] = (field->flags & ARROW_FLAG_NULLABLE) != 0,
        [FIELD_TYPE_KIND] = type_of(values).kind,
        [FIELD_TYPE] = TAM_FB_LATER,
        [FIELD_ENCODING] = field->dictionary ? TAM_FB_LATER : TAM_FB_ABSENT,
        [FIELD_CHILDREN] = TAM_FB_LATER,
        [FIELD_METADATA] = metadata_member(field),
    };
    const size_t table = tam_fb_add_table(out, from, members, TAM_COUNT(members));

    tam_fb_add_string(out, tam_fb_member(table, FIELD_NAME), field->name, strlen(field->name));
    add_type(out, tam_fb_member(table, FIELD_TYPE), values);
    if (field->dictionary)
        add_encoding(encoder, tam_fb_member(table, FIELD_ENCODING), field);
    add_metadata(out, tam_fb_member(table, FIELD_METADATA), field);
    return add_children(encoder, tam_fb_member(table, FIELD_CHILDREN), values);
}

static int add_children(struct encoder *encoder, size_t from, const struct tam_field *parent)
{
    const size_t fields = tam_fb_add_tables(encoder->out, from, parent->n_children);

    for (size_t i = 0; i < parent->n_children; i++)
        TAM_TRY(add_field(encoder, tam_fb_reference(fields, i), &parent->children[i]));
    return 0;
}

int tam_ipc_schema_write(struct tam_text *out, size_t from, const struct tam_field *schema,
                         tamis_error *error)
{
    const int64_t members[] = {
        [SCHEMA_BIG_ENDIAN] = false,
        [SCHEMA_FIELDS] = TAM_FB_LATER,
        [SCHEMA_METADATA] = metadata_member(schema),
    };
    const size_t table = tam_fb_add_table(out, from, members, TAM_COUNT(members));
    struct encoder encoder = {.out = out, .error = error};

    add_metadata(out, tam_fb_member(table, SCHEMA_METADATA), schema);
    return add_children(&encoder, tam_fb_member(table, SCHEMA_FIELDS), schema);
}
