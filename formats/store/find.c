/* Finds the stored zonemaps for a scan. A source loads each one once, and reloads it only if its
 * file has changed. So planning costs only a listing of the folder, however large the zonemaps
 * are. */
#include <stdlib.h>

#include "formats/store/store.h"

struct tam_loaded_zonemap {
    tamis_zonemap *zonemap;     /* a reference */
    struct tam_file_info entry; /* its file, as it was before it was read */
};

static void clear(struct tam_store_cache *cache)
{
    for (size_t i = 0; i < cache->count; i++)
        tamis_zonemap_free(cache->zonemaps[i].zonemap);
    free(cache->zonemaps);
}

static int compare_name(const void *name, const void *loaded)
{
    return strcmp(name, ((const struct tam_loaded_zonemap *)loaded)->zonemap->name);
}

static int load(struct tam_arena *arena, const struct tam_store_cache *cache,
                const struct tam_store *store, const char *name, struct tam_loaded_zonemap *out,
                tamis_error *error)
{
    const struct tam_loaded_zonemap *known =
        cache->count ? bsearch(name, cache->zonemaps, cache->count, sizeof *known, compare_name)
                     : NULL;
    struct tam_stored_zonemap stored;
    const char *path;

    TAM_TRY(tam_entry_path(arena, store->folder, name, &path, error));
    TAM_TRY(tam_storage_stat(store->storage, path, &out->entry, error));
    if (known && !known->entry.is_too_new && tam_file_is_same(&known->entry, &out->entry)) {
        out->zonemap = known->zonemap;
        tam_retain(&out->zonemap->ref);
        return 0;
    }
    TAM_TRY(tam_store_load(store, name, &stored, error));
    out->zonemap = stored.zonemap;
    return 0;
}

/* Most failures only cost the scan a zonemap. */
static int warn(struct tam_zonemap_list *list, int status, tamis_error *problem, tamis_error *error)
{
    if (tam_is_fatal(status))
        return status == ENOMEM ? tam_out_of_memory(error) : TAM_FAIL_AS(error, status, problem);
    return tam_zonemap_list_warn(list, problem->message, error);
}

/* Adds the zonemaps of these names to the list, and leaves just those in the cache. */
static int refresh(struct tam_store_cache *cache, const struct tam_store *store, char *const *names,
                   size_t n_names, struct tam_zonemap_list *list, tamis_error *error)
{
    struct tam_loaded_zonemap *fresh = n_names ? calloc(n_names, sizeof *fresh) : NULL;
    int status = n_names && !fresh ? tam_out_of_memory(error) : 0;
    size_t count = 0;

    for (size_t i = 0; !status && i < n_names; i++) {
        tamis_error problem;
        const int failure = load(list->arena, cache, store, names[i], &fresh[count], &problem);

        if (!failure) {
            tam_retain(&fresh[count].zonemap->ref);
            status = tam_zonemap_list_add(list, fresh[count++].zonemap, error);
        } else if (failure != ENOENT) {
            tam_error_prefix(&problem, "the zonemap '%s' is not used", names[i]);
            status = warn(list, failure, &problem, error);
        }
    }
    clear(cache);
    cache->zonemaps = fresh;
    cache->count = count;
    return status;
}

static int find_zonemaps(struct tam_zonemap_store *base, struct tam_zonemap_list *list,
                         tamis_error *error)
{
    struct tam_store *store = (struct tam_store *)base;
    struct tam_store_cache own = {0};
    struct tam_file_info info;
    tamis_error problem;
    char **names;
    size_t n_names;
    int status = tam_store_names(list->arena, store, &names, &n_names, &problem);

    if (!status && !n_names && store->was_chosen)
        status = tam_storage_stat(store->storage, store->folder, &info, &problem);
    if (status) {
        tam_error_prefix(&problem, "stored zonemaps are not used");
        return warn(list, status, &problem, error);
    }

    const bool is_locked = tam_lock(&store->lock);

    status = refresh(is_locked ? &store->cache : &own, store, names, n_names, list, error);
    if (is_locked)
        tam_unlock(&store->lock);
    clear(&own);
    return status;
}

static void destroy(struct tam_ref *ref)
{
    struct tam_store *store = (struct tam_store *)ref;

    clear(&store->cache);
    tam_storage_release(store->storage);
    tam_arena_free(&store->arena);
    free(store);
}

int tam_store_attach(tamis_source *source, const char *path, bool is_folder,
                     const tamis_open_options *options, tamis_error *error)
{
    struct tam_store *store = calloc(1, sizeof *store);

    if (!store)
        return tam_out_of_memory(error);
    tam_ref_init(&store->base.ref, destroy);
    tam_lock_init(&store->lock);
    store->base.find = find_zonemaps;
    tam_source_set_store(source, &store->base);
    return tam_store_choose_folder(store, path, is_folder, options, error);
}
