/* Opens the data that a descriptor refers to, and checks that it is still the version that was
 * planned. */
#ifndef TAMIS_FORMATS_DESCRIPTOR_PINNED_H
#define TAMIS_FORMATS_DESCRIPTOR_PINNED_H

#include "formats/descriptor/descriptor.h"

/* A source that has the fragments of the query's splits. ESTALE if the data at the descriptor's
 * path is not what was planned on. The caller frees *out, also after a failure. */
TAM_MUST_USE int tam_descriptor_open(const tamis_descriptor *descriptor,
                                     const tamis_scan_options *query,
                                     const tamis_run_options *options, tamis_source **out,
                                     tamis_error *error);

#endif
