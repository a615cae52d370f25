/* Opens Arrow IPC files and streams as a tamis_source. */
#ifndef TAMIS_FORMATS_IPC_SOURCE_H
#define TAMIS_FORMATS_IPC_SOURCE_H

#include "formats/format.h"
#include "formats/io/input.h"

/* Each run opens the files again by their paths, so an idle source keeps none open. */
extern const struct tam_format tam_ipc_format;

/* Makes a source of an input that stays open, such as a pipe. Takes the input, even on failure.
 * `name` is for messages, and `options` have their defaults filled in. */
TAM_MUST_USE int tam_ipc_open_input(struct tam_input input, const char *name,
                                    const tamis_open_options *options, tamis_source **out,
                                    tamis_error *error);

#endif
