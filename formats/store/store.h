/* The store: the folder that holds a source's zonemaps. docs/zonemap-format.md describes its
 * files. */
#ifndef TAMIS_FORMATS_STORE_STORE_H
#define TAMIS_FORMATS_STORE_STORE_H

#include <sys/types.h>

#include <tamis/store.h>

#include "base/lock.h"
#include "formats/io/durable.h"
#include "formats/io/storage.h"
#include "scan/source.h"
#include "zonemap/envelope.h"
#include "zonemap/match.h"

#define TAM_ENTRY_SUFFIX   ".zonemap"
#define TAM_SEGMENT_SUFFIX ".segment"

/* The zonemaps that a store has loaded, in the order of their names. */
struct tam_store_cache {
    struct tam_loaded_zonemap *zonemaps;
    size_t count;
};

struct tam_store {
    struct tam_zonemap_store base;
    struct tam_arena arena;
    const struct tam_storage *storage; /* a reference */
    const char *folder;
    bool was_chosen;      /* by the caller, who then expects it to exist */
    struct tam_lock lock; /* over the cache */
    struct tam_store_cache cache;
};

/* names.c */

/* Sets the storage and the folder of the store of the data at `path`: options->index_folder, or by
 * default one beside the data. */
TAM_MUST_USE int tam_store_choose_folder(struct tam_store *store, const char *path, bool is_folder,
                                         const tamis_open_options *options, tamis_error *error);

/* Both fail for a source that has no store, and the second also if that cannot be written. */
TAM_MUST_USE int tam_store_of(const tamis_source *source, const struct tam_store **out,
                              tamis_error *error);
TAM_MUST_USE int tam_writable_store_of(const tamis_source *source, const struct tam_store **out,
                                       tamis_error *error);

/* The name, and the path, of the file that is the entry of a zonemap. */
TAM_MUST_USE int tam_entry_file(struct tam_arena *arena, const char *name, const char **out,
                                tamis_error *error);
TAM_MUST_USE int tam_entry_path(struct tam_arena *arena, const char *folder, const char *name,
                                const char **out, tamis_error *error);

/* The names of the zonemaps, in order. There are none if the folder does not exist. */
TAM_MUST_USE int tam_store_names(struct tam_arena *arena, const struct tam_store *store,
                                 char ***names, size_t *n_names, tamis_error *error);

/* Checks that *name exists, or finds the only one if it is NULL. */
TAM_MUST_USE int tam_store_resolve(struct tam_arena *arena, const struct tam_store *store,
                                   const char **name, tamis_error *error);

/* Whether a file has one of our unique names, with this suffix. */
bool tam_is_unique_name(const char *file, const char *suffix);

/* default_name.c */

/* The name under which a zonemap of these columns is stored in the folder, or is to be. */
TAM_MUST_USE int tam_default_name(struct tam_arena *arena, const struct tam_store *store,
                                  const tamis_zonemap *zonemap, const char **out,
                                  tamis_error *error);

/* load.c */

extern const struct tam_envelope tam_manifest_envelope;

/* The file that a name stands for: a zonemap itself, or a manifest of segments. */
struct tam_entry {
    const char *path;
    struct tam_file *file; /* a reference, or NULL */
    const char **segments;
    size_t n_segments; /* 0 unless it is a manifest */
};

/* Ends with tam_entry_close(), also after a failure. */
TAM_MUST_USE int tam_entry_open(struct tam_arena *arena, const struct tam_store *store,
                                const char *name, struct tam_entry *out, tamis_error *error);
void tam_entry_close(struct tam_entry *entry);

struct tam_stored_zonemap {
    tamis_zonemap *zonemap;
    tamis_store_layout layout;
    int64_t bytes;
};

/* Segments as one zonemap. They must not overlap. */
TAM_MUST_USE int tam_segments_load(const struct tam_store *store, const char *const *segments,
                                   size_t n_segments, struct tam_stored_zonemap *out,
                                   tamis_error *error);

/* ENOENT only if the name has no entry. */
TAM_MUST_USE int tam_store_load(const struct tam_store *store, const char *name,
                                struct tam_stored_zonemap *out, tamis_error *error);

/* find.c */

/* Gives the source that is at `path` its store. The other arguments are as for
 * tam_store_choose_folder(). After a failure the source must be freed. */
TAM_MUST_USE int tam_store_attach(tamis_source *source, const char *path, bool is_folder,
                                  const tamis_open_options *options, tamis_error *error);

/* clean.c */

/* Does nothing unless the shared lock can become the only one. The caller then unlocks it. */
void tam_store_clean(const struct tam_store *store, int lock);

/* change.c */

struct tamis_store_change {
    struct tam_arena arena;
    tamis_source *source; /* a reference */
    const struct tam_store *store;
    const char *entry;
    int lock;
    pid_t process; /* whose lock it is */
    int64_t bytes; /* of the files that were committed */
};

#endif
