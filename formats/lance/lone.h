/* Presents a Lance data file that has no manifest as a dataset of one fragment. */
#ifndef TAMIS_FORMATS_LANCE_LONE_H
#define TAMIS_FORMATS_LANCE_LONE_H

#include "formats/lance/dataset.h"

/* `stored` is the file `lone`, open. Takes it, even on failure, and closes it: each run opens it
 * again by its path. `lone` must outlive the dataset. `options` have their defaults filled in. */
TAM_MUST_USE int tam_lance_lone_open(struct tam_file *stored, const struct tam_data_file *lone,
                                     const tamis_open_options *options,
                                     struct tam_lance_dataset **out, tamis_error *error);

#endif
