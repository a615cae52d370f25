/* Removes the files in a store that no zonemap refers to. After a failure, they simply stay until
 * the next cleanup. */
#include <stdlib.h>

#include "formats/io/durable.h"
#include "formats/io/local.h"
#include "formats/io/path.h"
#include "formats/store/store.h"

struct cleaner {
    struct tam_arena arena;
    const struct tam_store *store;
    char **files; /* in order */
    size_t n_files;
    bool *is_listed;
};

/* False if the entry cannot be understood, and so may list any segment. */
static bool mark_listed(struct cleaner *c, const char *name)
{
    struct tam_entry entry;
    struct tam_byte_reader unused;
    const bool is_known =
        !tam_entry_open(&c->arena, c->store, name, &entry, NULL) &&
        (entry.n_segments ||
         !tam_envelope_open(&tam_zonemap_envelope, tam_file_bytes(entry.file), &unused, NULL));

    for (size_t i = 0; is_known && i < entry.n_segments; i++) {
        char **found =
            bsearch(&entry.segments[i], c->files, c->n_files, sizeof *c->files, tam_compare_names);

        if (found)
            c->is_listed[found - c->files] = true;
    }
    tam_entry_close(&entry);
    return is_known;
}

static void clean(struct cleaner *c)
{
    char **names;
    size_t n_names;
    bool knows_all = true;

    if (tam_local_list(&c->arena, c->store->folder, &c->files, &c->n_files, NULL) || !c->n_files ||
        tam_store_names(&c->arena, c->store, &names, &n_names, NULL) ||
        !(c->is_listed = tam_arena_alloc(&c->arena, c->n_files, sizeof *c->is_listed)))
        return;
    for (size_t i = 0; i < n_names; i++)
        knows_all &= mark_listed(c, names[i]);
    for (size_t i = 0; i < c->n_files; i++) {
        const char *path = tam_path_join(&c->arena, c->store->folder, c->files[i]);

        if (path && (tam_is_unique_name(c->files[i], TAM_PENDING_SUFFIX) ||
                     (tam_is_unique_name(c->files[i], TAM_SEGMENT_SUFFIX) && knows_all &&
                      !c->is_listed[i])))
            (void)!tam_file_remove(path, NULL);
    }
}

void tam_store_clean(const struct tam_store *store, int lock)
{
    struct cleaner c = {.store = store};

    /* A crash must not bring back an entry whose segments are gone. */
    if (tam_folder_try_alone(lock) && !tam_folder_sync(store->folder, NULL))
        clean(&c);
    tam_arena_free(&c.arena);
}
