/* The elements of a Parquet schema, and the Arrow type of each primitive one. The types are those
 * that pyarrow gives, except that INT96 has microseconds until int96.h chooses otherwise. */
#ifndef TAMIS_FORMATS_PARQUET_TYPE_H
#define TAMIS_FORMATS_PARQUET_TYPE_H

#include "arrow/field.h"
#include "formats/parquet/format.h"
#include "formats/parquet/thrift.h"

/* A SchemaElement. An older "converted type" is turned into the logical type that it means. */
struct tam_parquet_element {
    struct tam_bytes name;
    int64_t physical; /* -1 for a group */
    int64_t length, repetition, n_children;
    int64_t field_id; /* negative if it has none */

    int logical;
    int64_t precision, scale; /* of a decimal */
    int64_t bits;             /* of an integer */
    bool is_signed;
    int unit; /* of a time or a timestamp: 1 for milliseconds, 2 for micro and 3 for nano */
    bool is_utc;
};

struct tam_parquet_element tam_parquet_element_of(const struct tam_thrift_struct *element);

/* Gives a field the type of a primitive element. An annotation that is unknown, or does not suit
 * the physical type, is ignored. *has_order is then false, as it is for a type without an order. */
TAM_MUST_USE int tam_parquet_type(struct tam_arena *arena,
                                  const struct tam_parquet_element *element,
                                  struct tam_field *field, bool *has_order, tamis_error *error);

#endif
