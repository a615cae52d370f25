/* Detects the typical mistakes in a filter that was pasted from elsewhere. The parser would take
 * them for column names, and its error would hide the real cause. */
#ifndef TAMIS_FILTER_SYNTAX_PASTED_H
#define TAMIS_FILTER_SYNTAX_PASTED_H

#include "arrow/field.h"

/* Returns EINVAL for a leading WHERE, and for a curly quote or another look-alike character outside
 * quotes. A word that is the name of a column is allowed. */
TAM_MUST_USE int tam_check_pasted(const struct tam_field *schema, const char *text,
                                  tamis_error *error);

#endif
