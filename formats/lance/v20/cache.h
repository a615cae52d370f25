/* What is worked out once for a page: a buffer decompressed, or a dictionary. A scan moves forward,
 * so only the latest few are kept, however large the fragment. Thread-safe. */
#ifndef TAMIS_FORMATS_LANCE_V20_CACHE_H
#define TAMIS_FORMATS_LANCE_V20_CACHE_H

#include <pthread.h>

#include "base/error.h"
#include "base/ref.h"

#define TAM_V20_CACHE_SLOTS 8

struct tam_v20_cache {
    struct tam_v20_slot {
        pthread_mutex_t lock;
        size_t number;
        struct tam_ref *value;
    } slots[TAM_V20_CACHE_SLOTS];
};

/* Must not use the cache. */
typedef int tam_v20_maker(const void *context, struct tam_ref **out);

void tam_v20_cache_init(struct tam_v20_cache *cache);

/* Empties it, while no other thread uses it. It then holds nothing to free. */
void tam_v20_cache_clear(struct tam_v20_cache *cache);

/* A reference to the value with this number, which is made unless it is there. A NULL cache holds
 * nothing. */
TAM_MUST_USE int tam_v20_cache_get(struct tam_v20_cache *cache, size_t number, tam_v20_maker *make,
                                   const void *context, struct tam_ref **out);

#endif
