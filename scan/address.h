/* The virtual columns `_rowaddr` and `_rowid`, which say where a row is rather than what it holds.
 * A scan that names one is planned on a schema that has them after the source's own columns. Of
 * these fields, a reader is given nothing but flags past the end of its own in `wanted`. */
#ifndef TAMIS_SCAN_ADDRESS_H
#define TAMIS_SCAN_ADDRESS_H

#include "scan/morsel.h"

/* Sets *out to the source's schema, followed by each virtual column that it offers and whose name
 * no stored column has in any case. */
TAM_MUST_USE int tam_add_virtual_columns(struct tam_arena *arena, const tamis_source *source,
                                         const struct tam_field **out, tamis_error *error);

/* Here and below, `column` is a top-level field of such a schema, or a projection of one. */
static inline bool tam_is_virtual(const tamis_source *source, const struct tam_field *column)
{
    return column->position >= source->schema->n_children;
}

/* Whether the values of a virtual column are addresses, and not ids that the reader knows. */
bool tam_holds_addresses(const tamis_source *source, const struct tam_field *column);

/* Fails unless each row of a fragment before `end` has an address. */
TAM_MUST_USE int tam_check_addresses(const tamis_fragment_info *info, int64_t end,
                                     tamis_error *error);

/* Replaces the list by zones of the addresses from row `start` on: short ones up to `end`, and one
 * for the rest of the fragment. */
TAM_MUST_USE int tam_address_zones(const tamis_fragment_info *info, int64_t start, int64_t end,
                                   struct tam_zone_list *out, tamis_error *error);

/* As tam_morsel_read(), for a virtual column. */
TAM_MUST_USE int tam_read_virtual(const struct tam_morsel *morsel, const struct tam_field *column,
                                  tamis_read_request request, struct tam_pool *pool,
                                  struct tam_held **out, tamis_error *error);

#endif
