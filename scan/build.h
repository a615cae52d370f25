/* The steps of tamis_zonemap_build(), for builds that arrange them otherwise. */
#ifndef TAMIS_SCAN_BUILD_H
#define TAMIS_SCAN_BUILD_H

#include "scan/scheduler.h"

/* An empty zonemap of a source's columns. */
TAM_MUST_USE int tam_build_begin(const tamis_source *source, const char *const *columns,
                                 size_t n_columns, const tamis_zonemap_options *options,
                                 tamis_zonemap **out, tamis_error *error);

/* Copies the fragments that `previous`, which may be NULL, still covers, and leaves the others in
 * `fragments`. */
TAM_MUST_USE int tam_build_reuse(struct tam_arena *arena, tamis_zonemap *zonemap,
                                 const tamis_source *source, const tamis_zonemap *previous,
                                 struct tam_positions *fragments, tamis_error *error);

/* Reads fragments, and adds their zones. Of the options it uses the threads and the callbacks. */
TAM_MUST_USE int tam_build_cover(tamis_zonemap *zonemap, tamis_source *source,
                                 struct tam_positions fragments,
                                 const tamis_zonemap_options *options, tamis_error *error);

#endif
