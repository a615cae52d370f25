/* Creates the scan for a descriptor, whose rules differ slightly from those of tamis_scan_new(). */
#ifndef TAMIS_FORMATS_DESCRIPTOR_SCAN_H
#define TAMIS_FORMATS_DESCRIPTOR_SCAN_H

#include "scan/scan.h"

/* tamis_scan_new(), with two differences. The offset and the limit count once over all the splits,
 * and a time that gets a coarser unit is rounded down, as lance-spark does. */
TAM_MUST_USE int tam_descriptor_scan_new(tamis_source *source, const tamis_scan_options *query,
                                         tamis_scan **out, tamis_error *error);

#endif
