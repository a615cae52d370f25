#include "formats/remote/cache.h"

#include <stdlib.h>

#include "base/wait.h"

enum {
    /* Hints this near to each other are fetched as one. Requests run side by side, so that a wider
     * gap would cost bytes and save no time. */
    HINT_GAP = 8 << 10,
    /* A piece is at most this fraction of the storage's memory. */
    PIECES_IN_MEMORY = 16,
    /* A piece counts as at least this fraction of the memory. That bounds the lists of pieces,
       which are searched in full. */
    MOST_PIECES = 4096,
    /* A scan visits each file several times: for its schema, to check it, and to read it. */
    MOST_CLOSED_OBJECTS = MOST_PIECES,
    /* How many brief waits a fetched piece spends on other reads of its file, to share a check of
       the version with them. */
    PATIENCE = 16,
    /* A read within so many first bytes is of a format's magic, and its metadata may follow. */
    MAGIC_SIZE = 16,
};

struct piece {
    struct tam_request request;
    struct piece *next;        /* in the file; pieces do not overlap */
    struct tam_object *object; /* a reference */
    uint64_t start, end;
    uint8_t *bytes;
    uint64_t time;  /* of its first hint, or else of its latest read */
    bool is_unread; /* it was hinted, and is still expected to be read */
    bool is_held;   /* it is in its object's list */
};

struct tam_object {
    struct tam_ref ref;
    struct tam_object *next;
    struct tam_remote_cache *cache;
    struct tam_file_info info;
    struct piece *pieces;
    size_t n_open;

    atomic_size_t n_reading; /* calls of `read` that are under way */
    /* Checks of its version are numbered from 1. These are the latest to begin and to end. */
    uint64_t checks_begun, checks_done;
    int64_t check_started_ms;
    int check_status;
    tamis_error check_error;
    char path[];
};

static uint64_t size_of(const struct piece *piece)
{
    return piece->end - piece->start;
}

static bool is_planned(const struct piece *piece)
{
    return piece->request.state == TAM_UNSENT;
}

static uint64_t budget_of(const struct tam_remote_cache *cache)
{
    return (uint64_t)cache->queue->host->calls.max_bytes;
}

static uint64_t cost_of(const struct piece *piece)
{
    return TAM_MAX(size_of(piece), budget_of(piece->object->cache) / MOST_PIECES);
}

static uint64_t tail_start(const struct tam_object *object)
{
    return object->info.size - TAM_MIN(object->info.size, TAM_REMOTE_TAIL);
}

/* Checks run one at a time, but one that has timed out holds up no other. */
static bool is_being_checked(const struct tam_object *object)
{
    return object->checks_done < object->checks_begun &&
           tam_now_ms() - object->check_started_ms <= object->cache->queue->host->calls.timeout_ms;
}

/* Waits for a check that began after this call did, so pieces that arrive together share one. */
static int check_version(struct tam_object *object, tamis_error *error)
{
    struct tam_queue *queue = object->cache->queue;

    pthread_mutex_lock(&queue->lock);

    const uint64_t needed = object->checks_begun + 1;

    for (int i = 0; i < PATIENCE && object->n_reading && object->checks_begun < needed; i++)
        tam_wait_briefly(&queue->has_changed, &queue->lock);
    while (object->checks_done < needed && is_being_checked(object))
        tam_wait_briefly(&queue->has_changed, &queue->lock);
    if (object->checks_done < needed) {
        const uint64_t number = ++object->checks_begun;

        object->check_started_ms = tam_now_ms();
        tam_queue_unlock(queue);

        const int outcome = tam_host_check(queue->host, object->path, &object->info, error);

        pthread_mutex_lock(&queue->lock);
        if (number > object->checks_done) {
            object->check_status = outcome;
            object->check_error = *error;
            object->checks_done = number;
        }
        pthread_cond_broadcast(&queue->has_changed);
    }

    const int status = object->check_status;

    *error = object->check_error;
    tam_queue_unlock(queue);
    return status;
}

static int fetch(struct tam_request *request)
{
    struct piece *piece = (struct piece *)request;
    struct tam_object *object = piece->object;
    const struct tam_host *host = object->cache->queue->host;

    if (!(piece->bytes = malloc(size_of(piece))))
        return tam_out_of_memory(&request->error);
    object->n_reading++;

    const int status = tam_host_read(
        host, object->path, &object->info,
        (struct tam_transfer){{piece->start, size_of(piece)}, piece->bytes}, &request->error);

    object->n_reading--;
    return status || host->calls.read_checks_version ? status
                                                     : check_version(object, &request->error);
}

static void destroy_piece(struct tam_ref *ref)
{
    struct piece *piece = (struct piece *)ref;

    tam_release(&piece->object->ref);
    free(piece->bytes);
    free(piece);
}

/* The link to the first piece that ends after `offset`, or else the last link. */
static struct piece **seek(struct tam_object *object, uint64_t offset)
{
    struct piece **link = &object->pieces;

