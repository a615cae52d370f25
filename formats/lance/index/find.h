/* Finds the zonemap indexes that Lance itself keeps in a dataset, and loads them as zonemaps. */
#ifndef TAMIS_FORMATS_LANCE_INDEX_FIND_H
#define TAMIS_FORMATS_LANCE_INDEX_FIND_H

#include "formats/lance/dataset.h"
#include "scan/source.h"

/* The indexes of one version that have been loaded so far. Thread-safe. */
struct tam_lance_catalog;

/* Loads nothing yet. The dataset must outlive the catalog. */
TAM_MUST_USE int tam_lance_catalog_new(const struct tam_lance_dataset *dataset,
                                       struct tam_lance_catalog **out, tamis_error *error);

/* Accepts NULL. */
void tam_lance_catalog_free(struct tam_lance_catalog *catalog);

/* Adds to the list the indexes of the columns that the filter reads. An index that cannot be read
 * is a warning, unless tam_is_fatal() says otherwise. */
TAM_MUST_USE int tam_lance_find_indexes(struct tam_lance_catalog *catalog,
                                        struct tam_zonemap_list *list, tamis_error *error);

#endif
