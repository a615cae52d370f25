/* The source handle, and calls to its callbacks that check what they answer. */
#ifndef TAMIS_SCAN_SOURCE_H
#define TAMIS_SCAN_SOURCE_H

#include <tamis/zonemap.h>

#include "arrow/array.h"

/* The zonemaps of a scan, and what went wrong in finding them. */
struct tam_findings {
    struct tam_arena *arena;
    const uint8_t *wanted;          /* by field id: what the filter reads */
    const tamis_zonemap **zonemaps; /* references */
    const char **warnings;
    size_t n_zonemaps, n_warnings;
};

/* Takes a reference to the zonemap, even on failure. */
TAM_MUST_USE int tam_findings_add(struct tam_findings *findings, const tamis_zonemap *zonemap,
                                  tamis_error *error);
TAM_MUST_USE int tam_findings_warn(struct tam_findings *findings, const char *warning,
                                   tamis_error *error);

struct tamis_source {
    struct tam_ref ref;
    struct tam_arena arena;
    struct tam_field *schema;
    int64_t n_fragments;
    tamis_source_callbacks callbacks;
    void *state;
    atomic_bool started; /* whether a one-pass source has had its run */
    /* The fragments by rising id, in memory of malloc(), once tam_source_locate() needs them. */
    _Atomic(struct tam_place *) by_id;
    /* No other source has it. It stands in for the identity that a host leaves at zero. A format
     * clears it, as a file's rows may change under its source. */
    uint64_t identity[2];

    /* Set by the formats. Whether `read` makes a copy of what it does not decode. */
    bool copies;
    /* Optional. Notes the versions of a fragment's files, before a run that may open it later. */
    int (*pin)(void *state, int64_t index, tamis_error *error);

    /* Set by a format that keeps zonemaps beside its data. The store lives in the arena. */
    const struct tam_store *store;
    int (*find_zonemaps)(const tamis_source *source, struct tam_findings *findings,
                         tamis_error *error);
    struct tam_ref *stored_zonemaps, *own_indexes; /* NULL, or what that has loaded so far */
};

/* An open fragment or chunk, closed when the last reference goes. */
struct tam_fragment {
    struct tam_ref ref;
    const tamis_source *source;
    tamis_fragment_info info;
    void *state;
};

/* The first read of a column may decompress or fetch all of it, while other reads of it wait. */
enum tam_warmth { TAM_COLD, TAM_WARMING, TAM_WARM };

struct tam_chunk {
    struct tam_ref ref;
    struct tam_fragment *fragment;
    void *state;
    int64_t rows;
    atomic_uchar warmth[]; /* by column; only a hint for the order of reads */
};

/* How a column stood. If it was cold, the caller must now read it. */
static inline enum tam_warmth tam_chunk_claim(struct tam_chunk *chunk, size_t column)
{
    unsigned char was = atomic_load(&chunk->warmth[column]);

    if (was == TAM_COLD)
        atomic_compare_exchange_strong(&chunk->warmth[column], &was, TAM_WARMING);
    return was;
}

TAM_MUST_USE int tam_source_describe(const tamis_source *source, int64_t index,
                                     tamis_fragment_info *info, tamis_error *error);

/* For a source that has the callback. */
TAM_MUST_USE int tam_source_check(const tamis_source *source, int64_t index,
                                  const tamis_fragment_info *info, const uint8_t *wanted,
                                  tamis_error *error);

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
    return !source->callbacks.one_pass && source->n_fragments != TAMIS_UNKNOWN;
}

/* Both set *out to NULL after the last. */
TAM_MUST_USE int tam_fragment_open(const tamis_source *source, int64_t index,
                                   const tamis_fragment_info *info, struct tam_fragment **out,
                                   tamis_error *error);
TAM_MUST_USE int tam_chunk_open(struct tam_fragment *fragment, struct tam_chunk **out,
                                tamis_error *error);

/* The array is checked against `field`, the projection of the column on what the request wants. */
TAM_MUST_USE int tam_chunk_read(struct tam_chunk *chunk, const struct tam_field *field,
                                const tamis_read_request *request, struct tam_held **out,
                                tamis_error *error);

/* Writes the mask of the rows that are not deleted. */
TAM_MUST_USE int tam_chunk_live_rows(const struct tam_chunk *chunk, int64_t start, size_t rows,
                                     uint64_t *mask, tamis_error *error);

/* Puts the name of a fragment in front of a message. */
void tam_fragment_blame(const tamis_fragment_info *info, tamis_error *error);

#endif
