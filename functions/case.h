/* lower() and upper() for all of Unicode. Each code point maps to one, whatever its neighbours and
 * the language. Bytes that are not UTF-8 stay as they are. */
#ifndef TAMIS_FUNCTIONS_CASE_H
#define TAMIS_FUNCTIONS_CASE_H

#include <tamis/function.h>

int tam_unicode_lower(void *state, tamis_call *call, tamis_error *error);
int tam_unicode_upper(void *state, tamis_call *call, tamis_error *error);

#endif
