/* Recognizes the fields that hold embedding vectors, and finds their dimension and element type. */
#ifndef TAMIS_VECTOR_TYPE_H
#define TAMIS_VECTOR_TYPE_H

#include <tamis/vector.h>

#include "arrow/field.h"
#include "kernels/elements.h"

/* Metadata keys that mark a vector: Hudi's key on a field, lance-spark's key on a field, and Hudi's
 * key on a schema. */
#define TAM_DESCRIPTOR_KEY     "hudi_type"
#define TAM_DIMENSION_KEY      "arrow.fixed-size-list.size"
#define TAM_VECTOR_COLUMNS_KEY "hoodie.vector.columns"

/* A member is zero if the field does not specify it. A plain list gives no dimension, and plain
 * binary gives neither a dimension nor an element type. */
struct tam_vector_type {
    size_t dim;
    tamis_element element;
    bool has_descriptor;
};

static inline bool tam_is_vector(struct tam_vector_type type)
{
    return type.dim && type.element;
}

static inline bool tam_is_fixed_binary(const struct tam_field *field)
{
    return field->type == TAM_TYPE_BINARY && field->layout == TAM_LAYOUT_FIXED;
}

const char *tam_element_name(tamis_element element);

/* Returns EINVAL for a dimension of 0, and EOVERFLOW for one above the limit. */
TAM_MUST_USE int tam_dimension_check(uint64_t dim, tamis_error *error);

/* Determines a field's vector type from its Arrow type, its metadata and `descriptor`, whose `data`
 * may be NULL. Fails if they disagree. The error does not name the column, so the caller should add
 * that. */
TAM_MUST_USE int tam_vector_type_of(const struct tam_field *field, struct tam_bytes descriptor,
                                    struct tam_vector_type *out, tamis_error *error);

/* A field with a link to its parent, so that an error can give the field's full path. */
struct tam_field_chain {
    const struct tam_field_chain *parent;
    const struct tam_field *field;
};

/* The vector descriptors that a schema's metadata lists for its columns, sorted by column name. The
 * entries point into the schema. */
struct tam_vector_columns {
    struct tam_vector_columns_entry *entries;
    size_t count;
};

TAM_MUST_USE int tam_vector_columns_read(struct tam_arena *arena, const struct tam_field *schema,
                                         struct tam_vector_columns *out, tamis_error *error);

/* Returns the descriptor listed for a field. Its `data` is NULL unless the field is a top-level
 * column on the list. */
struct tam_bytes tam_vector_columns_find(const struct tam_vector_columns *listed,
                                         const struct tam_field_chain *at);

/* Returns `status`. If that is a failure, first prefixes the error's message with the column's
 * path, and with `row` unless it is negative. */
int tam_error_prefix_column(int status, const struct tam_field_chain *at, int64_t row,
                            tamis_error *error);

#endif
