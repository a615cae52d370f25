/* Answers that consist of codes and a dictionary. */
#ifndef TAMIS_FORMATS_LANCE_V21_DICTIONARY_H
#define TAMIS_FORMATS_LANCE_V21_DICTIONARY_H

#include "formats/lance/v21/values.h"

/* The codes that came from one page, which end at `end`. */
struct tam_v21_coded_part {
    const struct tam_v21_dictionary *dictionary;
    size_t end;
};

/* Checks uint32 codes and makes of them an array of a field with a dictionary, without its nulls.
 * Codes under the nulls of `validity` may be anything. Where the parts' dictionaries differ, the
 * array gets one of the values in use, or EOVERFLOW if its codes are too narrow for that. The
 * caller releases it, also after a failure. */
TAM_MUST_USE int tam_v21_finish_coded(struct tam_v21_values *codes,
                                      const struct tam_v21_bitmap *validity,
                                      const struct tam_v21_coded_part *parts, size_t n_parts,
                                      const struct tam_field *field, struct ArrowArray *out);

#endif
