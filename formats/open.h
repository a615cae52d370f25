/* Opens a path as a source of the format that its content shows. */
#ifndef TAMIS_FORMATS_OPEN_H
#define TAMIS_FORMATS_OPEN_H

#include <tamis/formats.h>

#include "formats/folder/place.h"
#include "formats/listing.h"

/* Checks a caller's options, and fills in their defaults. */
TAM_MUST_USE int tam_open_options_copy(tamis_open_options *ours, const tamis_open_options *theirs,
                                       tamis_error *error);

/* As tamis_source_open() on a place that has been found. With pinned files, a source has just
 * those: ESTALE if one has changed. */
TAM_MUST_USE int tam_open_pinned(const struct tam_place *place, const tamis_open_options *options,
                                 struct tam_pinned_files pinned, tamis_source **out,
                                 tamis_error *error);

#endif
