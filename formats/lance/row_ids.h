/* The stable row ids of a fragment, as its manifest lists them: a sequence of segments, each a
 * range of ids, a range with some left out, or an array. */
#ifndef TAMIS_FORMATS_LANCE_ROW_IDS_H
#define TAMIS_FORMATS_LANCE_ROW_IDS_H

#include "formats/lance/dataset.h"
#include "zonemap/zone.h"

/* Both functions parse the list at its first use, and keep it in the fragment's memo. They fail if
 * the manifest has none. Thread-safe. */

/* Answers a read with the ids of all its rows. */
TAM_MUST_USE int tam_lance_row_ids_read(const struct tam_lance_fragment *fragment,
                                        const tamis_read_request *request, struct ArrowArray *out,
                                        tamis_error *error);

/* Appends a zone for each segment. */
TAM_MUST_USE int tam_lance_row_id_zones(const struct tam_lance_fragment *fragment,
                                        struct tam_zone_list *out, tamis_error *error);

/* Call this before the dataset is closed. */
void tam_lance_free_row_ids(const struct tam_lance_dataset *dataset);

#endif