    while (*link && (*link)->end <= offset)
        link = &(*link)->next;
    return link;
}

static void stop_expecting(struct piece *piece)
{
    if (piece->is_unread && !is_planned(piece))
        piece->object->cache->unread -= cost_of(piece);
    piece->is_unread = false;
}

static void drop(struct piece *piece)
{
    struct tam_remote_cache *cache = piece->object->cache;

    stop_expecting(piece);
    if (is_planned(piece))
        cache->n_planned--;
    else
        cache->held -= cost_of(piece);
    *seek(piece->object, piece->start) = piece->next;
    piece->is_held = false;
    tam_release(&piece->request.ref);
}

/* NULL if no piece passes the test. */
static struct piece *find_oldest(const struct tam_remote_cache *cache,
                                 bool (*test)(const struct piece *piece),
                                 const struct tam_object *except)
{
    struct piece *oldest = NULL;

    for (const struct tam_object *object = cache->objects; object; object = object->next)
        for (struct piece *piece = object->pieces; piece && object != except; piece = piece->next)
            if (test(piece) && (!oldest || piece->time < oldest->time))
                oldest = piece;
    return oldest;
}

static bool is_spare(const struct piece *piece)
{
    return piece->request.state == TAM_DONE && !piece->is_unread;
}

static void send_piece(struct piece *piece)
{
    struct tam_remote_cache *cache = piece->object->cache;

    cache->n_planned--;
    cache->held += cost_of(piece);
    cache->unread += piece->is_unread ? cost_of(piece) : 0;
    for (struct piece *old;
         cache->held > budget_of(cache) && (old = find_oldest(cache, is_spare, NULL));)
        drop(old);
    tam_queue_send(cache->queue, &piece->request);
}

static void send_planned(struct tam_remote_cache *cache, const struct tam_object *except)
{
    for (struct piece *piece; cache->n_planned && cache->unread < budget_of(cache) / 2 &&
                              (piece = find_oldest(cache, is_planned, except));)
        send_piece(piece);
}

/* A reader has come to a hinted piece that had no room. So the unread ones before it are most
 * likely of columns that no row needed, and may go. */
static void pass_over(const struct tam_remote_cache *cache, uint64_t time)
{
    for (const struct tam_object *object = cache->objects; object; object = object->next)
        for (struct piece *piece = object->pieces; piece; piece = piece->next)
            if (piece->time < time && !is_planned(piece))
                stop_expecting(piece);
}

static uint64_t largest_piece(const struct tam_remote_cache *cache)
{
    return TAM_MAX(budget_of(cache) / PIECES_IN_MEMORY, TAM_REMOTE_TAIL);
}

/* Returns the piece that holds the first byte of a range, and plans one if there is none. Returns
 * NULL when out of memory. */
static struct piece *plan(struct tam_object *object, uint64_t start, uint64_t end, bool is_hint)
{
    struct tam_remote_cache *cache = object->cache;
    struct piece **link = seek(object, start), *next = *link, *piece;

    if (next && next->start <= start)
        return next;
    if (!(piece = malloc(sizeof *piece)))
        return NULL;
    end = TAM_MIN(end, start + largest_piece(cache));
    *piece = (struct piece){.request.run = fetch,
                            .next = next,
                            .object = object,
                            .start = start,
                            .end = next ? TAM_MIN(end, next->start) : end,
                            .time = cache->clock++,
                            .is_unread = is_hint,
                            .is_held = true};
    tam_ref_init(&piece->request.ref, destroy_piece);
    tam_retain(&object->ref);
    cache->n_planned++;
    return *link = piece;
}

static void merge_planned(struct tam_object *object)
{
    for (struct piece *piece = object->pieces, *next; piece && (next = piece->next);) {
        const uint64_t end = next->end;

        if (!is_planned(piece) || !is_planned(next) || next->start - piece->end > HINT_GAP ||
            end - piece->start > largest_piece(object->cache)) {
            piece = next;
            continue;
        }
        piece->time = TAM_MIN(piece->time, next->time);
        drop(next);
        piece->end = end;
    }
}

void tam_object_hint(struct tam_object *object, struct tam_extent range)
{
    const uint64_t end = TAM_MIN(range.start + range.size, object->info.size);

    for (const struct piece *piece; range.start < end; range.start = piece->end)
        if (!(piece = plan(object, range.start, end, true)))
            break;
    merge_planned(object);
}

/* Sends the piece that holds the first byte of a range. Returns NULL when out of memory. */
static struct piece *need(struct tam_object *object, uint64_t start, uint64_t end)
{
    struct piece *piece = plan(object, start, end, false);

    if (!piece)
        return NULL;
    if (is_planned(piece) && piece->is_unread)
        pass_over(object->cache, piece->time);
    stop_expecting(piece);
    piece->time = object->cache->clock++;
    if (is_planned(piece))
        send_piece(piece);
    return piece;
}

