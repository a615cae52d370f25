/* tamis_store_build(): builds a zonemap with the threads of this process, and stores it. */
#include "scan/build.h"
#include "formats/io/durable.h"
#include "formats/store/store.h"

struct build {
    struct tam_arena arena;
    tamis_source *source;
    const char *const *columns;
    size_t n_columns;
    tamis_zonemap_options options;
    tamis_store_change *change;
    struct tam_positions unread;

    /* Among the workers of the segments layout. */
    atomic_llong next, done, rows_read;
    atomic_bool stopped;
};

/* Claims one fragment at a time, and in the end writes a segment. The first is the caller. */
struct worker {
    struct build *build;
    tamis_zonemap_options options;
    tamis_zonemap *zonemap;
    bool is_caller;
    int64_t rows_counted; /* of its fragment */
    pthread_t thread;
    char segment[TAMIS_SEGMENT_NAME_SIZE];
    int status;
    tamis_error error;
};

static bool is_stopped(void *context)
{
    const struct worker *worker = context;
    const tamis_zonemap_options *given = &worker->build->options;

    return worker->build->stopped ||
           (worker->is_caller && given->interrupted && given->interrupted(given->context));
}

static void note_progress(void *context, int64_t fragments_done, int64_t fragments, int64_t rows)
{
    struct worker *worker = context;
    struct build *b = worker->build;

    (void)fragments;
    b->rows_read += rows - worker->rows_counted;
    worker->rows_counted = rows;
    if (worker->is_caller && b->options.progress)
        b->options.progress(b->options.context, b->done + fragments_done, b->unread.count,
                            b->rows_read);
}

static int cover(struct worker *worker, struct tam_positions fragments)
{
    struct build *b = worker->build;

    worker->rows_counted = 0;
    TAM_TRY(
        tam_build_cover(worker->zonemap, b->source, fragments, &worker->options, &worker->error));
    b->done += fragments.count;
    return 0;
}

static int write_segment(struct worker *worker)
{
    struct build *b = worker->build;

    for (int64_t i; (i = b->next++) < b->unread.count;)
        TAM_TRY(
            cover(worker, (struct tam_positions){&(int64_t){tam_position_at(b->unread, i)}, 1}));
    if (!worker->is_caller && !worker->zonemap->indexes->n_fragments)
        return 0;
    return tamis_store_write_segment(b->source, worker->zonemap, worker->segment, &worker->error);
}

static void *run_worker(void *argument)
{
    struct worker *worker = argument;

    worker->status = write_segment(worker);
    if (worker->status)
        worker->build->stopped = true;
    return NULL;
}

static void init_worker(struct worker *worker, struct build *b, int threads)
{
    worker->build = b;
    worker->options = (tamis_zonemap_options){.threads = threads,
                                              .interrupted = is_stopped,
                                              .progress = note_progress,
                                              .context = worker};
}

static int failure_of(const struct worker *worker, tamis_error *error)
{
    return TAM_FAIL_AS(error, worker->status, &worker->error);
}

/* A worker that another's failure stopped has nothing to tell. */
static int commit_segments(struct build *b, const struct worker *workers, size_t n,
                           tamis_error *error)
{
    const char **segments = tam_arena_alloc(&b->arena, n, sizeof(void *));
    size_t n_segments = 0;

    if (!segments)
        return tam_out_of_memory(error);
    for (size_t i = 0; i < n; i++) {
        if (workers[i].status && workers[i].status != ECANCELED)
            return failure_of(&workers[i], error);
        if (*workers[i].segment)
            segments[n_segments++] = workers[i].segment;
    }
    if (b->stopped)
        return TAM_FAIL(error, ECANCELED, "interrupted");
    return tamis_store_commit_segments(b->change, segments, n_segments, error);
}

