/* The zonemap indexes that a Lance dataset has of its own. */
#ifndef TAMIS_FORMATS_LANCE_INDEX_FIND_H
#define TAMIS_FORMATS_LANCE_INDEX_FIND_H

#include "scan/source.h"

/* Gives a Lance source the place where it keeps the indexes that it has loaded. */
TAM_MUST_USE int tam_lance_indexes_attach(tamis_source *source, tamis_error *error);

/* Adds those of the columns that the filter reads. Only a lack of memory fails: an index that
 * cannot be read is a warning. */
TAM_MUST_USE int tam_lance_find_indexes(const tamis_source *source, struct tam_zonemap_list *list,
                                        tamis_error *error);

#endif
