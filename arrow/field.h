/* An ArrowSchema, checked and parsed. A schema is a field of type struct. */
#ifndef TAMIS_ARROW_FIELD_H
#define TAMIS_ARROW_FIELD_H

#include <tamis/arrow.h>
#include <tamis/expr.h>

#include "base/arena.h"
#include "base/text.h"

/* The most levels of types below a schema. */
#define TAM_MAX_TYPE_DEPTH 64

/* What values mean. An extension type is its storage type. */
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

/* How values are stored, and what `width` then holds. */
enum tam_layout {
    TAM_LAYOUT_NULL,
    TAM_LAYOUT_BITS,
    TAM_LAYOUT_FIXED,      /* bytes a value */
    TAM_LAYOUT_BYTES,      /* bytes an offset */
    TAM_LAYOUT_VIEW,       /* 16 */
    TAM_LAYOUT_LIST,       /* bytes an offset */
    TAM_LAYOUT_LIST_VIEW,  /* bytes an offset or a size */
    TAM_LAYOUT_FIXED_LIST, /* items a row */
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

    /* With a dictionary, these describe the codes. */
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

    /* The place in the imported schema, which a projection keeps: so a projected field still
     * finds its array in a batch that is whole. */
    size_t position; /* among the parent's children */
    size_t id;       /* depth first from 0 at the root, not entering dictionaries */
    size_t n_ids;    /* of this field and all below it */
};

/* Copies any schema into the arena. EINVAL if it is malformed, ENOTSUP for an unknown format. */
TAM_MUST_USE int tam_field_import(struct tam_arena *arena, const struct ArrowSchema *schema,
                                  struct tam_field **out, tamis_error *error);

/* The same for the schema of record batches, which must be a struct. */
TAM_MUST_USE int tam_schema_import(struct tam_arena *arena, const struct ArrowSchema *schema,
                                   struct tam_field **out, tamis_error *error);

/* A copy that does not depend on the field. The caller releases it. */
TAM_MUST_USE int tam_field_export(const struct tam_field *field, struct ArrowSchema *out,
                                  tamis_error *error);

/* Fills in what field->format says, once the children are in place. */
TAM_MUST_USE int tam_field_parse_format(struct tam_arena *arena, struct tam_field *field,
                                        tamis_error *error);

/* Appends the type as people read it, such as `list<decimal128(15, 2)>`. */
void tam_type_print(struct tam_text *text, const struct tam_field *field);

/* The same, cut short, for a message: `tam_type_name(field).text`. */
struct tam_type_name {
    char text[160];
};
struct tam_type_name tam_type_name(const struct tam_field *field);

/* The field below any dictionary and run-end encoding. */
static inline const struct tam_field *tam_field_values(const struct tam_field *field)
{
    while (field->dictionary || field->layout == TAM_LAYOUT_RUN_END)
        field = field->dictionary ? field->dictionary : &field->children[1];
    return field;
}

/* The same column as uint32 codes into a dictionary. It points to the field. */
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

/* Whether the first buffer of its arrays is a validity bitmap. */
static inline bool tam_field_has_validity(const struct tam_field *field)
{
    return field->type != TAM_TYPE_NULL && field->type != TAM_TYPE_UNION &&
           field->type != TAM_TYPE_RUN_END;
}

/* The buffers of its arrays in the C Data Interface. Views have one more for each data buffer. */
size_t tam_field_buffers(const struct tam_field *field);

#endif
