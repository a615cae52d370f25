/* The manifests and zonemaps that tasks share. Spark may load the jar once for each session, so the
 * cache goes when Java unloads the library. */
#ifndef TAMIS_ENGINES_SPARK_CACHE_H
#define TAMIS_ENGINES_SPARK_CACHE_H

#include <tamis/descriptor.h>

tamis_dataset_cache *shared_cache(void);

#endif
