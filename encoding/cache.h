/* Keeps what is worked out once for a page of a column, such as its dictionary or a decompressed
 * buffer. A scan moves forward, so only the latest few pages are kept, however large the file.
 * Thread-safe: threads that want the same page wait for the one that makes it. */
#ifndef TAMIS_ENCODING_CACHE_H
#define TAMIS_ENCODING_CACHE_H

#include <pthread.h>

#include "base/error.h"
#include "base/ref.h"

#define TAM_PAGE_CACHE_SLOTS 8

struct tam_page_cache {
    struct tam_page_slot {
        pthread_mutex_t lock;
        size_t number;
        struct tam_ref *value;
    } slots[TAM_PAGE_CACHE_SLOTS];
};

/* Makes a value, and hands over a reference to it. It must not use the same cache. */
typedef int tam_page_maker(const void *context, struct tam_ref **out);

void tam_page_cache_init(struct tam_page_cache *cache);

/* Empties it, while no other thread uses it. It then holds nothing to free. */
void tam_page_cache_clear(struct tam_page_cache *cache);

/* A reference to the value with this number, which is made unless it is there. A NULL cache holds
 * nothing. */
TAM_MUST_USE int tam_page_cache_get(struct tam_page_cache *cache, size_t number,
                                    tam_page_maker *make, const void *context,
                                    struct tam_ref **out);

#endif
