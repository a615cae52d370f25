#include "scan/run.h"

static int check_fragment(void *context, int64_t index, const tamis_fragment_info *info,
                          tamis_error *error)
{
    const tamis_scan *scan = context;

    return tam_source_check(scan->route.source, index, info, scan->used, error);
}

static int pin_fragment(void *context, int64_t index, const tamis_fragment_info *info,
                        tamis_error *error)
{
    const tamis_source *source = context;

    (void)info;
    return source->pin(source->state, index, error);
}

static int visit_legs(const tamis_scan *scan, const struct tam_visitor *visitor, bool count_only,
                      tamis_error *error)
{
    for (size_t leg = 0; leg < scan->n_legs; leg++) {
        struct tam_route route = tam_scan_leg(scan, leg);

        route.count_only = count_only;
        TAM_TRY(tam_walk_visit(&route, visitor, &scan->crew, &(int64_t){0}, error));
    }
    return 0;
}

/* A file that is replaced while earlier ones are read must not pass for the old one. */
static int pin_files(tamis_scan *scan, bool count_only, tamis_error *error)
{
    const struct tam_visitor visitor = {.visit = pin_fragment, .context = scan->route.source};

    if (!scan->route.source->pin || scan->was_checked || (count_only && scan->was_pinned))
        return 0;
    TAM_TRY(visit_legs(scan, &visitor, count_only, error));
    scan->was_pinned = true;
    return 0;
}

int tam_run_check(tamis_scan *scan, tamis_error *error)
{
    const tamis_source *source = scan->route.source;
    const struct tam_visitor visitor = {.visit = check_fragment, .context = scan};

    if (!source->callbacks.check || !tam_source_is_listed(source) || scan->was_checked)
        return 0;
    TAM_TRY(pin_files(scan, false, error));
    TAM_TRY(visit_legs(scan, &visitor, false, error));
    scan->was_checked = true;
    return 0;
}

/* The figures go on from the leg before. */
static int begin_leg(struct tam_run *run, bool count_only, tamis_error *error)
{
    const struct tam_task task = tam_sieve_task(run->scan, count_only);
    const tamis_scan_stats stats = run->walk.stats;
    struct tam_route route = tam_scan_leg(run->scan, run->leg);

    route.count_only = count_only;
    run->rows_sieved = 0;
    TAM_TRY(tam_walk_init(&run->walk, &route, error));
    run->walk.stats = stats;
    return tam_pipeline_new(&run->walk, &task, &run->scan->crew, &run->pipeline, error);
}

int tam_run_begin(struct tam_run *run, tamis_scan *scan, bool count_only, tamis_error *error)
{
    *run = (struct tam_run){.scan = scan};
    run->walk.stats.fragments_total = TAM_MAX(scan->route.fragments.count, 0);
    return begin_leg(run, count_only, error);
}

void tam_run_finish(struct tam_run *run)
{
    tam_pipeline_free(run->pipeline);
    run->pipeline = NULL;
    tam_walk_free(&run->walk);
}

static int next_of_leg(struct tam_run *run, struct tam_sieved **out, tamis_error *error)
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

static int64_t rows_in_window(const struct tam_run *run)
{
    const struct tam_route *route = &run->scan->route;

    return TAM_MAX(TAM_MIN(tam_run_passed(run), route->end) - route->offset, 0);
}

int tam_run_next(struct tam_run *run, struct tam_sieved **out, tamis_error *error)
{
    for (;;) {
        TAM_TRY(next_of_leg(run, out, error));
        if (*out || run->leg + 1 == run->scan->n_legs)
            return 0;
        run->rows_of_earlier_legs += rows_in_window(run);
        run->leg++;
        tam_run_finish(run);
        TAM_TRY(begin_leg(run, run->walk.route.count_only, error));
    }
}

void tam_run_report(struct tam_run *run, int64_t rows_out)
{
    run->walk.stats.rows_out += rows_out;
    tam_scan_set_stats(run->scan, &run->walk.stats);
}

int tamis_scan_count(tamis_scan *scan, int64_t *count, tamis_error *error)
{
    struct tam_run run;
    struct tam_sieved *sieved;

    *count = 0;
    TAM_TRY(pin_files(scan, true, error));

    int status = tam_run_begin(&run, scan, true, error);

    while (!status && !(status = tam_run_next(&run, &sieved, error)) && sieved)
        continue;

    *count = status ? 0 : run.rows_of_earlier_legs + rows_in_window(&run);
    tam_run_report(&run, *count);
    tam_run_finish(&run);
    return status;
}
