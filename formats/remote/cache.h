/* The bytes of a remote storage's files that are on their way, or at hand.
 *
 * They are held in pieces, each fetched by one call. A hint only plans pieces, so that the hints
 * after it can extend them. Planned pieces are sent with the next read, in the order of their
 * hints, while those that nobody has read yet take less than half of the storage's memory. The rest
 * of that keeps the pieces that were read last.
 *
 * All functions are called with the queue's lock held. */
#ifndef TAMIS_FORMATS_REMOTE_CACHE_H
#define TAMIS_FORMATS_REMOTE_CACHE_H

#include "formats/remote/queue.h"

/* One version of one file. */
struct tam_object;

struct tam_remote_cache {
    struct tam_queue *queue;
    struct tam_object *objects; /* the latest to be opened comes first */
    uint64_t held, unread;      /* what the pieces that were sent count against the memory */
    size_t n_planned;
    uint64_t clock; /* counts hints and reads */
};

/* Returns NULL when out of memory. */
struct tam_object *tam_object_open(struct tam_remote_cache *cache, const char *path,
                                   const struct tam_file_info *info);

/* The last to close an object drops its pieces, but for those at either end of the file. */
void tam_object_close(struct tam_object *object);

/* Starts to fetch the end of the file, where formats keep their metadata. */
void tam_object_fetch_tail(struct tam_object *object);

void tam_object_hint(struct tam_object *object, struct tam_extent range);

/* As the `read` of struct tam_file. It lets go of the lock while it waits and copies. */
TAM_MUST_USE int tam_object_read(struct tam_object *object, const struct tam_transfer *transfers,
                                 size_t n, tamis_error *error);

/* Drops all objects. None may be open. */
void tam_remote_cache_clear(struct tam_remote_cache *cache);

#endif