/* With fewer fragments than threads, each worker gets several. If one cannot start, fewer do. */
static int build_segments(struct build *b, tamis_zonemap *reused, int threads, tamis_error *error)
{
    const int wanted = (int)TAM_MAX(TAM_MIN(b->unread.count, threads), 1);
    struct worker *workers = tam_arena_alloc(&b->arena, (size_t)wanted, sizeof *workers);
    size_t n = 1;

    if (!workers)
        return tam_out_of_memory(error);
    for (int i = 0; i < wanted; i++)
        init_worker(&workers[i], b, threads / wanted);
    workers->zonemap = reused;
    workers->is_caller = true;
    while (n < (size_t)wanted &&
           !tam_build_begin(b->source, b->columns, b->n_columns, &b->options, &workers[n].zonemap,
                            NULL) &&
           tam_thread_start(&workers[n].thread, run_worker, &workers[n]))
        n++;

    run_worker(workers);
    for (size_t i = 1; i < n; i++)
        pthread_join(workers[i].thread, NULL);
    for (int i = 1; i < wanted; i++)
        tamis_zonemap_free(workers[i].zonemap);

    const int status = commit_segments(b, workers, n, error);

    /* Cleaning up would take memory. */
    for (size_t i = 0; status == ENOMEM && i < n; i++)
        if (*workers[i].segment)
            tam_folder_discard(b->change->lock, workers[i].segment);
    return status;
}

static int build_consolidated(struct build *b, tamis_zonemap *reused, int threads,
                              tamis_error *error)
{
    struct worker worker = {.zonemap = reused, .is_caller = true};

    init_worker(&worker, b, threads);
    if ((worker.status = cover(&worker, b->unread)))
        return failure_of(&worker, error);
    return tamis_store_commit(b->change, &(const tamis_zonemap *){reused}, 1, error);
}

/* A zonemap that cannot be read is just not reused. */
static int reuse(struct build *b, const char *name, tamis_zonemap *zonemap, tamis_error *error)
{
    struct tam_stored_zonemap stored = {0};

    if (!b->options.previous && tam_store_load(b->change->store, name, &stored, NULL) == ENOMEM)
        return tam_out_of_memory(error);

    const int status = tam_build_reuse(&b->arena, zonemap, b->source,
                                       b->options.previous ? b->options.previous : stored.zonemap,
                                       &b->unread, error);

    tamis_zonemap_free(stored.zonemap);
    return status;
}

static int run_build(struct build *b, const char *name, tamis_store_layout layout,
                     tamis_zonemap *zonemap, tamis_error *error)
{
    struct tam_run_control control = {.threads = b->options.threads};
    const struct tam_store *store;

    if ((unsigned)layout > TAMIS_STORE_SEGMENTS)
        return TAM_FAIL(error, EINVAL, "%d is not a value of tamis_store_layout", (int)layout);
    if (b->options.fragment_ids)
        return TAM_FAIL(error, EINVAL, "a stored zonemap covers all fragments: none can be chosen");
    TAM_TRY(tam_writable_store_of(b->source, &store, error));
    if (!name)
        TAM_TRY(tam_default_name(&b->arena, store, zonemap, &name, error));
    TAM_TRY(tam_resolve_threads(&control, error));
    TAM_TRY(tamis_store_begin(b->source, name, &b->change, error));
    b->unread.count = b->source->n_fragments;
    TAM_TRY(reuse(b, name, zonemap, error));
    return (layout == TAMIS_STORE_SEGMENTS ? build_segments : build_consolidated)(
        b, zonemap, control.threads, error);
}

int tamis_store_build(tamis_source *source, const char *name, const char *const *columns,
                      size_t n_columns, tamis_store_layout layout,
                      const tamis_zonemap_options *options, tamis_store_report *report,
                      tamis_error *error)
{
    struct build b = {.source = source, .columns = columns, .n_columns = n_columns};
    tamis_zonemap *zonemap;

    TAM_TRY(tam_options_copy(&b.options, sizeof b.options, options, error));
    if (report)
        TAM_TRY(tam_size_check(report->size, error));
    b.options.size = sizeof b.options;
    TAM_TRY(tam_build_begin(source, columns, n_columns, &b.options, &zonemap, error));

    const int status = run_build(&b, name, layout, zonemap, error);

    if (!status && report) {
        const tamis_store_report ours = {sizeof ours, source->n_fragments,
                                         source->n_fragments - b.unread.count, b.rows_read,
                                         b.change->bytes};

        tam_figures_copy(report, &ours, sizeof ours);
    }
    tamis_store_change_free(b.change);
    tamis_zonemap_free(zonemap);
    tam_arena_free(&b.arena);
    return status;
}
