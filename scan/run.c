#include "scan/run.h"

static struct tam_scan_spec spec_of(const tamis_scan *scan, size_t split,
                                    const struct tam_sink *sink)
{
    struct tam_scan_spec spec = scan->spec;

    spec.fragments = scan->splits[split];
    if (!sink->consume) {
        spec.output_fields = spec.early_fields = NULL;
        spec.morsel_rows = scan->count_morsel_rows;
    }
    return spec;
}

static int check_fragment(void *context, int64_t position, const tamis_fragment_info *info,
                          tamis_error *error)
{
    const tamis_scan *scan = context;
    const tamis_source *source = scan->spec.source;

    return source->reader.check(source->state, position, info, scan->used, error);
}

static int pin_fragment(void *context, int64_t position, const tamis_fragment_info *info,
                        tamis_error *error)
{
    const tamis_source *source = context;

    (void)info;
    return source->reader.pin(source->state, position, error);
}

static int visit_splits(const tamis_scan *scan, const struct tam_sink *sink,
                        const struct tam_visitor *visitor, tamis_error *error)
{
    for (size_t split = 0; split < scan->n_splits; split++) {
        const struct tam_scan_spec spec = spec_of(scan, split, sink);

        TAM_TRY(tam_visit_fragments(&spec, visitor, &scan->control, &(int64_t){0}, error));
    }
    return 0;
}

/* All files are pinned before any is opened, or one that is replaced while earlier ones are read
 * could pass for the old one. A count opens no fragment that another sink would not. */
int tam_run_prepare(tamis_scan *scan, const struct tam_sink *sink, tamis_error *error)
{
    tamis_source *source = scan->spec.source;
    const struct tam_visitor pin = {.visit = pin_fragment, .context = source};
    const struct tam_visitor check = {
        .visit = check_fragment, .context = scan, .reads_files = true};
    atomic_bool *is_prepared = sink->consume ? &scan->is_ready_to_read : &scan->is_ready_to_count;

    if (!tam_source_is_listed(source) || scan->is_ready_to_read || *is_prepared)
        return 0;
    if (source->reader.pin)
        TAM_TRY(visit_splits(scan, sink, &pin, error));
    if (source->reader.check && sink->consume)
        TAM_TRY(visit_splits(scan, sink, &check, error));
    atomic_store_explicit(is_prepared, true, memory_order_release);
    return 0;
}

/* Brings the statistics up to date for the host's callback, which may show them. */
static bool poll_host(void *context)
{
    struct tam_run *run = context;

    tam_run_report(run, 0);
    return run->scan->control.interrupted(run->scan->control.context);
}

/* The statistics go on from the split before. */
static int begin_split(struct tam_run *run, tamis_error *error)
{
    const struct tam_task task = tam_worker_task(&run->work);
    struct tam_scan_spec spec = spec_of(run->scan, run->split, run->work.sink);
    const tamis_scan_stats stats = run->iterator.stats;
    const struct tam_run_control control = {run->scan->control.threads,
                                            run->scan->control.interrupted ? poll_host : NULL, run};

    if (run->range) {
        spec.ranges = (struct tam_ranges){run->range, 1};
        spec.fragments =
            (struct tam_positions){&run->range->position, run->range->start < run->range->end};
    }
    run->passed_in_morsels = 0;
    TAM_TRY(tam_iterator_init(&run->iterator, &spec, NULL, error));
    run->iterator.stats = stats;
    return tam_scheduler_new(&run->iterator, &task, &control, &run->scheduler, error);
}

int tam_run_begin(struct tam_run *run, tamis_scan *scan, const struct tam_sink *sink,
                  tamis_error *error)
{
    return tam_run_begin_range(run, scan, sink, NULL, error);
}

int tam_run_begin_range(struct tam_run *run, tamis_scan *scan, const struct tam_sink *sink,
                        struct tam_row_range *range, tamis_error *error)
{
    *run = (struct tam_run){.scan = scan, .work = {scan, sink}, .range = range};
    run->iterator.stats.fragments_total = TAM_MAX(scan->spec.fragments.count, 0);
    return begin_split(run, error);
}

void tam_run_finish(struct tam_run *run)
{
    tam_scheduler_free(run->scheduler);
    run->scheduler = NULL;
    tam_iterator_free(&run->iterator);
}

/* The rows that are known to have passed in this split, those before the offset included. */
static int64_t rows_passed(const struct tam_run *run)
{
    return run->iterator.passed_unread + run->passed_in_morsels;
}

static int next_of_split(struct tam_run *run, struct tam_morsel_result **out, tamis_error *error)
{
    const struct tam_morsel *morsel;
    void *result;

    *out = NULL;
    if (rows_passed(run) >= run->iterator.spec.end)
        return 0;
    TAM_TRY(tam_scheduler_next(run->scheduler, &morsel, &result, error));
    if ((*out = result)) {
        run->passed_in_morsels += (int64_t)(*out)->count;
        run->iterator.stats.rows_read += (*out)->was_read ? (int64_t)morsel->rows : 0;
    }
    return 0;
}

int tam_run_next(struct tam_run *run, struct tam_morsel_result **out, tamis_error *error)
{
    for (;;) {
        TAM_TRY(next_of_split(run, out, error));
        if (*out || run->split + 1 == run->scan->n_splits)
            return 0;
        run->rows_of_earlier_splits = tam_run_rows_out(run);
        run->split++;
        tam_run_finish(run);
        TAM_TRY(begin_split(run, error));
    }
}

struct tam_span tam_run_window(const struct tam_run *run, const struct tam_morsel_result *latest)
{
    const struct tam_scan_spec *spec = &run->scan->spec;
    const int64_t passed = rows_passed(run), first = passed - (int64_t)latest->count;
    const int64_t start = TAM_MAX(spec->offset, first), end = TAM_MIN(spec->end, passed);

    return start < end ? (struct tam_span){(size_t)(start - first), (size_t)(end - start)}
                       : (struct tam_span){0};
}

int64_t tam_run_rows_out(const struct tam_run *run)
{
    const struct tam_scan_spec *spec = &run->scan->spec;

    return run->rows_of_earlier_splits +
           TAM_MAX(TAM_MIN(rows_passed(run), spec->end) - spec->offset, 0);
}

/* Fragments count alike, and so do splits. A limit may end a split sooner. */
static double progress_of(const struct tam_run *run)
{
    const int64_t end = run->scan->spec.end;
    double share = tam_iterator_progress(&run->iterator);

    if (end && end < INT64_MAX)
        share = TAM_MAX(share, (double)TAM_MIN(rows_passed(run), end) / (double)end);
    return share < 0 ? share : ((double)run->split + share) / (double)run->scan->n_splits;
}

void tam_run_report(struct tam_run *run, int64_t rows_out)
{
    run->iterator.stats.progress = progress_of(run);
    run->iterator.stats.rows_out += rows_out;
    if (!run->work.sink->consume)
        run->iterator.stats.rows_out = tam_run_rows_out(run);
    tam_scan_set_stats(run->scan, &run->iterator.stats);
}
