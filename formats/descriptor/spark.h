/* Converts between Arrow schemas and the JSON form of Spark's StructType. */
#ifndef TAMIS_FORMATS_DESCRIPTOR_SPARK_H
#define TAMIS_FORMATS_DESCRIPTOR_SPARK_H

#include "arrow/field.h"
#include "formats/json/json.h"

#define TAM_SPARK_MOST_DIGITS 38

/* Writes a schema as JSON, giving each field the narrowest Spark type that holds its values. A
 * column for which Spark has no type is left out if `skip_unsupported` is set, and otherwise gives
 * ENOTSUP. The caller frees *out. */
TAM_MUST_USE int tam_spark_schema_write(const struct tam_field *schema, bool skip_unsupported,
                                        char **out, tamis_error *error);

/* Parses a schema into the arena. Only the members that tam_field_export() needs are filled in.
 * Returns ENOTSUP for a type that Tamis cannot produce. */
TAM_MUST_USE int tam_spark_schema_read(struct tam_arena *arena, const json_t *schema,
                                       struct tam_field *out, tamis_error *error);

/* Whether a column holds strings that Spark compares otherwise than by their bytes. */
bool tam_spark_is_collated(const json_t *column);

#endif
