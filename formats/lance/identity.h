/* What the rows of a fragment depend on, hashed. Lance never changes a data file, and names each
 * at random, so versions and copies of a dataset agree on whatever they share. */
#ifndef TAMIS_FORMATS_LANCE_IDENTITY_H
#define TAMIS_FORMATS_LANCE_IDENTITY_H

#include "formats/lance/dataset.h"

/* Of all of its columns. */
void tam_lance_identify_fragment(const struct tam_lance_fragment *fragment, uint64_t identity[2]);

/* For tamis_fragment_info, whose context is the fragment. */
void tam_lance_identify_column(const void *fragment, const char *column, uint64_t identity[2]);

#endif
