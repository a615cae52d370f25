/* Finding what a run cannot deliver before its first row, while the engine can still fall back. */
#ifndef TAMIS_FORMATS_DESCRIPTOR_PREFLIGHT_H
#define TAMIS_FORMATS_DESCRIPTOR_PREFLIGHT_H

#include "scan/scan.h"

/* Examines each file that the scan may need, and reads no rows. */
TAM_MUST_USE int tam_check_readable(tamis_scan *scan, tamis_error *error);

/* Falls back if the scan would meet a value that its output's type lacks. To tell, it reads the
 * columns whose types allow such a value, and most types allow none. `query` made the scan. */
TAM_MUST_USE int tam_check_values(const tamis_scan *scan, const tamis_scan_options *query,
                                  tamis_error *error);

#endif
