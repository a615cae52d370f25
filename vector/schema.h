/* Rewrites schemas so that their embedding vectors have another storage type. */
#ifndef TAMIS_VECTOR_SCHEMA_H
#define TAMIS_VECTOR_SCHEMA_H

#include "vector/type.h"

/* Copies a schema or a projection, and turns each vector into a fixed-size list of `element`. With
 * TAMIS_ELEMENT_DEFAULT, vectors keep their element type. Vector descriptors in the metadata are
 * updated to match. The result points into `schema`. */
TAM_MUST_USE int tam_vectors_as_lists(struct tam_arena *arena, const struct tam_field *schema,
                                      tamis_element element, struct tam_field *out,
                                      tamis_error *error);

/* Whether vectors are looked for among the children of a field. */
static inline bool tam_may_hold_vectors(const struct tam_field *field)
{
    return field->type == TAM_TYPE_STRUCT || field->type == TAM_TYPE_LIST ||
           field->type == TAM_TYPE_MAP;
}

#endif
