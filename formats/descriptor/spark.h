/* Schemas as the JSON of Spark's StructType. */
#ifndef TAMIS_FORMATS_DESCRIPTOR_SPARK_H
#define TAMIS_FORMATS_DESCRIPTOR_SPARK_H

#include "arrow/field.h"
#include "formats/json/json.h"

#define TAM_SPARK_MOST_DIGITS 38

/* Each field gets the narrowest type of Spark that holds its values. If there is none, the column
 * is left out with `skip_unsupported`, and else is ENOTSUP. The caller frees *out. */
TAM_MUST_USE int tam_spark_schema_write(const struct tam_field *schema, bool skip_unsupported,
                                        char **out, tamis_error *error);

/* Fills in only what tam_field_export() needs, which points into the arena. ENOTSUP for a type that
 * Tamis cannot give. */
TAM_MUST_USE int tam_spark_schema_read(struct tam_arena *arena, const json_t *schema,
                                       struct tam_field *out, tamis_error *error);

/* Whether a column holds strings that Spark compares otherwise than by their bytes. */
bool tam_spark_is_collated(const json_t *column);

#endif
