/* A version of a Lance dataset, or a lone data file, as a tamis_source. */
#ifndef TAMIS_FORMATS_LANCE_SOURCE_H
#define TAMIS_FORMATS_LANCE_SOURCE_H

#include "formats/lance/dataset.h"

/* `options` have their defaults filled in. */
TAM_MUST_USE int tam_lance_open(const char *folder, const tamis_open_options *options,
                                tamis_source **out, tamis_error *error);

/* Takes the file, even on failure. */
TAM_MUST_USE int tam_lance_open_file(struct tam_file *file, const char *path,
                                     const tamis_open_options *options, tamis_source **out,
                                     tamis_error *error);

/* NULL for a lone file, or a source of any other kind. */
const struct tam_lance_dataset *tam_lance_dataset_of(const tamis_source *source);

#endif
