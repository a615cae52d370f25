/* A data file without a manifest, as a dataset of one fragment. */
#ifndef TAMIS_FORMATS_LANCE_LONE_H
#define TAMIS_FORMATS_LANCE_LONE_H

#include "formats/lance/dataset.h"

/* Takes the file, even on failure, and closes it: each run opens it again by its path. `options`
 * have their defaults filled in. */
TAM_MUST_USE int tam_lance_lone_open(struct tam_file *stored, const char *path,
                                     const tamis_open_options *options,
                                     struct tam_lance_dataset **out, tamis_error *error);

#endif
