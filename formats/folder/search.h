/* Finds the data files of a folder, of patterns and of lists of paths. */
#ifndef TAMIS_FORMATS_FOLDER_SEARCH_H
#define TAMIS_FORMATS_FOLDER_SEARCH_H

#include "formats/folder/place.h"
#include "formats/listing.h"

/* Fills an empty listing. Choices keep their order, and each folder is listed depth first, in name
 * order. It passes over hidden names, JSON and checksums, unless a choice names them. Fails if a
 * choice has no file, or if it meets a table (see tables.h). */
TAM_MUST_USE int tam_search_files(struct tam_listing *listing, const struct tam_place *place,
                                  tamis_error *error);

#endif
