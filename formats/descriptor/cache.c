#include "formats/descriptor/cache.h"

#include <stdlib.h>

#include "base/lock.h"
#include "scan/source.h"

enum { MOST_ENTRIES = 1024 };

/* Each change is one store to `entries`, so a child of fork() can always free the cache. */
struct tamis_dataset_cache {
    struct tam_lock lock;
    size_t capacity, oldest;
    struct tam_cache_entry *entries[];
};

int tamis_dataset_cache_new(size_t capacity, tamis_dataset_cache **out, tamis_error *error)
{
    *out = NULL;
    if (!capacity || capacity > MOST_ENTRIES)
        return TAM_FAIL(error, EINVAL, "a cache holds 1 to %d datasets, not %zu", MOST_ENTRIES,
                        capacity);
    if (!(*out = calloc(1, sizeof **out + capacity * sizeof(void *))))
        return tam_out_of_memory(error);
    tam_lock_init(&(*out)->lock);
    (*out)->capacity = capacity;
    return 0;
}

static void release(struct tam_cache_entry *entry)
{
    if (entry)
        tam_release(&entry->ref);
}

void tamis_dataset_cache_free(tamis_dataset_cache *cache)
{
    for (size_t i = 0; cache && i < cache->capacity; i++)
        release(cache->entries[i]);
    free(cache);
}

static void destroy_entry(struct tam_ref *ref)
{
    struct tam_cache_entry *entry = (struct tam_cache_entry *)ref;

    if (entry->store)
        tam_release(&entry->store->ref);
    tamis_source_free(entry->dataset);
    tam_storage_release(entry->key.storage);
    tam_arena_free(&entry->arena);
    free(entry);
}

int tam_cache_entry_new(const struct tam_cache_key *key, struct tam_cache_entry **out,
                        tamis_error *error)
{
    struct tam_cache_entry *entry = *out = calloc(1, sizeof *entry);

    if (!entry)
        return tam_out_of_memory(error);
    tam_ref_init(&entry->ref, destroy_entry);
    entry->key = *key;
    tam_storage_retain(key->storage);
    entry->key.path = tam_arena_copy(&entry->arena, key->path, strlen(key->path));
    entry->key.index_folder =
        tam_arena_copy(&entry->arena, key->index_folder, strlen(key->index_folder));
    return entry->key.path && entry->key.index_folder ? 0 : tam_out_of_memory(error);
}

/* The caller holds the lock. NULL if no entry has the key. */
static struct tam_cache_entry **slot_of(tamis_dataset_cache *cache, const struct tam_cache_key *key)
{
    for (size_t i = 0; i < cache->capacity; i++) {
        const struct tam_cache_entry *entry = cache->entries[i];

        if (entry && entry->key.version == key->version &&
            entry->key.max_buffer_size == key->max_buffer_size &&
            entry->key.storage == key->storage && !strcmp(entry->key.path, key->path) &&
            !strcmp(entry->key.index_folder, key->index_folder))
            return &cache->entries[i];
    }
    return NULL;
}

static bool still_holds(const struct tam_cache_entry *entry)
{
    struct tam_file_info now;

    return !entry->manifest_info.is_too_new &&
           !tam_storage_stat(entry->key.storage, entry->manifest, &now, NULL) &&
           tam_file_is_same(&entry->manifest_info, &now);
}

struct tam_cache_entry *tam_cache_find(tamis_dataset_cache *cache, const struct tam_cache_key *key)
{
    if (!tam_lock(&cache->lock))
        return NULL;

    struct tam_cache_entry **slot = slot_of(cache, key), *entry = slot ? *slot : NULL;

    if (entry)
        tam_retain(&entry->ref);
    tam_unlock(&cache->lock);
    if (entry && (!entry->dataset || still_holds(entry)))
        return entry;
    release(entry);
    return NULL;
}

void tam_cache_add(tamis_dataset_cache *cache, struct tam_cache_entry *entry)
{
    if (!tam_lock(&cache->lock))
        return;

    struct tam_cache_entry **slot = slot_of(cache, &entry->key);

    if (!slot)
        slot = &cache->entries[cache->oldest++ % cache->capacity];

    struct tam_cache_entry *old = *slot;

    tam_retain(&entry->ref);
    *slot = entry;
    tam_unlock(&cache->lock);
    release(old);
}
