/* Opens a version of a Lance dataset, or a lone data file, as a tamis_source. */
#ifndef TAMIS_FORMATS_LANCE_SOURCE_H
#define TAMIS_FORMATS_LANCE_SOURCE_H

#include "formats/format.h"

/* A version of a dataset, and a lone data file without a manifest. */
extern const struct tam_format tam_lance_dataset_format, tam_lance_file_format;

#endif
