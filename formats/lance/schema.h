/* Converts Lance's flat list of fields to an Arrow schema. */
#ifndef TAMIS_FORMATS_LANCE_SCHEMA_H
#define TAMIS_FORMATS_LANCE_SCHEMA_H

#include "arrow/field.h"
#include "formats/lance/lance.pb-c.h"
#include "formats/lance/message.h"

/* The id of a field that only a type spells out, such as the item of a list of floats or the
 * size of a blob. */
#define TAM_LANCE_NO_ID (-1)

/* The id under which a data file may hold the stable ids of its rows. */
#define TAM_LANCE_ROW_IDS (-3)

struct tam_lance_field {
    int32_t id; /* Lance's, which a rename keeps */
    /* NULL, or the feature that keeps it from being read. A field of an unknown type is given as
     * large binary. */
    const char *refusal;
    bool is_json; /* a string that is stored as JSONB */
};

struct tam_lance_schema {
    struct tam_field root;
    struct tam_field row_ids; /* numbered as one more column, but no child of the root */
    const struct tam_lance_field *fields; /* by the id of the tam_field */
};

/* The result lasts as long as the arena, and does not point into `stored`. */
TAM_MUST_USE int tam_lance_schema_read(struct tam_arena *arena, const TamLance__Schema *stored,
                                       struct tam_lance_schema *out, tamis_error *error);

#endif
