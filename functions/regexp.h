/* Regular expressions as functions of a subject, a pattern and optional flags. */
#ifndef TAMIS_FUNCTIONS_REGEXP_H
#define TAMIS_FUNCTIONS_REGEXP_H

#include <tamis/function.h>

/* For a match of any part of the subject, and for one of all of it. */
int tam_regexp_bind_anywhere(tamis_binding *binding, tamis_error *error);
int tam_regexp_bind_whole(tamis_binding *binding, tamis_error *error);

int tam_regexp_run(void *state, tamis_call *call, tamis_error *error);
void tam_regexp_release(void *state);

#endif
