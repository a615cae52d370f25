/* Matches a source's schema with the one that an engine wants as output, as
 * tamis_scan_options.output_schema describes. */
#ifndef TAMIS_SCAN_CONFORM_H
#define TAMIS_SCAN_CONFORM_H

#include "arrow/field.h"

struct tam_conformed {
    struct tam_field projection; /* the source's fields that are needed, in the wanted order */
    struct tam_field output;     /* the projection, with the types that its fields become */
    bool converts;               /* whether any type changes */
};

/* EINVAL for a field that `schema` lacks, and ENOTSUP for a type that its field cannot become. The
 * result points into both schemas. */
TAM_MUST_USE int tam_conform(struct tam_arena *arena, const struct tam_field *schema,
                             const struct tam_field *wanted, struct tam_conformed *out,
                             tamis_error *error);

#endif
