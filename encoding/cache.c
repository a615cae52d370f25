#include "encoding/cache.h"

void tam_page_cache_init(struct tam_page_cache *cache)
{
    for (size_t i = 0; i < TAM_PAGE_CACHE_SLOTS; i++)
        cache->slots[i] = (struct tam_page_slot){.lock = PTHREAD_MUTEX_INITIALIZER};
}

void tam_page_cache_clear(struct tam_page_cache *cache)
{
    for (size_t i = 0; i < TAM_PAGE_CACHE_SLOTS; i++) {
        tam_release(cache->slots[i].value);
        cache->slots[i].value = NULL;
    }
}

int tam_page_cache_get(struct tam_page_cache *cache, size_t number, tam_page_maker *make,
                       const void *context, struct tam_ref **out)
{
    if (!cache)
        return make(context, out);

    struct tam_page_slot *slot = &cache->slots[number % TAM_PAGE_CACHE_SLOTS];
    int status = 0;

    pthread_mutex_lock(&slot->lock);
    if (!slot->value || slot->number != number) {
        tam_release(slot->value);
        status = make(context, out);
        slot->value = status ? NULL : *out;
        slot->number = number;
    }
    if (slot->value)
        tam_retain(*out = slot->value);
    pthread_mutex_unlock(&slot->lock);
    return status;
}