static void need_all(struct tam_object *object, uint64_t start, uint64_t end)
{
    for (const struct piece *piece; start < end && (piece = need(object, start, end));)
        start = piece->end;
}

void tam_object_fetch_tail(struct tam_object *object)
{
    need_all(object, tail_start(object), object->info.size);
}

/* Copies what one piece has of the start of a transfer, and leaves the rest in it. */
static int copy_some(struct tam_object *object, struct tam_transfer *left, tamis_error *error)
{
    struct tam_queue *queue = object->cache->queue;
    const uint64_t start = left->from.start, end = start + left->from.size;
    struct piece *piece = need(object, start, end);

    if (!piece)
        return tam_out_of_memory(error);
    tam_retain(&piece->request.ref);

    const int status = tam_queue_await(queue, &piece->request, error);
    const uint64_t size = TAM_MIN(end, piece->end) - start;

    if (!status) {
        tam_queue_unlock(queue);
        memcpy(left->to, piece->bytes + (start - piece->start), size);
        pthread_mutex_lock(&queue->lock);
    } else if (piece->is_held) {
        drop(piece); /* so that a later read tries again */
    }
    tam_release(&piece->request.ref);
    *left = (struct tam_transfer){{start + size, left->from.size - size}, (char *)left->to + size};
    return status;
}

/* A piece that failed while nobody waited for it may be from an outage that is long over. */
static void drop_failed(struct tam_object *object)
{
    for (struct piece *piece = object->pieces, *next; piece; piece = next) {
        next = piece->next;
        if (piece->request.status)
            drop(piece);
    }
}

int tam_object_read(struct tam_object *object, const struct tam_transfer *transfers, size_t n,
                    tamis_error *error)
{
    /* Readers look into the metadata between their hints, so more may follow for this file. */
    const struct tam_object *growing = transfers->from.start >= tail_start(object) ? object : NULL;

    drop_failed(object);
    send_planned(object->cache, growing);
    for (size_t i = 0; i < n; i++) {
        const struct tam_extent range = transfers[i].from;

        if (range.start >= tail_start(object))
            tam_object_fetch_tail(object);
        else if (range.start + range.size <= MAGIC_SIZE)
            need_all(object, 0, TAM_MIN(TAM_REMOTE_TAIL, tail_start(object)));
        need_all(object, range.start, range.start + range.size);
    }
    send_planned(object->cache, growing);
    for (size_t i = 0; i < n; i++)
        for (struct tam_transfer left = transfers[i]; left.from.size;)
            TAM_TRY(copy_some(object, &left, error));
    return 0;
}

static void destroy_object(struct tam_ref *ref)
{
    free(ref);
}

static void drop_object(struct tam_object **link)
{
    struct tam_object *object = *link;

    while (object->pieces)
        drop(object->pieces);
    *link = object->next;
    tam_release(&object->ref);
}

/* Takes the object of a version out of the list, or returns NULL. Drops old ones on the way. If the
 * file is too new for its version to be trusted, the object must also come from the same stat or
 * listing. */
static struct tam_object *take_object(struct tam_remote_cache *cache, const char *path,
                                      const struct tam_file_info *info)
{
    size_t n_closed = 0;

    for (struct tam_object **link = &cache->objects, *object; (object = *link);) {
        if (tam_file_is_same(&object->info, info) &&
            tam_sighting_of(&object->info) == tam_sighting_of(info) &&
            !strcmp(object->path, path)) {
            *link = object->next;
            return object;
        }
        if (!object->n_open && ++n_closed > MOST_CLOSED_OBJECTS)
            drop_object(link);
        else
            link = &object->next;
    }
    return NULL;
}

struct tam_object *tam_object_open(struct tam_remote_cache *cache, const char *path,
                                   const struct tam_file_info *info)
{
    struct tam_object *object = take_object(cache, path, info);
    const size_t path_size = strlen(path) + 1;

    if (!object) {
        if (!(object = malloc(sizeof *object + path_size)))
            return NULL;
        *object = (struct tam_object){.cache = cache, .info = *info};
        tam_ref_init(&object->ref, destroy_object);
        memcpy(object->path, path, path_size);
    }
    object->n_open++;
    object->next = cache->objects;
    return cache->objects = object;
}

/* Of a file that is too new for its version to be trusted, no fetched bytes are kept. */
void tam_object_close(struct tam_object *object)
{
    if (--object->n_open)
        return;
    for (struct piece *piece = object->pieces, *next; piece; piece = next) {
        next = piece->next;
        if ((piece->start < tail_start(object) && piece->end > TAM_REMOTE_TAIL) ||
            piece->is_unread || (object->info.is_too_new && piece->request.state == TAM_DONE))
            drop(piece);
    }
}

void tam_remote_cache_clear(struct tam_remote_cache *cache)
{
    while (cache->objects)
        drop_object(&cache->objects);
}
