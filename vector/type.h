/* Which fields hold vectors, and of what. */
#ifndef TAMIS_VECTOR_TYPE_H
#define TAMIS_VECTOR_TYPE_H

#include <tamis/vector.h>

#include "arrow/field.h"
#include "kernels/elements.h"

/* Hudi's key in a field, lance-spark's, and Hudi's in a schema. */
#define TAM_DESCRIPTOR_KEY "hudi_type"
#define TAM_DIMENSION_KEY  "arrow.fixed-size-list.size"
#define TAM_FOOTER_KEY     "hoodie.vector.columns"

/* A member is zero if the field does not tell: a plain list has no dimension, and plain binary
 * has neither. */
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

/* EINVAL for 0, and EOVERFLOW past the limit. */
TAM_MUST_USE int tam_dimension_check(uint64_t dim, tamis_error *error);

/* Puts together what a field's type and keys say, and a descriptor from elsewhere, whose `data`
 * may be NULL. They must agree. The caller names the column in an error. */
TAM_MUST_USE int tam_vector_type_of(const struct tam_field *field, struct tam_bytes descriptor,
                                    struct tam_vector_type *out, tamis_error *error);

/* A field on the way to a vector, to name it by. */
struct tam_lineage {
    const struct tam_lineage *parent;
    const struct tam_field *field;
};

/* The descriptors that a schema has for its columns, sorted by name. It points into the schema. */
struct tam_footer {
    struct tam_footer_entry *entries;
    size_t count;
};

TAM_MUST_USE int tam_footer_read(struct tam_arena *arena, const struct tam_field *schema,
                                 struct tam_footer *out, tamis_error *error);

/* `data` is NULL unless the field is a top-level column that the footer names. */
struct tam_bytes tam_footer_find(const struct tam_footer *footer, const struct tam_lineage *at);

/* Passes a status on. If it is a failure, puts the column, and a row that is not negative, in
 * front of the message. */
int tam_vector_blame(int status, const struct tam_lineage *at, int64_t row, tamis_error *error);

#endif
