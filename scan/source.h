/* The source handle, and the calls through which a scan uses its reader. */
#ifndef TAMIS_SCAN_SOURCE_H
#define TAMIS_SCAN_SOURCE_H

#include <tamis/zonemap.h>

#include "scan/reader.h"

/* The zonemaps that were found for a scan, and a warning for each that could not be used. */
struct tam_zonemap_list {
    struct tam_arena *arena;
    const uint8_t *wanted;       /* by field id: what the filter reads */
    const tamis_zonemap **items; /* references */
    const char **warnings;
    size_t count, n_warnings;
};

/* Takes the caller's reference to the zonemap, even on failure. */
TAM_MUST_USE int tam_zonemap_list_add(struct tam_zonemap_list *list, const tamis_zonemap *zonemap,
                                      tamis_error *error);

/* Copies the warning. */
TAM_MUST_USE int tam_zonemap_list_warn(struct tam_zonemap_list *list, const char *warning,
                                       tamis_error *error);

/* A place apart from the data in which zonemaps of a source are kept, whatever its format. It is
 * the first member of the implementation's own struct. */
struct tam_zonemap_store {
    struct tam_ref ref;
    int (*find)(struct tam_zonemap_store *store, struct tam_zonemap_list *list, tamis_error *error);
};

struct tamis_source {
    struct tam_ref ref;
    struct tam_arena arena;
    struct tam_field *schema;
    int64_t n_fragments;
    struct tam_source_reader reader;
    void *state;         /* the reader's */
    atomic_bool started; /* whether a one-pass source has had its run */
    /* The fragments by rising id, in memory of malloc(), once tam_source_locate() needs them. */
    _Atomic(struct tam_id_position *) by_id;
    /* The identity of the fragments that the reader gives none. No other source has it. It is zero
     * if the rows may change. */
    uint64_t identity[2];
    struct tam_zonemap_store *store; /* a reference, or NULL */
    size_t state_bytes;              /* about what the reader keeps, if it tells */
};

/* Sets *out to a reference to the source, or to one whose schema suits all its fragments if that of
 * this one may not. The other has no store. */
TAM_MUST_USE int tam_source_unify(const tamis_source *source, tamis_source **out,
                                  tamis_error *error);

/* Gives a source its store, before any scan of it exists. Takes the caller's reference. */
static inline void tam_source_set_store(tamis_source *source, struct tam_zonemap_store *store)
{
    if (source->store)
        tam_release(&source->store->ref);
    source->store = store;
}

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

/* Tells what is known of the fragment at a position, without opening it. */
TAM_MUST_USE int tam_source_describe(const tamis_source *source, int64_t position,
                                     tamis_fragment_info *info, tamis_error *error);

/* The id of a part of a fragment has the fragment's id in its low 32 bits, and above them the
 * number of the part, counted from 1. Only a reader with `find_part` has such ids. */
static inline int64_t tam_part_id(int64_t fragment_id, size_t part)
{
    return fragment_id | (int64_t)(part + 1) << 32;
}

static inline int64_t tam_fragment_of_part(int64_t id)
{
    return id & UINT32_MAX;
}

/* Some of a source's fragments, or parts of them, by their positions in its list. */
struct tam_positions {
    int64_t *items; /* NULL for all; a part's number, from 1, is in the bits from TAM_PART_SHIFT */
    int64_t count;  /* may be TAMIS_UNKNOWN for all */
};

#define TAM_PART_SHIFT 54

static inline int64_t tam_position_at(struct tam_positions positions, int64_t i)
{
    return positions.items ? positions.items[i] & (int64_t)tam_low_bits(TAM_PART_SHIFT) : i;
}

/* Counts from 1. It is 0 for a whole fragment. */
static inline size_t tam_part_at(struct tam_positions positions, int64_t i)
{
    return positions.items ? (size_t)(positions.items[i] >> TAM_PART_SHIFT) : 0;
}

/* Finds the position of the fragment with an id, in a listed source. If there is none, the first
 * function gives TAMIS_UNKNOWN and the second fails. */
TAM_MUST_USE int tam_source_find(tamis_source *source, int64_t id, int64_t *position,
                                 tamis_error *error);
TAM_MUST_USE int tam_source_position(tamis_source *source, int64_t id, int64_t *position,
                                     tamis_error *error);

/* Finds the positions of the fragments with these ids, in rising order and each once. NULL asks for
 * all fragments. The positions live in the arena. */
TAM_MUST_USE int tam_source_locate(tamis_source *source, struct tam_arena *arena,
                                   const int64_t *ids, size_t n_ids, struct tam_positions *out,
                                   tamis_error *error);

/* Whether all the fragments are known before a run reads them, unlike those of a stream. */
static inline bool tam_source_is_listed(const tamis_source *source)
{
    return !source->reader.one_pass && source->n_fragments != TAMIS_UNKNOWN;
}

/* Open a fragment, or its next chunk. The caller releases *out, which is NULL after the last. */
TAM_MUST_USE int tam_fragment_open(const tamis_source *source, int64_t position,
                                   const tamis_fragment_info *info, struct tam_fragment **out,
                                   tamis_error *error);
TAM_MUST_USE int tam_chunk_open(struct tam_fragment *fragment, int64_t first_row,
                                struct tam_chunk **out, tamis_error *error);

/* Sets *rows to the number in an open fragment's next chunk, or to TAMIS_UNKNOWN after the last. */
TAM_MUST_USE int tam_chunk_skip(struct tam_fragment *fragment, int64_t first_row, int64_t *rows,
                                tamis_error *error);

/* Calls the reader's `read`. The caller releases *out. */
TAM_MUST_USE int tam_chunk_read(struct tam_chunk *chunk, const struct tam_field *field,
                                const tamis_read_request *request, struct tam_held **out,
                                tamis_error *error);

/* Writes the mask of the rows that are not deleted. */
TAM_MUST_USE int tam_chunk_live_rows(const struct tam_chunk *chunk, int64_t start, size_t rows,
                                     uint64_t *mask, tamis_error *error);

#endif
