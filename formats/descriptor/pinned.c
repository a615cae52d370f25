#include "formats/descriptor/pinned.h"

#include <inttypes.h>

#include "formats/descriptor/cache.h"
#include "formats/descriptor/fallback.h"
#include "formats/descriptor/splits.h"
#include "formats/format.h"
#include "formats/io/path.h"
#include "formats/open.h"
#include "formats/uri.h"

struct opener {
    const tamis_descriptor *descriptor;
    struct tam_arena arena;
    tamis_open_options open;
    struct tam_place place;
    tamis_dataset_cache *cache;
    struct tam_cache_entry *entry; /* a reference */
    tamis_error *error;
};

static int open_source(const struct opener *o, struct tam_pinned_files pinned, tamis_source **out)
{
    return tam_because(TAMIS_REASON_UNSUPPORTED_FORMAT,
                       tam_open_pinned(&o->place, &o->open, pinned, out, o->error), o->error);
}

/* A descriptor's path is never a pattern. */
static int find_place(struct opener *o)
{
    const tamis_descriptor *d = o->descriptor;

    /* The path is left out, as a URI may hold a password. */
    if (d->is_remote && !o->open.storage)
        return TAM_FALL_BACK(o->error, TAMIS_REASON_UNSUPPORTED_STORAGE,
                             "the data is remote, and the run has no storage for it");
    o->place.path = d->path;
    if (d->is_remote)
        TAM_TRY(tam_because(TAMIS_REASON_UNSUPPORTED_STORAGE,
                            tam_storage_path(tam_storage_of(&o->open), &o->arena, d->path,
                                             &o->place.path, o->error),
                            o->error));
    /* This replaces any answer that an earlier call asked for and left. */
    tam_storage_expect_stat(tam_storage_of(&o->open), d->path);
    TAM_TRY(tam_storage_stat(tam_storage_of(&o->open), d->path, &o->place.info, o->error));
    return tam_check_storage(&o->place, o->error);
}

static bool is_stale(tamis_source *dataset, const tamis_scan_options *query)
{
    for (size_t i = 0; i < query->n_splits; i++) {
        const tamis_split *split = &query->splits[i];

        if (split->n_fragment_ids &&
            tamis_source_is_stale(dataset, split->fragment_ids, split->n_fragment_ids))
            return true;
    }
    return false;
}

/* Sets o->entry to the cache's. If that has none that serves the query, it is a new one to fill in,
 * and *is_new is set. */
static int find_entry(struct opener *o, const tamis_scan_options *query, bool *is_new)
{
    const struct tam_storage *storage = tam_storage_of(&o->open);
    const char *index = o->open.index_folder;
    const struct tam_cache_key key = {tam_storage_anchor(storage, &o->arena, o->descriptor->path),
                                      index ? tam_path_anchor(&o->arena, index) : "",
                                      o->open.version, o->open.max_buffer_size, storage};

    if (!key.path || !key.index_folder)
        return tam_out_of_memory(o->error);
    o->entry = tam_cache_find(o->cache, &key);
    if (o->entry && o->entry->dataset && is_stale(o->entry->dataset, query)) {
        tam_release(&o->entry->ref);
        o->entry = NULL;
    }
    *is_new = !o->entry;
    return *is_new ? tam_cache_entry_new(&key, &o->entry, o->error) : 0;
}

static int load_dataset(const struct opener *o, struct tam_cache_entry *entry)
{
    TAM_TRY(open_source(o, (struct tam_pinned_files){0}, &entry->dataset));

    /* It was opened at a version, which only a dataset has. */
    const struct tam_format *format = entry->dataset->reader.format;
    const struct tam_dataset_version version = format->version(entry->dataset->state);

    format->identify_version(entry->dataset->state, entry->identity);
    entry->manifest_info = version.manifest_info;
    if (!(entry->manifest =
              tam_storage_anchor(entry->key.storage, &entry->arena, version.manifest)))
        return tam_out_of_memory(o->error);
    tam_cache_add(o->cache, entry);
    return 0;
}

static int open_dataset(struct opener *o, const tamis_scan_options *query, tamis_source **out)
{
    const tamis_descriptor *d = o->descriptor;
    bool is_new;

    TAM_TRY(find_entry(o, query, &is_new));
    if (is_new)
        TAM_TRY(load_dataset(o, o->entry));
    if (d->has_identity && memcmp(d->identity, o->entry->identity, sizeof d->identity) != 0)
        return TAM_FAIL(o->error, ESTALE,
                        "%s: its version %" PRIu64 " is not the one that the scan was planned on, "
                        "as the dataset has been replaced: plan it again",
                        d->path, d->open.version);
    *out = o->entry->dataset;
    tam_retain(&(*out)->ref);
    return 0;
}

/* A task does not depend on the files of other splits, but a zonemap may cover them all. */
static int open_files(struct opener *o, const tamis_scan_options *query, tamis_source **out)
{
    struct tam_pinned_files pinned;
    bool is_new;

    TAM_TRY(tam_descriptor_files_of(&o->arena, o->descriptor, query->splits, query->n_splits,
                                    &pinned, o->error));
    TAM_TRY(open_source(o, pinned, out));
    TAM_TRY(find_entry(o, query, &is_new));
    if (is_new) {
        o->entry->store = (*out)->store;
        tam_retain(&o->entry->store->ref);
        tam_cache_add(o->cache, o->entry);
    } else {
        tam_retain(&o->entry->store->ref);
        tam_source_set_store(*out, o->entry->store);
    }
    return 0;
}

int tam_descriptor_open(const tamis_descriptor *descriptor, const tamis_scan_options *query,
                        const tamis_run_options *options, tamis_source **out, tamis_error *error)
{
    struct opener o = {.descriptor = descriptor,
                       .open = descriptor->open,
                       .cache = options->cache ? options->cache : descriptor->cache,
                       .error = error};
    int status;

    *out = NULL;
    o.open.max_buffer_size = options->max_buffer_size;
    o.open.memory_map = options->memory_map;
    o.open.storage = descriptor->is_remote ? options->storage : NULL;
    if (!(status = find_place(&o)))
        status =
            descriptor->pinned.count ? open_files(&o, query, out) : open_dataset(&o, query, out);
    if (o.entry)
        tam_release(&o.entry->ref);
    tam_arena_free(&o.arena);
    return status;
}
