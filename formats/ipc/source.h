/* IPC files and streams as a tamis_source. */
#ifndef TAMIS_FORMATS_IPC_SOURCE_H
#define TAMIS_FORMATS_IPC_SOURCE_H

#include <tamis/formats.h>

#include "formats/folder.h"
#include "formats/io/input.h"

/* `options` have their defaults filled in. */

/* Its pinned files, or all if there are none. */
TAM_MUST_USE int tam_ipc_open_folder(const char *path, struct tam_pinned_files pinned,
                                     const tamis_open_options *options, tamis_source **out,
                                     tamis_error *error);

/* Both take the file or the input, even on failure. A file is opened again by its path for each
 * run, so an idle source holds no descriptor. An input stays open. */
TAM_MUST_USE int tam_ipc_open_file(struct tam_file *file, const char *path,
                                   const tamis_open_options *options, tamis_source **out,
                                   tamis_error *error);
TAM_MUST_USE int tam_ipc_open_input(struct tam_input input, const char *name,
                                    const tamis_open_options *options, tamis_source **out,
                                    tamis_error *error);

#endif
