/* The columns of file format 2.0. */
#ifndef TAMIS_FORMATS_LANCE_V20_V20_H
#define TAMIS_FORMATS_LANCE_V20_V20_H

#include "formats/lance/column.h"

extern const struct tam_lance_format tam_lance_v20;

#endif
