/* Schemas with their vectors in another form. */
#ifndef TAMIS_VECTOR_SCHEMA_H
#define TAMIS_VECTOR_SCHEMA_H

#include "vector/type.h"

/* A copy of a schema, or of a projection, whose vectors are fixed-size lists of `element`, or by
 * default of what they have. Descriptors follow the change. It points into `schema`. */
TAM_MUST_USE int tam_vector_present(struct tam_arena *arena, const struct tam_field *schema,
                                    tamis_element element, struct tam_field *out,
                                    tamis_error *error);

/* Whether vectors are looked for among the children of a field. */
static inline bool tam_may_hold_vectors(const struct tam_field *field)
{
    return field->type == TAM_TYPE_STRUCT || field->type == TAM_TYPE_LIST ||
           field->type == TAM_TYPE_MAP;
}

#endif
