/* Reads the file of one of Lance's zonemap indexes, which has a row for each zone. */
#ifndef TAMIS_FORMATS_LANCE_INDEX_ZONES_H
#define TAMIS_FORMATS_LANCE_INDEX_ZONES_H

#include "formats/lance/column.h"
#include "zonemap/zone.h"

struct tam_lance_zone {
    uint64_t fragment_id;
    /* Its start and length are each at most 2^32. Unless it `tells`, they are all there is. */
    struct tam_zone zone;
    bool tells;
};

typedef int tam_lance_zone_visitor(void *state, const struct tam_lance_zone *zone,
                                   tamis_error *error);

/* Visits the zones in the order of the file, whose bounds must be of `type`. Tells whether Tamis
 * wrote it. */
TAM_MUST_USE int tam_lance_zones_read(const struct tam_lance_context *context, const char *path,
                                      const struct tam_field *type, tam_lance_zone_visitor *visit,
                                      void *state, bool *is_ours, tamis_error *error);

#endif
