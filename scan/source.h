/* The source handle, and the calls through which a scan uses its reader. */
#ifndef TAMIS_SCAN_SOURCE_H
#define TAMIS_SCAN_SOURCE_H

#include <tamis/zonemap.h>

#include "scan/reader.h"

/* The zonemaps of a scan, and what went wrong in finding them. */
struct tam_zonemap_list {
    struct tam_arena *arena;
    const uint8_t *wanted;       /* by field id: what the filter reads */
    const tamis_zonemap **items; /* references */
    const char **warnings;
    size_t count, n_warnings;
};

/* Takes a reference to the zonemap, even on failure. */
TAM_MUST_USE int tam_zonemap_list_add(struct tam_zonemap_list *list, const tamis_zonemap *zonemap,
                                      tamis_error *error);
TAM_MUST_USE int tam_zonemap_list_warn(struct tam_zonemap_list *list, const char *warning,
                                       tamis_error *error);

struct tamis_source {
    struct tam_ref ref;
    struct tam_arena arena;
    struct tam_field *schema;
    int64_t n_fragments;
    struct tam_source_reader reader;
    void *state;         /* the reader's */
    atomic_bool started; /* whether a one-pass source has had its run */
    /* The fragments by rising id, in memory of malloc(), once tam_source_locate() needs them. */
    _Atomic(struct tam_place *) by_id;
    /* The identity of the fragments that the reader gives none. No other source has it. It is zero
     * if the rows may change. */
    uint64_t identity[2];

    /* Set by a format that keeps zonemaps beside its data. The store lives in the arena. */
    const struct tam_store *store;
    int (*find_zonemaps)(const tamis_source *source, struct tam_zonemap_list *list,
                         tamis_error *error);
    struct tam_ref *stored_zonemaps, *own_indexes; /* NULL, or what that has loaded so far */
};

/* The first read of a column of a chunk may decompress or fetch all of it, while other reads of it
 * wait. Threads keep track of this only to choose the order of their reads. */
enum tam_load_state { TAM_NOT_LOADED, TAM_LOADING, TAM_LOADED };

/* Returns the state of a column. If that is TAM_NOT_LOADED, it becomes TAM_LOADING, and the caller
 * must read the column next. */
static inline enum tam_load_state tam_chunk_claim(struct tam_chunk *chunk, size_t column)
{
    unsigned char was = atomic_load(&chunk->load_state[column]);

    if (was == TAM_NOT_LOADED)
        atomic_compare_exchange_strong(&chunk->load_state[column], &was, TAM_LOADING);
    return was;
}

TAM_MUST_USE int tam_source_describe(const tamis_source *source, int64_t position,
                                     tamis_fragment_info *info, tamis_error *error);

/* Some of a source's fragments. */
struct tam_positions {
    int64_t *items; /* NULL for all */
    int64_t count;  /* may be TAMIS_UNKNOWN for all */
};

static inline int64_t tam_position_at(struct tam_positions positions, int64_t i)
{
    return positions.items ? positions.items[i] : i;
}

struct tam_locator {
    tamis_source *source;
    struct tam_arena *arena; /* gets the positions */
};

/* Where the fragments with these ids are, in rising order; NULL asks for all. */
TAM_MUST_USE int tam_source_locate(struct tam_locator *locator, const int64_t *ids, size_t n_ids,
                                   struct tam_positions *out, tamis_error *error);

/* Whether fragments can be described ahead of their turn. */
static inline bool tam_source_is_listed(const tamis_source *source)
{
    return !source->reader.one_pass && source->n_fragments != TAMIS_UNKNOWN;
}

/* Both set *out to NULL after the last. */
TAM_MUST_USE int tam_fragment_open(const tamis_source *source, int64_t position,
                                   const tamis_fragment_info *info, struct tam_fragment **out,
                                   tamis_error *error);
TAM_MUST_USE int tam_chunk_open(struct tam_fragment *fragment, struct tam_chunk **out,
                                tamis_error *error);

/* Calls the reader's `read`. The caller releases *out. */
TAM_MUST_USE int tam_chunk_read(struct tam_chunk *chunk, const struct tam_field *field,
                                const tamis_read_request *request, struct tam_held **out,
                                tamis_error *error);

/* Writes the mask of the rows that are not deleted. */
TAM_MUST_USE int tam_chunk_live_rows(const struct tam_chunk *chunk, int64_t start, size_t rows,
                                     uint64_t *mask, tamis_error *error);

#endif
