/* The scout goes through a remote source ahead of a morsel iterator, and tells the reader of the
 * fragments that cannot be ruled out unopened. So the waits for their metadata overlap. */
#ifndef TAMIS_SCAN_SCOUT_H
#define TAMIS_SCAN_SCOUT_H

#include "scan/iterator.h"

/* Call it before each fragment is opened. *scout is NULL at first. */
TAM_MUST_USE int tam_scout_advance(struct tam_scout **scout, const struct tam_scan_spec *spec,
                                   tamis_error *error);

/* Accepts NULL. */
void tam_scout_free(struct tam_scout *scout);

#endif
