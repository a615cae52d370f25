/* The values of a filter's parameters, as the JSON that docs/descriptors.md describes. They stay
 * apart from the filter's text, and come back exactly as they were. */
#ifndef TAMIS_FORMATS_DESCRIPTOR_PARAMETERS_H
#define TAMIS_FORMATS_DESCRIPTOR_PARAMETERS_H

#include "formats/descriptor/descriptor.h"

/* Adds the session's parameters, if it has any, to a descriptor's JSON. ENOTSUP for a value that is
 * neither a literal nor a list of literals. */
TAM_MUST_USE int tam_parameters_write(json_t *json, const tamis_session *session,
                                      tamis_error *error);

/* Gives the descriptor's session the parameters in its JSON. */
TAM_MUST_USE int tam_parameters_read(tamis_descriptor *descriptor, tamis_error *error);

#endif
