/* Finds the stored zonemaps for a scan. A source loads each one once, and reloads it only if its
 * file has changed. So planning costs only a listing of the folder, however large the zonemaps
 * are. */
#include <stdlib.h>

#include "base/lock.h"
#include "formats/io/local.h"
#include "formats/store/store.h"

struct loaded {
    tamis_zonemap *zonemap;     /* a reference */
    struct tam_file_info entry; /* its file, as it was before it was read */
};

struct cache {
    struct tam_ref ref;
    struct tam_lock lock;
    struct loaded *zonemaps; /* in the order of their names */
    size_t count;
};

static void clear(struct cache *cache)
{
    for (size_t i = 0; i < cache->count; i++)
        tamis_zonemap_free(cache->zonemaps[i].zonemap);
    free(cache->zonemaps);
}

static void destroy(struct tam_ref *ref)
{
    clear((struct cache *)ref);
    free(ref);
}

int tam_store_cache_new(struct tam_ref **out, tamis_error *error)
{
    struct cache *cache = calloc(1, sizeof *cache);

    if (!cache)
        return tam_out_of_memory(error);
    tam_ref_init(&cache->ref, destroy);
    tam_lock_init(&cache->lock);
    *out = &cache->ref;
    return 0;
}

static int compare_name(const void *name, const void *loaded)
{
    return strcmp(name, ((const struct loaded *)loaded)->zonemap->name);
}

static int load(struct tam_arena *arena, const struct cache *cache, const char *folder,
                const char *name, struct loaded *out, tamis_error *error)
{
    const struct loaded *known =
        cache->count ? bsearch(name, cache->zonemaps, cache->count, sizeof *known, compare_name)
                     : NULL;
    struct tam_stored stored;
    const char *path;

    TAM_TRY(tam_entry_path(arena, folder, name, &path, error));
    TAM_TRY(tam_local_stat(path, &out->entry, error));
    if (known && !known->entry.is_too_new && tam_file_is_same(&known->entry, &out->entry)) {
        out->zonemap = known->zonemap;
        tam_retain(&out->zonemap->ref);
        return 0;
    }
    TAM_TRY(tam_store_load(folder, name, &stored, error));
    out->zonemap = stored.zonemap;
    return 0;
}

/* Only a lack of memory fails the scan. */
static int warn(struct tam_zonemap_list *list, int status, tamis_error *problem, tamis_error *error)
{
    if (status == ENOMEM)
        return tam_out_of_memory(error);
    return tam_zonemap_list_warn(list, problem->message, error);
}

/* Adds the zonemaps of these names to the list, and leaves just those in the cache. */
static int refresh(struct cache *cache, const char *folder, char *const *names, size_t n_names,
                   struct tam_zonemap_list *list, tamis_error *error)
{
    struct loaded *fresh = n_names ? calloc(n_names, sizeof *fresh) : NULL;
    int status = n_names && !fresh ? tam_out_of_memory(error) : 0;
    size_t count = 0;

    for (size_t i = 0; !status && i < n_names; i++) {
        tamis_error problem;
        const int failure = load(list->arena, cache, folder, names[i], &fresh[count], &problem);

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

int tam_store_find_zonemaps(const tamis_source *source, struct tam_zonemap_list *list,
                            tamis_error *error)
{
    const struct tam_store *store = source->store;
    struct cache *shared = (struct cache *)source->stored_zonemaps, own = {0};
    struct tam_file_info info;
    tamis_error problem;
    char **names;
    size_t n_names;
    int status = tam_store_names(list->arena, store->folder, &names, &n_names, &problem);

    if (!status && !n_names && store->was_chosen)
        status = tam_local_stat(store->folder, &info, &problem);
    if (status) {
        tam_error_prefix(&problem, "stored zonemaps are not used");
        return warn(list, status, &problem, error);
    }

    const bool is_locked = tam_lock(&shared->lock);

    status = refresh(is_locked ? shared : &own, store->folder, names, n_names, list, error);
    if (is_locked)
        tam_unlock(&shared->lock);
    clear(&own);
    return status;
}
