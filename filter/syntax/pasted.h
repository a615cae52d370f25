/* The slips of a filter that was pasted from elsewhere. The parser would take them for names, and
 * its message would hide the cause. */
#ifndef TAMIS_FILTER_SYNTAX_PASTED_H
#define TAMIS_FILTER_SYNTAX_PASTED_H

#include "arrow/field.h"

/* EINVAL for a leading WHERE, and for a curly quote or another look-alike outside quotes, unless
 * the word is the name of a column. */
TAM_MUST_USE int tam_check_pasted(const struct tam_field *schema, const char *text,
                                  tamis_error *error);

#endif
