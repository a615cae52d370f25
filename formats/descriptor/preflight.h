/* Checks made before a run yields its first row, while the engine can still fall back on its own
 * code: that the files are readable, and that every value fits its output type. */
#ifndef TAMIS_FORMATS_DESCRIPTOR_PREFLIGHT_H
#define TAMIS_FORMATS_DESCRIPTOR_PREFLIGHT_H

#include "scan/scan.h"

/* Examines each file that the scan may need, and reads no rows. */
TAM_MUST_USE int tam_check_readable(tamis_scan *scan, tamis_error *error);

/* Fails with a fallback if the scan would meet a value that its output type cannot represent. To
 * find out, it reads the columns whose types allow such a value; most types do not. `query` is the
 * options that the scan was made with. */
TAM_MUST_USE int tam_check_values(const tamis_scan *scan, const tamis_scan_options *query,
                                  tamis_error *error);

#endif
