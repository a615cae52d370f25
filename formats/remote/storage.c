/* tamis_storage: the back end for a host's callbacks. */
#include <stdlib.h>

#include "formats/remote/cache.h"

enum {
    /* About what an object store sends in the time that one more request takes to begin. */
    GAP = 64 << 10,
    MOST_EXPECTED = 256,
};

/* A call of `stat` or `list`. */
struct lookup {
    struct tam_request request;
    tamis_storage *storage;
    bool fetches_tail, is_recursive;
    struct tam_file_info info;
    tamis_file_list list;
    char path[];
};

struct tamis_storage {
    struct tam_storage shared;
    struct tam_ref ref;
    struct tam_host host;
    struct tam_queue queue;
    struct tam_remote_cache cache;
    /* Each answers the next stat of its path. A new one replaces the oldest. */
    struct lookup *expected[MOST_EXPECTED];
    size_t n_expected;
};

struct remote_file {
    struct tam_file shared;
    tamis_storage *storage; /* a reference */
    struct tam_object *object;
};

/* The caller holds the lock. */
static void fetch_tail(tamis_storage *storage, const char *path, const struct tam_file_info *info)
{
    struct tam_object *object = tam_object_open(&storage->cache, path, info);

    if (object) {
        tam_object_fetch_tail(object);
        tam_object_close(object);
    }
}

static int run_stat(struct tam_request *request)
{
    struct lookup *lookup = (struct lookup *)request;
    tamis_storage *storage = lookup->storage;

    TAM_TRY(tam_host_stat(&storage->host, lookup->path, &lookup->info, &request->error));
    pthread_mutex_lock(&storage->queue.lock);
    if (lookup->fetches_tail && !storage->queue.on_close)
        fetch_tail(storage, lookup->path, &lookup->info);
    tam_queue_unlock(&storage->queue);
    return 0;
}

static int run_list(struct tam_request *request)
{
    struct lookup *lookup = (struct lookup *)request;

    return tam_host_list(&lookup->storage->host, lookup->path, lookup->is_recursive, &lookup->list,
                         &request->error);
}

static void destroy_lookup(struct tam_ref *ref)
{
    tam_arena_free(&((struct lookup *)ref)->list.arena);
    free(ref);
}

static struct lookup *new_lookup(tamis_storage *storage, const char *path,
                                 int (*run)(struct tam_request *request))
{
    const size_t path_size = strlen(path) + 1;
    struct lookup *lookup = malloc(sizeof *lookup + path_size);

    if (lookup) {
        *lookup = (struct lookup){.request.run = run, .storage = storage};
        tam_ref_init(&lookup->request.ref, destroy_lookup);
        memcpy(lookup->path, path, path_size);
    }
    return lookup;
}

static void release_lookup(struct lookup *lookup)
{
    if (lookup)
        tam_release(&lookup->request.ref);
}

/* The caller holds the lock. Returns NULL if the path is not expected. */
static struct lookup **find_expected(tamis_storage *storage, const char *path)
{
    for (struct lookup **slot = storage->expected; slot < storage->expected + MOST_EXPECTED; slot++)
        if (*slot && !strcmp((*slot)->path, path))
            return slot;
    return NULL;
}

static void expect(const struct tam_storage *shared, const char *path,
                   const struct tam_file_info *known, bool opens)
{
    tamis_storage *storage = (tamis_storage *)shared;

    if (tam_queue_lock(&storage->queue, NULL))
        return;
    if (known) {
        fetch_tail(storage, path, known);
    } else {
        struct lookup **slot = find_expected(storage, path);

        if (!slot)
            slot = &storage->expected[storage->n_expected++ % MOST_EXPECTED];
        release_lookup(*slot);
        if ((*slot = new_lookup(storage, path, run_stat))) {
            (*slot)->fetches_tail = opens;
            tam_queue_send(&storage->queue, &(*slot)->request);
        }
    }
    tam_queue_unlock(&storage->queue);
}

static int stat_path(const struct tam_storage *shared, const char *path, struct tam_file_info *out,
                     tamis_error *error)
{
    tamis_storage *storage = (tamis_storage *)shared;

    TAM_TRY(tam_blame(tam_queue_lock(&storage->queue, error), path, error));

    struct lookup **slot = find_expected(storage, path);
    struct lookup *lookup = slot ? *slot : new_lookup(storage, path, run_stat);

    if (slot)
        *slot = NULL;

    const int status = lookup ? tam_queue_await(&storage->queue, &lookup->request, error)
                              : tam_out_of_memory(error);

    if (lookup && !status)
        *out = lookup->info;
    release_lookup(lookup);
    tam_queue_unlock(&storage->queue);
    return tam_blame(status, path, error);
}

static int copy_entries(const tamis_file_list *list, struct tam_arena *arena,
                        struct tam_folder_entries *out, tamis_error *error)
{
    *out = (struct tam_folder_entries){tam_arena_alloc(arena, list->count, sizeof *out->items),
                                       list->count};
    for (size_t i = 0; out->items && i < list->count; i++) {
        const struct tam_folder_entry *entry = &list->entries[i];

        if (!(out->items[i].name = tam_arena_copy(arena, entry->name, strlen(entry->name))) ||
            !(out->items[i].info = tam_arena_copy(arena, entry->info, sizeof *entry->info)))
            return tam_out_of_memory(error);
    }
    return out->items ? 0 : tam_out_of_memory(error);
}

