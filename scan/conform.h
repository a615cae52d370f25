/* Output in the shape of an engine's own schema, as tamis_scan_options.output_schema describes. */
#ifndef TAMIS_SCAN_CONFORM_H
#define TAMIS_SCAN_CONFORM_H

#include "arrow/field.h"

struct tam_conformed {
    struct tam_field projection; /* of the source */
    struct tam_field output;     /* the same fields, in the types that they get */
    bool converts;               /* whether any of those differs */
};

/* EINVAL for a field that `schema` lacks, and ENOTSUP for a type that its field cannot become. The
 * result points into both schemas. */
TAM_MUST_USE int tam_conform(struct tam_arena *arena, const struct tam_field *schema,
                             const struct tam_field *wanted, struct tam_conformed *out,
                             tamis_error *error);

#endif
