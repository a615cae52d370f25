/* struct tam_field: a validated and parsed copy of an ArrowSchema. The schema of a record batch is
 * a field of type struct. */
#ifndef TAMIS_ARROW_FIELD_H
#define TAMIS_ARROW_FIELD_H

#include <tamis/arrow.h>
#include <tamis/expr.h>

#include "base/arena.h"
#include "base/bits.h"
#include "base/text.h"

/* The deepest nesting of types that a schema may have. */
#define TAM_MAX_TYPE_DEPTH 64

/* The logical type of a field. An extension type counts as its storage type. */
enum tam_type {
    TAM_TYPE_NULL,
    TAM_TYPE_BOOL,
    TAM_TYPE_INT,
    TAM_TYPE_UINT,
    TAM_TYPE_FLOAT,
    TAM_TYPE_DECIMAL,
    TAM_TYPE_DATE, /* days in 4 bytes, or milliseconds in 8 */
    TAM_TYPE_TIME,
    TAM_TYPE_TIMESTAMP,
    TAM_TYPE_DURATION,
    TAM_TYPE_INTERVAL, /* months in 4 bytes; days and ms in 8; months, days and ns in 16 */
    TAM_TYPE_STRING,
    TAM_TYPE_BINARY,
    TAM_TYPE_LIST,
    TAM_TYPE_MAP,
    TAM_TYPE_STRUCT,
    TAM_TYPE_UNION,
    TAM_TYPE_RUN_END,
};

/* The physical layout of a field. The comments say what tam_field.width means in each. */
enum tam_layout {
    TAM_LAYOUT_NULL,
    TAM_LAYOUT_BITS,
    TAM_LAYOUT_FIXED,      /* bytes per value */
    TAM_LAYOUT_BYTES,      /* bytes per offset */
    TAM_LAYOUT_VIEW,       /* 16 */
    TAM_LAYOUT_LIST,       /* bytes per offset */
    TAM_LAYOUT_LIST_VIEW,  /* bytes per offset and per size */
    TAM_LAYOUT_FIXED_LIST, /* items per row */
    TAM_LAYOUT_STRUCT,
    TAM_LAYOUT_SPARSE_UNION,
    TAM_LAYOUT_DENSE_UNION,
    TAM_LAYOUT_RUN_END,
};

struct tam_field {
    /* As in the ArrowSchema, but `name` is never NULL. */
    const char *name, *format;
    struct tam_bytes metadata;
    int64_t flags;

    /* In a dictionary-encoded field, these describe the codes (Arrow's indices). */
    enum tam_type type;
    enum tam_layout layout;
    size_t width;
    int32_t precision, scale;   /* decimals */
    tamis_time_unit unit;       /* times, timestamps, durations and 8-byte dates */
    const char *zone;           /* timestamps: empty without one */
    const int8_t *child_of_tag; /* unions: 128 entries, -1 for a type id not in use */

    struct tam_field *children;
    size_t n_children;
    struct tam_field *dictionary;
    const struct tam_name_link *names; /* NULL, or see tam_index_names() */

    /* The field's place in the schema as it was imported. A projection keeps these numbers, so a
     * projected field can still find its array in a batch that has all the columns. */
    size_t position; /* among the parent's children */
    size_t id;       /* depth first from 0 at the root; within a dictionary, that of its column */
    size_t n_ids;    /* the number of ids of this field and its descendants */
};

/* Parses an ArrowSchema of any type into the arena. Returns EINVAL if it is malformed, and ENOTSUP
 * for an unknown format string. */
TAM_MUST_USE int tam_field_import(struct tam_arena *arena, const struct ArrowSchema *schema,
                                  struct tam_field **out, tamis_error *error);

/* Like tam_field_import(), for the schema of record batches, which must be a struct. */
TAM_MUST_USE int tam_schema_import(struct tam_arena *arena, const struct ArrowSchema *schema,
                                   struct tam_field **out, tamis_error *error);

/* Converts a field to an ArrowSchema that shares no memory with it. The caller releases *out. */
TAM_MUST_USE int tam_field_export(const struct tam_field *field, struct ArrowSchema *out,
                                  tamis_error *error);

/* Parses field->format, and sets the type, layout, width and related members. The children must
 * already be in place. */
TAM_MUST_USE int tam_field_parse_format(struct tam_arena *arena, struct tam_field *field,
                                        tamis_error *error);

/* Appends the type as people read it, such as `list<decimal128(15, 2)>`. */
void tam_type_print(struct tam_text *text, const struct tam_field *field);

/* The text of tam_type_print(), truncated for use in a message: `tam_type_name(field).text`. */
struct tam_type_name {
    char text[160];
};
struct tam_type_name tam_type_name(const struct tam_field *field);

/* Returns the field of the values, under any dictionary and run-end encoding. */
static inline const struct tam_field *tam_field_values(const struct tam_field *field)
{
    while (field->dictionary || field->layout == TAM_LAYOUT_RUN_END)
        field = field->dictionary ? field->dictionary : &field->children[1];
    return field;
}

/* Returns the type that `field` has when it is read as uint32 codes into a dictionary. The result
 * points to `field`. */
static inline struct tam_field tam_field_coded(const struct tam_field *field)
{
    return (struct tam_field){.name = field->name,
                              .format = "I",
                              .type = TAM_TYPE_UINT,
                              .layout = TAM_LAYOUT_FIXED,
                              .width = 4,
                              .dictionary = (struct tam_field *)field,
                              .position = field->position};
}

/* Whether the first buffer of the field's arrays is a validity bitmap. */
static inline bool tam_field_has_validity(const struct tam_field *field)
{
    return field->type != TAM_TYPE_NULL && field->type != TAM_TYPE_UNION &&
           field->type != TAM_TYPE_RUN_END;
}

/* Returns the number of buffers that the field's arrays have in the C Data Interface. A view array
 * has one more for each of its data buffers. */
size_t tam_field_buffers(const struct tam_field *field);

static inline bool tam_type_is_number(enum tam_type type)
{
    return type == TAM_TYPE_INT || type == TAM_TYPE_UINT || type == TAM_TYPE_FLOAT ||
           type == TAM_TYPE_DECIMAL;
}

/* The greatest code of a field with a dictionary. */
static inline uint64_t tam_last_code(const struct tam_field *field)
{
    return tam_low_bits(8 * field->width - (field->type != TAM_TYPE_UINT));
}

#endif
