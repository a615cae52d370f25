/* Open sources that runs share, so that each split does not read the same metadata again. */
#ifndef TAMIS_FORMATS_DESCRIPTOR_CACHE_H
#define TAMIS_FORMATS_DESCRIPTOR_CACHE_H

#include <tamis/descriptor.h>

#include "column/ref.h"
#include "formats/file.h"

/* What a source is opened with. Paths are anchored. */
struct tam_cache_key {
    const char *path;
    const char *index_folder; /* "" for the default */
    uint64_t version;
    int64_t max_buffer_size;
};

/* It never changes once it is in a cache. */
struct tam_cache_entry {
    struct tam_ref ref;
    struct tam_arena arena;
    struct tam_cache_key key;
    tamis_source *source;
    uint64_t identity[2]; /* of a Lance dataset */

    /* The entry holds for as long as this file stays as it was before the source read it. */
    const char *witness;
    struct tam_file_info witness_info;
};

/* An entry with a copy of the key, for the caller to fill in and release. */
TAM_MUST_USE int tam_cache_entry_new(const struct tam_cache_key *key, struct tam_cache_entry **out,
                                     tamis_error *error);

/* A reference to the key's entry. NULL if there is none, or if its witness has changed. */
struct tam_cache_entry *tam_cache_find(tamis_dataset_cache *cache, const struct tam_cache_key *key);

/* Keeps a reference to the entry, in place of the one with its key or else the oldest. */
void tam_cache_add(tamis_dataset_cache *cache, struct tam_cache_entry *entry);

#endif
