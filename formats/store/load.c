/* Loads a zonemap from a store. This needs no lock, because files are never modified, and get their
 * final name only when they are complete. */
#include "formats/io/path.h"
#include "formats/store/store.h"

/* A segment vanishes only when its entry is replaced, so each try follows another commit. */
enum { MOST_TRIES = 64 };

const struct tam_envelope tam_manifest_envelope = {"TAMIS-SG", 1, "list of segments"};

static int blame(int status, const char *path, tamis_error *error)
{
    if (status && status != ENOMEM)
        tam_error_prefix(error, "%s", path);
    return status;
}

static int read_file(const struct tam_store *store, const char *path, struct tam_file **out,
                     tamis_error *error)
{
    return path ? tam_storage_load(store->storage, path, out, error) : tam_out_of_memory(error);
}

static int read_manifest(struct tam_arena *arena, struct tam_entry *entry, tamis_error *error)
{
    struct tam_byte_reader in;

    TAM_TRY(tam_envelope_open(&tam_manifest_envelope, tam_file_bytes(entry->file), &in, error));

    const size_t count = in.rest.size / TAM_RANDOM_DIGITS;
    bool is_whole = count && in.rest.size % TAM_RANDOM_DIGITS == 0;

    if (!(entry->segments = tam_arena_alloc(arena, count, sizeof(void *))))
        return tam_out_of_memory(error);
    for (; is_whole && entry->n_segments < count; entry->n_segments++) {
        char *name = tam_arena_alloc(arena, TAMIS_SEGMENT_NAME_SIZE, 1);

        if (!name)
            return tam_out_of_memory(error);
        memcpy(name, tam_take(&in, TAM_RANDOM_DIGITS).data, TAM_RANDOM_DIGITS);
        memcpy(name + TAM_RANDOM_DIGITS, TAM_SEGMENT_SUFFIX, sizeof TAM_SEGMENT_SUFFIX);
        entry->segments[entry->n_segments] = name;
        is_whole = tam_is_unique_name(name, TAM_SEGMENT_SUFFIX);
    }
    return is_whole ? 0 : TAM_FAIL(error, EINVAL, "the list of segments is damaged");
}

int tam_entry_open(struct tam_arena *arena, const struct tam_store *store, const char *name,
                   struct tam_entry *out, tamis_error *error)
{
    *out = (struct tam_entry){0};
    TAM_TRY(tam_entry_path(arena, store->folder, name, &out->path, error));
    TAM_TRY(read_file(store, out->path, &out->file, error));
    if (tam_envelope_is(&tam_manifest_envelope, tam_file_bytes(out->file)))
        return blame(read_manifest(arena, out, error), out->path, error);
    return 0;
}

void tam_entry_close(struct tam_entry *entry)
{
    if (entry->file)
        tam_release(&entry->file->ref);
    entry->file = NULL;
}

static int load_file(const struct tam_file *file, const char *path, tamis_zonemap **out,
                     tamis_error *error)
{
    return blame(tamis_zonemap_from_bytes(file->memory, file->size, out, error), path, error);
}

static int load_segment(const struct tam_store *store, const char *path, tamis_zonemap **out,
                        int64_t *bytes, tamis_error *error)
{
    struct tam_file *file;

    TAM_TRY(read_file(store, path, &file, error));
    *bytes += (int64_t)file->size;

    const int status = load_file(file, path, out, error);

    tam_release(&file->ref);
    return status;
}

int tam_segments_load(const struct tam_store *store, const char *const *segments, size_t n_segments,
                      struct tam_stored_zonemap *out, tamis_error *error)
{
    struct tam_arena arena = {0};
    tamis_zonemap **parts = tam_arena_alloc(&arena, n_segments, sizeof(void *));
    int status = parts ? 0 : tam_out_of_memory(error);

    *out = (struct tam_stored_zonemap){.layout = TAMIS_STORE_SEGMENTS};
    for (size_t i = 0, n_expected = 0; !status && i < n_segments; i++) {
        while (tam_storage_is_remote(store->storage) &&
               n_expected < TAM_MIN(i + TAM_FRAGMENTS_AHEAD, n_segments))
            tam_storage_expect_open(
                store->storage, tam_path_join(&arena, store->folder, segments[n_expected++]), NULL);
        status = load_segment(store, tam_path_join(&arena, store->folder, segments[i]), &parts[i],
                              &out->bytes, error);
    }
    if (!status)
        status = tam_zonemap_merge((const tamis_zonemap *const *)parts, n_segments, true,
                                   &out->zonemap, error);
    for (size_t i = 0; parts && i < n_segments; i++)
        tamis_zonemap_free(parts[i]);
    tam_arena_free(&arena);
    return status;
}

static int load_entry(const struct tam_store *store, const struct tam_entry *entry,
                      struct tam_stored_zonemap *out, tamis_error *error)
{
    if (entry->n_segments)
        TAM_TRY(tam_segments_load(store, entry->segments, entry->n_segments, out, error));
    else
        TAM_TRY(load_file(entry->file, entry->path, &out->zonemap, error));
    out->bytes += (int64_t)entry->file->size;
    return 0;
}

/* Leaves the entry that it read last in `entry`. */
static int load_latest(struct tam_arena *arena, const struct tam_store *store, const char *name,
                       struct tam_entry *entry, struct tam_stored_zonemap *out, tamis_error *error)
{
    TAM_TRY(tam_entry_open(arena, store, name, entry, error));
    for (int tries = 1;; tries++) {
        struct tam_entry before = *entry;

        *out = (struct tam_stored_zonemap){0};

        int status = load_entry(store, entry, out, error);

        if (status != ENOENT)
            return status;
        status = tam_entry_open(arena, store, name, entry, error);
        if (!status && (tries == MOST_TRIES || !tam_bytes_compare(tam_file_bytes(before.file),
                                                                  tam_file_bytes(entry->file))))
            status = EINVAL;
        tam_entry_close(&before);
        TAM_TRY(status);
    }
}

int tam_store_load(const struct tam_store *store, const char *name, struct tam_stored_zonemap *out,
                   tamis_error *error)
{
    struct tam_arena arena = {0};
    struct tam_entry entry;

    *out = (struct tam_stored_zonemap){0};

    int status = load_latest(&arena, store, name, &entry, out, error);

    if (!status && !(out->zonemap->name = tam_arena_copy(&out->zonemap->arena, name, strlen(name))))
        status = tam_out_of_memory(error);
    tam_entry_close(&entry);
    tam_arena_free(&arena);
    return tam_zonemap_hand_over(status, out->zonemap, &out->zonemap);
}

int tamis_store_load(const tamis_source *source, const char *name, tamis_zonemap **out,
                     tamis_error *error)
{
    struct tam_arena arena = {0};
    struct tam_stored_zonemap stored = {0};
    const struct tam_store *store;
    int status;

    if (!(status = tam_store_of(source, &store, error)) &&
        !(status = tam_store_resolve(&arena, store, &name, error)))
        status = tam_store_load(store, name, &stored, error);
    tam_arena_free(&arena);
    *out = stored.zonemap;
    return status;
}
