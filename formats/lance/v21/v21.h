/* Columns in file formats 2.1 and 2.2. Only leaves are stored, each with levels that describe the
 * nulls and lists of all the fields above it. */
#ifndef TAMIS_FORMATS_LANCE_V21_V21_H
#define TAMIS_FORMATS_LANCE_V21_V21_H

#include "formats/lance/column.h"

extern const struct tam_lance_format tam_lance_v21;

#endif
