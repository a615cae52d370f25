/* Chooses the unit of INT96 timestamps. They have nanoseconds and any year, and no Arrow type has
 * both. A page with a value that its column's unit cannot hold is refused, so no choice changes a
 * value, and a good one spares that error. */
#ifndef TAMIS_FORMATS_PARQUET_INT96_H
#define TAMIS_FORMATS_PARQUET_INT96_H

#include "formats/parquet/group.h"

/* Call it on a footer that was just read. Unless the file's metadata gives the unit, a column has
 * nanoseconds if its first values need them, and else microseconds. */
TAM_MUST_USE int tam_parquet_choose_units(const struct tam_parquet_context *context,
                                          struct tam_file *file, struct tam_parquet_footer *footer,
                                          tamis_error *error);

#endif
