#include "formats/parquet/thrift.h"

enum type {
    STOP,
    TRUE,
    FALSE,
    BYTE,
    I16,
    I32,
    I64,
    DOUBLE,
    BINARY,
    LIST,
    SET,
    MAP,
    STRUCT,
    UUID,
};

/* Parquet's own structs are nested six deep. */
enum { MOST_DEPTH = 24 };

static void take_fields(struct tam_byte_reader *reader, int depth, struct tam_thrift_struct *out);
static void take_collection(struct tam_byte_reader *reader, unsigned type, int depth,
                            struct tam_thrift_value *out);

static TAM_INLINE struct tam_thrift_value integer(int64_t number)
{
    return (struct tam_thrift_value){THRIFT_INTEGER, .number = number};
}

/* A boolean takes a byte as an item. As a field, its type is its value. */
static TAM_INLINE struct tam_thrift_value take_value(struct tam_byte_reader *reader, unsigned type,
                                                     bool is_item, int depth)
{
    struct tam_thrift_value value = {0};

    switch (type) {
    case TRUE:
    case FALSE:
        return integer((is_item ? tam_take_byte(reader) : type) == TRUE);
    case BYTE:
        return integer((int8_t)tam_take_byte(reader));
    case I16:
    case I32:
    case I64:
        return integer(tam_unzigzag(tam_take_varint(reader)));
    case BINARY:
        value.kind = THRIFT_BINARY;
        value.bytes = tam_take(reader, tam_take_varint(reader));
        return value;
    case DOUBLE:
    case UUID:
        tam_take(reader, type == DOUBLE ? 8 : 16);
        return value;
    default:
        take_collection(reader, type, depth + 1, &value);
        return value;
    }
}

/* Each item takes at least a byte, so a false count ends with the bytes. */
static void skip_items(struct tam_byte_reader *reader, uint64_t count, unsigned type, int depth)
{
    for (; count && !reader->broken; count--)
        take_value(reader, type, true, depth);
}

static void skip_map(struct tam_byte_reader *reader, int depth)
{
    uint64_t count = tam_take_varint(reader);
    const unsigned types = count ? tam_take_byte(reader) : 0;

    for (; count && !reader->broken; count--) {
        skip_items(reader, 1, types >> 4, depth);
        skip_items(reader, 1, types & 15, depth);
    }
}

static void take_collection(struct tam_byte_reader *reader, unsigned type, int depth,
                            struct tam_thrift_value *out)
{
    out->bytes = reader->rest;
    if (depth > MOST_DEPTH || type < LIST || type > STRUCT) {
        reader->broken = true;
    } else if (type == STRUCT) {
        out->kind = THRIFT_STRUCT;
        take_fields(reader, depth, NULL);
    } else if (type == MAP) {
        skip_map(reader, depth);
    } else {
        const unsigned head = tam_take_byte(reader);
        const uint64_t count = head >> 4 == 15 ? tam_take_varint(reader) : head >> 4;

        *out = (struct tam_thrift_value){THRIFT_LIST, head & 15, (int64_t)count, reader->rest};
        skip_items(reader, count, out->item_type, depth);
    }
    out->bytes.size -= reader->rest.size;
}

/* `out` may be NULL. */
static void take_fields(struct tam_byte_reader *reader, int depth, struct tam_thrift_struct *out)
{
    uint64_t id = 0;

    for (unsigned head; !reader->broken && (head = tam_take_byte(reader)) != STOP;) {
        id = head >> 4 ? id + (head >> 4) : (uint64_t)tam_unzigzag(tam_take_varint(reader));

        const struct tam_thrift_value value = take_value(reader, head & 15, false, depth);

        if (out && id < TAM_THRIFT_FIELDS)
            out->fields[id] = value;
    }
}

void tam_thrift_take_struct(struct tam_byte_reader *reader, struct tam_thrift_struct *out)
{
    *out = (struct tam_thrift_struct){0};
    take_fields(reader, 0, out);
    if (reader->broken)
        *out = (struct tam_thrift_struct){0};
}

struct tam_thrift_struct tam_thrift_fields(struct tam_thrift_value value)
{
    struct tam_thrift_struct out = {0};

    if (value.kind == THRIFT_STRUCT)
        take_fields(&(struct tam_byte_reader){value.bytes, false}, 0, &out);
    return out;
}

struct tam_thrift_list tam_thrift_items(struct tam_thrift_value value)
{
    if (value.kind != THRIFT_LIST)
        return (struct tam_thrift_list){0};
    return (struct tam_thrift_list){{value.bytes, false}, value.item_type, (size_t)value.number};
}

struct tam_thrift_value tam_thrift_next(struct tam_thrift_list *list)
{
    if (!list->count)
        return (struct tam_thrift_value){0};
    list->count--;
    return take_value(&list->items, list->item_type, true, 0);
}

void tam_thrift_next_struct(struct tam_thrift_list *list, struct tam_thrift_struct *out)
{
    *out = (struct tam_thrift_struct){0};
    if (!list->count)
        return;
    list->count--;
    if (list->item_type == STRUCT)
        take_fields(&list->items, 0, out);
}

int tam_thrift_choice(struct tam_thrift_value value)
{
    const struct tam_thrift_struct members = tam_thrift_fields(value);

    for (int id = 1; id < TAM_THRIFT_FIELDS; id++)
        if (members.fields[id].kind)
            return id;
    return 0;
}
