/* Begins, commits and frees changes to a store. Each change holds a shared lock on the store's
 * folder. Cleaning up needs that lock exclusively, so it never sees the files of a change in
 * progress. */
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "formats/io/durable.h"
#include "formats/store/store.h"

static int begin(tamis_store_change *change, const char *name, tamis_error *error)
{
    TAM_TRY(tam_writable_store_of(change->source, &change->store, error));
    if (name)
        TAM_TRY(tam_entry_file(&change->arena, name, &change->entry, error));
    TAM_TRY(tam_folder_create(change->store->folder, error));
    /* Else a file could be read, and then rewritten in place under the same identity. */
    tam_await_file_clock();
    return tam_folder_share(change->store->folder, &change->lock, error);
}

int tamis_store_begin(tamis_source *source, const char *name, tamis_store_change **out,
                      tamis_error *error)
{
    tamis_store_change *change = malloc(sizeof *change);

    *out = NULL;
    if (!change)
        return tam_out_of_memory(error);
    *change = (tamis_store_change){.source = source, .lock = -1, .process = getpid()};
    if (source)
        tam_retain(&source->ref);

    const int status = begin(change, name, error);

    if (status)
        tamis_store_change_free(change);
    else
        *out = change;
    return status;
}

static int publish_zonemap(const char *folder, const char *file, const tamis_zonemap *zonemap,
                           size_t *size, tamis_error *error)
{
    struct tam_arena arena = {0};
    void *bytes;

    TAM_TRY(tamis_zonemap_to_bytes(zonemap, &bytes, size, error));

    const int status =
        tam_file_publish(&arena, folder, file, (struct tam_bytes){bytes, *size}, error);

    tamis_free(bytes);
    tam_arena_free(&arena);
    return status;
}

int tamis_store_write_segment(const tamis_source *source, const tamis_zonemap *zonemap,
                              char name[TAMIS_SEGMENT_NAME_SIZE], tamis_error *error)
{
    const struct tam_store *store;
    size_t size;

    TAM_TRY(tam_writable_store_of(source, &store, error));
    TAM_TRY(tam_random_name(name, error));
    memcpy(name + TAM_RANDOM_DIGITS, TAM_SEGMENT_SUFFIX, sizeof TAM_SEGMENT_SUFFIX);
    return publish_zonemap(store->folder, name, zonemap, &size, error);
}

/* Where the worker or the driver could not tell a file's identity, as of one that is too new, the
 * zones are stored all the same: a scan uses them only if their identity is the file's. */
static bool may_be_of(const struct tam_fragment_zones *zones, struct tam_identity identity)
{
    return tam_identity_equals(zones->identity, identity) || tam_identity_is_zero(identity) ||
           tam_identity_equals(zones->identity, TAM_UNKNOWN_IDENTITY);
}

static int check_fragment(struct tam_matcher *matcher, const tamis_fragment_info *info,
                          tamis_error *error)
{
    tam_matcher_enter(matcher, info);
    for (size_t i = 0; i < matcher->zonemap->n_indexes; i++) {
        const struct tam_index *index = &matcher->zonemap->indexes[i];
        const struct tam_fragment_zones *zones = tam_index_find(index, info->id);

        if (zones && may_be_of(zones, tam_matcher_identity(matcher, i)))
            continue;
        tam_error_set(error, "the zones of '%s' %s", tam_column_field(&index->column)->name,
                      zones ? "are of other data, or of another version of it" : "are missing");
        tam_fragment_blame(info, error);
        return EINVAL;
    }
    return 0;
}

static int check_coverage(tamis_store_change *change, const tamis_zonemap *zonemap,
                          tamis_error *error)
{
    const tamis_source *source = change->source;
    struct tam_matcher matcher;

    TAM_TRY(tam_matcher_init(&matcher, &change->arena, zonemap, error));
    for (int64_t i = 0; i < source->n_fragments; i++) {
        tamis_fragment_info info;

        TAM_TRY(tam_source_describe(source, i, &info, error));
        TAM_TRY(check_fragment(&matcher, &info, error));
    }
    for (size_t i = 0; i < zonemap->n_indexes; i++) {
        const struct tam_index *index = &zonemap->indexes[i];

        if (index->n_fragments > (size_t)source->n_fragments)
            return TAM_FAIL(
                error, EINVAL, "the zones of '%s' cover %zu fragments, but there are %" PRId64,
                tam_column_field(&index->column)->name, index->n_fragments, source->n_fragments);
    }
    return 0;
}

