/* The zonemap indexes that a Lance dataset has of its own. */
#ifndef TAMIS_FORMATS_LANCE_INDEX_FIND_H
#define TAMIS_FORMATS_LANCE_INDEX_FIND_H

#include "formats/lance/dataset.h"
#include "scan/source.h"

/* Adds those of the columns that the filter reads. Only a lack of memory fails: an index that
 * cannot be read is a warning. */
TAM_MUST_USE int tam_lance_find_indexes(const struct tam_lance_dataset *dataset,
                                        struct tam_findings *findings, tamis_error *error);

#endif