static int list_folder(const struct tam_storage *shared, struct tam_arena *arena, const char *path,
                       bool recursive, struct tam_folder_entries *out, tamis_error *error)
{
    tamis_storage *storage = (tamis_storage *)shared;
    struct lookup *lookup = new_lookup(storage, path, run_list);

    if (!lookup)
        return tam_out_of_memory(error);
    lookup->is_recursive = recursive;

    int status = tam_queue_lock(&storage->queue, error);

    if (!status) {
        status = tam_queue_await(&storage->queue, &lookup->request, error);
        tam_queue_unlock(&storage->queue);
    }
    if (!status)
        status = copy_entries(&lookup->list, arena, out, error);
    release_lookup(lookup);
    return tam_blame(status, path, error);
}

static int read_file(struct tam_file *shared, const struct tam_transfer *transfers, size_t n,
                     tamis_error *error)
{
    const struct remote_file *file = (struct remote_file *)shared;

    TAM_TRY(tam_queue_lock(&file->storage->queue, error));

    const int status = tam_object_read(file->object, transfers, n, error);

    tam_queue_unlock(&file->storage->queue);
    return status;
}

static bool hint_file(struct tam_file *shared, struct tam_extent range)
{
    const struct remote_file *file = (struct remote_file *)shared;

    if (!tam_queue_lock(&file->storage->queue, NULL)) {
        tam_object_hint(file->object, range);
        tam_queue_unlock(&file->storage->queue);
    }
    return true;
}

static void close_file(struct tam_ref *ref)
{
    struct remote_file *file = (struct remote_file *)ref;

    if (file->object && !tam_queue_lock(&file->storage->queue, NULL)) {
        tam_object_close(file->object);
        tam_queue_unlock(&file->storage->queue);
    }
    tamis_storage_free(file->storage);
    free(file);
}

static int open_object(struct remote_file *file, const char *path, tamis_error *error)
{
    if (file->shared.info.kind != TAM_FILE_REGULAR)
        return TAM_FAIL(error, EINVAL, "it is a folder, not a file");
    TAM_TRY(tam_queue_lock(&file->storage->queue, error));
    file->object = tam_object_open(&file->storage->cache, path, &file->shared.info);
    tam_queue_unlock(&file->storage->queue);
    return file->object ? 0 : tam_out_of_memory(error);
}

static int open_file(const struct tam_storage *shared, const char *path,
                     const struct tam_file_info *known, struct tam_file **out, tamis_error *error)
{
    struct tam_file_info info = known ? *known : (struct tam_file_info){0};

    if (!known)
        TAM_TRY(stat_path(shared, path, &info, error));

    struct remote_file *file = malloc(sizeof *file);

    if (!file)
        return tam_out_of_memory(error);
    *file = (struct remote_file){{.info = info,
                                  .size = info.size,
                                  .is_remote = true,
                                  .gap = GAP,
                                  .read = read_file,
                                  .hint = hint_file},
                                 .storage = (tamis_storage *)shared};
    tam_ref_init(&file->shared.ref, close_file);
    tam_retain(&file->storage->ref);

    const int status = open_object(file, path, error);

    if (status)
        tam_file_close(&file->shared);
    else
        *out = &file->shared;
    return tam_blame(status, path, error);
}

static void close_host(const struct tam_host *host)
{
    if (host->calls.close)
        host->calls.close(host->state);
}

static void finish(struct tam_queue *queue)
{
    tamis_storage *storage = (tamis_storage *)((char *)queue - offsetof(tamis_storage, queue));

    close_host(&storage->host);
    free(storage);
}

static void destroy(struct tam_ref *ref)
{
    tamis_storage *storage = (tamis_storage *)((char *)ref - offsetof(tamis_storage, ref));

    if (tam_queue_lock(&storage->queue, NULL))
        return; /* a fork left it in any state */
    for (size_t i = 0; i < MOST_EXPECTED; i++)
        release_lookup(storage->expected[i]);
    tam_remote_cache_clear(&storage->cache);
    tam_queue_close(&storage->queue, finish);
}

int tamis_storage_new(const tamis_storage_callbacks *callbacks, void *state, tamis_storage **out,
                      tamis_error *error)
{
    struct tam_host host;
    const int status = tam_host_init(&host, callbacks, state, error);
    tamis_storage *storage = *out = status ? NULL : calloc(1, sizeof *storage);

    if (!storage) {
        close_host(&host);
        return status ? status : tam_out_of_memory(error);
    }
    storage->shared =
        (struct tam_storage){stat_path, list_folder, open_file, expect, &storage->ref};
    storage->host = host;
    storage->cache.queue = &storage->queue;
    tam_ref_init(&storage->ref, destroy);
    tam_queue_init(&storage->queue, &storage->host);
    return 0;
}

void tamis_storage_free(tamis_storage *storage)
{
    if (storage)
        tam_release(&storage->ref);
}
