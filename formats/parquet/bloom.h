/* Probes the Bloom filter of a column chunk. Only the blocks that the values hash to are read. */
#ifndef TAMIS_FORMATS_PARQUET_BLOOM_H
#define TAMIS_FORMATS_PARQUET_BLOOM_H

#include "formats/parquet/group.h"

/* Sets *out to false only if the filter shows that the chunk has none of n values, which are as
 * Arrow stores them. A filter that cannot be read shows nothing. */
TAM_MUST_USE int tam_parquet_may_hold(struct tam_parquet_group *group,
                                      const struct tam_parquet_leaf *leaf,
                                      const struct tam_bytes *values, size_t n, bool *out,
                                      tamis_error *error);

#endif
