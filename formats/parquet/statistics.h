/* Turns a file's statistics into zones, where they can be trusted. docs/parquet.md has the rules.
 * Statistics that fail them, or that cannot be read, leave a gap and are no error. */
#ifndef TAMIS_FORMATS_PARQUET_STATISTICS_H
#define TAMIS_FORMATS_PARQUET_STATISTICS_H

#include "formats/parquet/group.h"
#include "zonemap/zone.h"

/* Appends a zone for each row group. The leaf is in no list. */
TAM_MUST_USE int tam_parquet_group_zones(const struct tam_parquet_footer *footer,
                                         const struct tam_parquet_leaf *leaf,
                                         struct tam_zone_list *out, tamis_error *error);

/* The least value of a chunk of signed integers, as they are stored. INT64_MAX if it has only
 * nulls, and INT64_MIN if its statistics do not tell. */
int64_t tam_parquet_least_integer(const struct tam_parquet_leaf *leaf,
                                  const struct tam_parquet_chunk *chunk);

/* Appends to an empty list a zone for each page, from the column index or else its header. */
TAM_MUST_USE int tam_parquet_page_zones(struct tam_parquet_group *group,
                                        const struct tam_parquet_leaf *leaf,
                                        struct tam_zone_list *out, tamis_error *error);

#endif
