/* Computes a fragment's identity, by which zonemaps are matched: a hash of everything that its rows
 * depend on. Lance never changes a data file and gives each a random name, so the data that
 * versions or copies of a dataset share has the same identity in all of them. */
#ifndef TAMIS_FORMATS_LANCE_IDENTITY_H
#define TAMIS_FORMATS_LANCE_IDENTITY_H

#include "formats/lance/dataset.h"

/* The identity of all its columns together. */
void tam_lance_identify_fragment(const struct tam_lance_fragment *fragment, uint64_t identity[2]);

/* For tamis_fragment_info, whose context is the fragment. */
void tam_lance_identify_column(const void *fragment, const char *column, uint64_t identity[2]);

#endif
