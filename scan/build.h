/* Builds the zonemap of a source: threads measure the zones of morsels, and the calling thread
 * joins them in order. These are the steps of tamis_zonemap_build(), which a store arranges
 * otherwise. */
#ifndef TAMIS_SCAN_BUILD_H
#define TAMIS_SCAN_BUILD_H

#include "scan/scheduler.h"

/* Makes an empty zonemap of a source's columns. */
TAM_MUST_USE int tam_build_begin(const tamis_source *source, const char *const *columns,
                                 size_t n_columns, const tamis_zonemap_options *options,
                                 tamis_zonemap **out, tamis_error *error);

/* Copies the zones of those `fragments` that `previous` still covers, and removes them from the
 * list. `previous` may be NULL. */
TAM_MUST_USE int tam_build_reuse(struct tam_arena *arena, tamis_zonemap *zonemap,
                                 const tamis_source *source, const tamis_zonemap *previous,
                                 struct tam_positions *fragments, tamis_error *error);

/* Reads fragments, and adds their zones. Of the options it uses the threads and the callbacks. */
TAM_MUST_USE int tam_build_cover(tamis_zonemap *zonemap, tamis_source *source,
                                 struct tam_positions fragments,
                                 const tamis_zonemap_options *options, tamis_error *error);

#endif
