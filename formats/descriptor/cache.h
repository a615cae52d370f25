/* The cache that the runs of a descriptor share, so that the same metadata is not read again for
 * each split. */
#ifndef TAMIS_FORMATS_DESCRIPTOR_CACHE_H
#define TAMIS_FORMATS_DESCRIPTOR_CACHE_H

#include <tamis/descriptor.h>

#include "base/arena.h"
#include "formats/io/storage.h"

/* What a source is opened with. Paths are anchored. */
struct tam_cache_key {
    const char *path;
    const char *index_folder; /* "" for the default */
    uint64_t version;
    int64_t max_buffer_size;
    const struct tam_storage *storage; /* in an entry, a reference */
};

/* It never changes once it is in a cache. */
struct tam_cache_entry {
    struct tam_ref ref;
    struct tam_arena arena;
    struct tam_cache_key key;

    /* For a source of files. Each run opens its own files, and shares only the loaded zonemaps. */
    struct tam_zonemap_store *store; /* a reference */

    /* For a dataset. The entry is valid while the manifest stays as it was before it was read. */
    tamis_source *dataset;
    uint64_t identity[2];
    const char *manifest;
    struct tam_file_info manifest_info;
};

/* An entry with a copy of the key, for the caller to fill in and release. */
TAM_MUST_USE int tam_cache_entry_new(const struct tam_cache_key *key, struct tam_cache_entry **out,
                                     tamis_error *error);

/* A reference to the key's entry. NULL if there is none, or if its manifest has changed. */
struct tam_cache_entry *tam_cache_find(tamis_dataset_cache *cache, const struct tam_cache_key *key);

/* Keeps a reference to the entry, in place of the one with its key or else the oldest. */
void tam_cache_add(tamis_dataset_cache *cache, struct tam_cache_entry *entry);

#endif
