/* A Parquet schema as Arrow fields, and what each leaf column needs to be read. */
#ifndef TAMIS_FORMATS_PARQUET_SCHEMA_H
#define TAMIS_FORMATS_PARQUET_SCHEMA_H

#include "encoding/levels.h"
#include "formats/parquet/format.h"
#include "formats/parquet/thrift.h"

/* What turns a stored word into the value that Arrow has for it; see convert.h. */
enum tam_parquet_conversion {
    PARQUET_AS_STORED,
    PARQUET_RESIZED,    /* an integer of another width */
    PARQUET_BIG_ENDIAN, /* a decimal in bytes */
    PARQUET_JULIAN,     /* INT96 */
};

struct tam_parquet_leaf {
    const struct tam_field *type; /* of the values that are read, below any dictionary */
    enum tam_parquet_physical physical;
    enum tam_parquet_conversion conversion;
    /* Of a word in a decoded page; 0 for booleans and strings. Decimals of varying length are
     * widened to their Arrow type's. */
    size_t width;

    bool has_order;        /* its type is one whose order we know */
    bool declares_order;   /* the file says that its bounds follow that order */
    bool has_hinted_unit;  /* it is INT96, and ARROW:schema says what it was */
    bool has_old_calendar; /* see calendar.h */

    struct tam_nesting nesting; /* among the stored fields */
    const struct tam_level_layer *layers;
    uint16_t max_def;
    const uint8_t *def_levels; /* for each of Parquet's, the level that encoding/levels.h takes */
};

/* The two trees have the same shape and ids. The stored one has only the layouts that levels and
 * blocks decode to, and tam_relayout() makes the others from those. */
struct tam_parquet_schema {
    struct tam_field presented, stored;
    struct tam_parquet_leaf *leaves;
    size_t n_leaves;
    const size_t *first_leaf; /* by field id */
};

/* Reads the schema from the fields of a FileMetaData. Without `uses_hint`, it ignores the file's
 * key-value metadata. */
TAM_MUST_USE int tam_parquet_schema_read(struct tam_arena *arena,
                                         const struct tam_thrift_struct *file, bool uses_hint,
                                         struct tam_parquet_schema *out, tamis_error *error);

/* The leaf that a field is, if it has one value for each row; otherwise NULL. */
static inline const struct tam_parquet_leaf *
tam_parquet_flat_leaf(const struct tam_parquet_schema *schema, const struct tam_field *field)
{
    const struct tam_parquet_leaf *leaf = &schema->leaves[schema->first_leaf[field->id]];

    return field->n_ids > 1 || leaf->nesting.max_rep || leaf->type->type == TAM_TYPE_NULL ? NULL
                                                                                          : leaf;
}

#endif