/* Checks the coverage, and names a change that began without a name. */
static int prepare_commit(tamis_store_change *change, const tamis_zonemap *zonemap,
                          tamis_error *error)
{
    TAM_TRY(check_coverage(change, zonemap, error));
    if (change->entry)
        return 0;

    const char *name;

    TAM_TRY(tam_default_name(&change->arena, change->store, zonemap, &name, error));
    return tam_entry_file(&change->arena, name, &change->entry, error);
}

int tamis_store_commit(tamis_store_change *change, const tamis_zonemap *const *parts,
                       size_t n_parts, tamis_error *error)
{
    tamis_zonemap *whole;
    size_t size = 0;

    TAM_TRY(tam_zonemap_merge(parts, n_parts, true, &whole, error));

    int status = prepare_commit(change, whole, error);

    if (!status)
        status = publish_zonemap(change->store->folder, change->entry, whole, &size, error);
    change->bytes = (int64_t)size;
    tamis_zonemap_free(whole);
    return status;
}

static int publish_manifest(tamis_store_change *change, const char *const *names, size_t n_names,
                            tamis_error *error)
{
    struct tam_text manifest = {0};

    tam_envelope_begin(&tam_manifest_envelope, &manifest);
    for (size_t i = 0; i < n_names; i++)
        tam_text_append(&manifest, names[i], TAM_RANDOM_DIGITS);
    tam_envelope_end(&manifest);

    const struct tam_bytes bytes = {(const uint8_t *)manifest.data, manifest.size};
    const int status = manifest.failed ? tam_out_of_memory(error)
                                       : tam_file_publish(&change->arena, change->store->folder,
                                                          change->entry, bytes, error);

    change->bytes += (int64_t)bytes.size;
    tam_text_free(&manifest);
    return status;
}

int tamis_store_commit_segments(tamis_store_change *change, const char *const *names,
                                size_t n_names, tamis_error *error)
{
    struct tam_stored_zonemap whole;

    for (size_t i = 0; i < n_names; i++)
        if (!names[i] || !tam_is_unique_name(names[i], TAM_SEGMENT_SUFFIX))
            return TAM_FAIL(error, EINVAL, "'%s' is not the name of a segment",
                            names[i] ? names[i] : "");
    TAM_TRY(tam_segments_load(change->store, names, n_names, &whole, error));

    const int status = prepare_commit(change, whole.zonemap, error);

    tamis_zonemap_free(whole.zonemap);
    change->bytes = whole.bytes;
    return status ? status : publish_manifest(change, names, n_names, error);
}

static int drop(struct tam_arena *arena, const tamis_source *source, const char *name,
                tamis_error *error)
{
    const struct tam_store *store;
    const char *path;

    TAM_TRY(tam_writable_store_of(source, &store, error));
    TAM_TRY(tam_store_resolve(arena, store, &name, error));
    TAM_TRY(tam_entry_path(arena, store->folder, name, &path, error));
    TAM_TRY(tam_file_remove(path, error));
    TAM_TRY(tam_folder_sync(store->folder, error));

    int lock;

    if (!tam_folder_share(store->folder, &lock, NULL))
        tam_store_clean(store, lock);
    tam_folder_unlock(lock);
    return 0;
}

int tamis_store_drop(const tamis_source *source, const char *name, tamis_error *error)
{
    struct tam_arena arena = {0};
    const int status = drop(&arena, source, name, error);

    tam_arena_free(&arena);
    return status;
}

void tamis_store_change_free(tamis_store_change *change)
{
    if (!change)
        return;

    /* A child of fork() shares the lock, and would take the parent's segments for litter. */
    if (change->process == getpid()) {
        tam_store_clean(change->store, change->lock);
        tam_folder_unlock(change->lock);
    } else {
        tam_folder_leave(change->lock);
    }
    tamis_source_free(change->source);
    tam_arena_free(&change->arena);
    free(change);
}
