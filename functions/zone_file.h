/* Finding a named time zone among the system's files. */
#ifndef TAMIS_FUNCTIONS_ZONE_FILE_H
#define TAMIS_FUNCTIONS_ZONE_FILE_H

#include <tamis/base.h>

/* The `open_zone` of a catalog, which gives a struct tam_named_zone. It looks in $TZDIR, or else in
 * /usr/share/zoneinfo. EINVAL if the name is unknown, or its file is damaged. */
int tam_named_zone_open(const char *name, void **zone, tamis_error *error);

#endif
