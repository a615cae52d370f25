#include "scan/run.h"

int tam_run_check(tamis_scan *scan, tamis_error *error)
{
    struct tam_route route = scan->route;
    struct tam_morsel none;
    struct tam_walk walk;

    if (!route.source->callbacks.check || !tam_source_is_listed(route.source) || scan->was_checked)
        return 0;
    route.check_only = scan->used;

    int status = tam_walk_init(&walk, &route, error);

    while (!status && !walk.finished && !(status = tam_crew_poll(&scan->crew, error)))
        status = tam_walk_step(&walk, &none, error);
    tam_walk_free(&walk);
    scan->was_checked = !status;
    return status;
}

int tam_run_begin(struct tam_run *run, tamis_scan *scan, bool count_only, tamis_error *error)
{
    const struct tam_task task = tam_sieve_task(scan, count_only);
    struct tam_route route = scan->route;

    *run = (struct tam_run){.scan = scan};
    route.count_only = count_only;
    TAM_TRY(tam_walk_init(&run->walk, &route, error));
    return tam_pipeline_new(&run->walk, &task, &scan->crew, &run->pipeline, error);
}

void tam_run_finish(struct tam_run *run)
{
    tam_pipeline_free(run->pipeline);
    run->pipeline = NULL;
    tam_walk_free(&run->walk);
}

int tam_run_next(struct tam_run *run, struct tam_sieved **out, tamis_error *error)
{
    const struct tam_morsel *morsel;
    void *result;

    *out = NULL;
    if (tam_run_passed(run) >= run->walk.route.end)
        return 0;
    TAM_TRY(tam_pipeline_next(run->pipeline, &morsel, &result, error));
    if ((*out = result)) {
        run->rows_sieved += (int64_t)(*out)->count;
        run->walk.stats.rows_read += (*out)->was_read ? (int64_t)morsel->rows : 0;
    }
    return 0;
}

void tam_run_report(struct tam_run *run, int64_t rows_out)
{
    run->walk.stats.rows_out += rows_out;
    pthread_mutex_lock(&run->scan->lock);
    run->scan->stats = run->walk.stats;
    pthread_mutex_unlock(&run->scan->lock);
}

int tamis_scan_count(tamis_scan *scan, int64_t *count, tamis_error *error)
{
    struct tam_run run;
    struct tam_sieved *sieved;
    int status = tam_run_begin(&run, scan, true, error);

    while (!status && !(status = tam_run_next(&run, &sieved, error)) && sieved)
        continue;

    const int64_t end = TAM_MIN(tam_run_passed(&run), scan->route.end);

    *count = status ? 0 : TAM_MAX(end - scan->route.offset, 0);
    tam_run_report(&run, *count);
    tam_run_finish(&run);
    return status;
}
