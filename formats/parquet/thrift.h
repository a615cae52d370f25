/* Reads Thrift's compact protocol, in which all of Parquet's metadata is written.
 *
 * Taking a value checks that all of it is well formed and lies within the bytes. So its parts can
 * be looked at later without any failure. A field of the wrong type counts as absent. */
#ifndef TAMIS_FORMATS_PARQUET_THRIFT_H
#define TAMIS_FORMATS_PARQUET_THRIFT_H

#include "base/varint.h"

/* Fields with higher ids are passed over. */
#define TAM_THRIFT_FIELDS 17

enum tam_thrift_kind { THRIFT_ABSENT, THRIFT_INTEGER, THRIFT_BINARY, THRIFT_LIST, THRIFT_STRUCT };

struct tam_thrift_value {
    uint8_t kind;           /* booleans are integers; doubles and maps are absent */
    uint8_t item_type;      /* of a list, as the protocol numbers it */
    int64_t number;         /* an integer, or the length of a list */
    struct tam_bytes bytes; /* of a binary, of a struct, or of a list's items */
};

struct tam_thrift_struct {
    struct tam_thrift_value fields[TAM_THRIFT_FIELDS]; /* by id */
};

struct tam_thrift_list {
    struct tam_byte_reader items;
    uint8_t item_type;
    size_t count; /* of the items that are left */
};

/* Takes a struct from untrusted bytes. If it is malformed or cut short, the reader is broken. */
void tam_thrift_take_struct(struct tam_byte_reader *reader, struct tam_thrift_struct *out);

/* The fields of a value, of which there are none unless it is a struct. */
struct tam_thrift_struct tam_thrift_fields(struct tam_thrift_value value);

/* The items of a value, of which there are none unless it is a list. */
struct tam_thrift_list tam_thrift_items(struct tam_thrift_value value);

/* Both take the next item of a list. Past the end it is absent, and has no fields. */
struct tam_thrift_value tam_thrift_next(struct tam_thrift_list *list);
void tam_thrift_next_struct(struct tam_thrift_list *list, struct tam_thrift_struct *out);

static inline int64_t tam_thrift_int(struct tam_thrift_value value, int64_t otherwise)
{
    return value.kind == THRIFT_INTEGER ? value.number : otherwise;
}

/* `data` is NULL unless the value is a binary. */
static inline struct tam_bytes tam_thrift_binary(struct tam_thrift_value value)
{
    return value.kind == THRIFT_BINARY ? value.bytes : (struct tam_bytes){0};
}

/* The id of the member that a union holds; 0 if it has none below TAM_THRIFT_FIELDS. */
int tam_thrift_choice(struct tam_thrift_value value);

#endif
