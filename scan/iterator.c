#include "scan/iterator.h"

#include <inttypes.h>

int tam_iterator_init(struct tam_morsel_iterator *iterator, const struct tam_scan_spec *spec,
                      tamis_error *error)
{
    tamis_source *source = spec->source;

    *iterator = (struct tam_morsel_iterator){.spec = *spec};
    iterator->stats.fragments_total = TAM_MAX(spec->fragments.count, 0);
    if (source->reader.one_pass && atomic_exchange(&source->started, true))
        return TAM_FAIL(error, EINVAL, "the source is a stream, and has been read once already");
    if (!spec->program)
        return 0;
    iterator->finished = spec->end <= spec->offset || (tam_node_is_constant(spec->program->root) &&
                                                       spec->program->root->kind == TAM_NODE_OR);
    return tam_pruner_init(&iterator->pruner, spec->program, spec->zonemaps, spec->n_zonemaps,
                           error);
}

static void leave_chunk(struct tam_morsel_iterator *iterator)
{
    if (iterator->chunk)
        tam_release(&iterator->chunk->ref);
    iterator->chunk = NULL;
}

static void leave_fragment(struct tam_morsel_iterator *iterator)
{
    if (iterator->fragment)
        tam_release(&iterator->fragment->ref);
    iterator->fragment = NULL;
}

void tam_iterator_free(struct tam_morsel_iterator *iterator)
{
    leave_chunk(iterator);
    leave_fragment(iterator);
    tam_pruner_free(&iterator->pruner);
}

/* Finds the verdict at the current row, and how far it holds. */
static void judge(struct tam_morsel_iterator *iterator)
{
    const bool has_end = iterator->spec.program && iterator->pruner.rows > iterator->row;

    iterator->verdict_end = has_end ? iterator->pruner.rows : INT64_MAX;
    iterator->verdict = iterator->spec.program ? tam_pruner_judge(&iterator->pruner, iterator->row,
                                                                  &iterator->verdict_end)
                                               : TAMIS_VERDICT_ALL;
}

/* How many rows that are known to pass need not be read, from here on. */
static int64_t rows_to_pass_over(const struct tam_morsel_iterator *iterator)
{
    if (!iterator->spec.output_fields)
        return INT64_MAX;
    return iterator->has_morsels ? 0 : iterator->spec.offset - iterator->passed_unread;
}

static void pass_over(struct tam_morsel_iterator *iterator, int64_t rows)
{
    iterator->passed_unread += rows;
    iterator->sure_to_pass += rows;
}

static void note_verdict(struct tam_morsel_iterator *iterator, int64_t rows)
{
    if (iterator->verdict == TAMIS_VERDICT_NONE)
        iterator->stats.rows_skipped += rows;
    else if (iterator->verdict == TAMIS_VERDICT_ALL && iterator->pruner.n_cursors)
        iterator->stats.rows_accepted += rows;
}

/* Deals with a fragment without opening it, if its first verdict allows. */
static bool settle_unopened(struct tam_morsel_iterator *iterator, const tamis_fragment_info *info)
{
    const int64_t rows = iterator->pruner.rows, live = rows - info->deleted_rows;

    if (!iterator->spec.program || rows == TAMIS_UNKNOWN)
        return false;
    if (!rows || (!live && info->deleted_rows > 0))
        return true;
    if (iterator->verdict_end < rows || iterator->verdict == TAMIS_VERDICT_SOME)
        return false;
    if (iterator->verdict == TAMIS_VERDICT_ALL) {
        if (info->deleted_rows == TAMIS_UNKNOWN)
            return false;
        iterator->sure_at_end = iterator->sure_to_pass + live;
        if (live > rows_to_pass_over(iterator))
            return false;
        pass_over(iterator, live);
    }
    note_verdict(iterator, rows);
    return true;
}

static int enter_fragment(struct tam_morsel_iterator *iterator, tamis_error *error)
{
    const tamis_source *source = iterator->spec.source;
    tamis_fragment_info info;

    iterator->finished = iterator->next_fragment == iterator->spec.fragments.count;
    if (iterator->finished)
        return 0;

    const int64_t position = tam_position_at(iterator->spec.fragments, iterator->next_fragment++);

    TAM_TRY(tam_source_describe(source, position, &info, error));
    tam_pruner_enter(&iterator->pruner, &info);
    iterator->row = 0;
    judge(iterator);

    bool opens = !settle_unopened(iterator, &info);

    if (opens && iterator->visitor) {
        TAM_TRY(iterator->visitor->visit(iterator->visitor->context, position, &info, error));
        iterator->sure_to_pass = TAM_MAX(iterator->sure_to_pass, iterator->sure_at_end);
        iterator->has_morsels = true;
        opens = iterator->visitor->may_count && iterator->spec.end < INT64_MAX &&
                iterator->verdict == TAMIS_VERDICT_ALL && iterator->pruner.rows == TAMIS_UNKNOWN;
    }
    if (opens) {
        TAM_TRY(tam_fragment_open(source, position, &info, &iterator->fragment, error));
        iterator->finished = !iterator->fragment;
        iterator->stats.fragments_read += !iterator->finished;
    }
    if (!iterator->finished)
        iterator->stats.fragments_total =
            TAM_MAX(iterator->stats.fragments_total, iterator->next_fragment);
    return 0;
}

static int enter_chunk(struct tam_morsel_iterator *iterator, tamis_error *error)
{
    const tamis_fragment_info *info = &iterator->fragment->info;

    TAM_TRY(tam_chunk_open(iterator->fragment, &iterator->chunk, error));
    iterator->chunk_start = iterator->row;

    const int64_t left = (info->rows == TAMIS_UNKNOWN ? INT64_MAX : info->rows) - iterator->row;

    if (iterator->chunk ? iterator->chunk->rows > left : left && info->rows != TAMIS_UNKNOWN) {
        tam_error_set(error, "it does not have the %" PRId64 " rows that the source announced",
                      info->rows);
        tam_fragment_blame(info, error);
        return EINVAL;
    }
    if (!iterator->chunk) {
        iterator->sure_to_pass = TAM_MAX(iterator->sure_to_pass, iterator->sure_at_end);
        leave_fragment(iterator);
    }
    return 0;
}

static int64_t morsel_rows(const struct tam_morsel_iterator *iterator)
{
    const tamis_fragment_info *info = &iterator->fragment->info;
    const int64_t row_bytes = info->rows > 0 ? info->bytes / info->rows : 0;
    const int64_t fitting =
        row_bytes > 0 ? TAM_MAX((int64_t)TAM_MORSEL_BYTES / row_bytes, 1) : INT64_MAX;

    return TAM_MIN(fitting, (int64_t)iterator->spec.morsel_rows);
}

/* Takes rows of one verdict from the chunk, and returns how many. */
static int64_t take_rows(struct tam_morsel_iterator *iterator, int64_t rows, struct tam_morsel *out)
{
    const bool all_pass = iterator->verdict == TAMIS_VERDICT_ALL;
    const bool all_count =
        all_pass && iterator->spec.program && !iterator->fragment->info.deleted_rows;

    if (iterator->verdict == TAMIS_VERDICT_NONE)
        return rows;
    if (all_count && rows_to_pass_over(iterator)) {
        rows = TAM_MIN(rows, rows_to_pass_over(iterator));
        pass_over(iterator, rows);
        return rows;
    }

    rows = TAM_MIN(rows, morsel_rows(iterator));
    if (all_count) {
        rows = TAM_MIN(rows, iterator->spec.end - iterator->sure_to_pass);
        iterator->sure_to_pass += rows;
    }
    tam_retain(&iterator->chunk->ref);
    *out = (struct tam_morsel){.chunk = iterator->chunk,
                               .start = iterator->row - iterator->chunk_start,
                               .fragment_row = iterator->row,
                               .rows = (size_t)rows,
                               .all_pass = all_pass};
    iterator->has_morsels = true;
    return rows;
}

static void advance(struct tam_morsel_iterator *iterator, struct tam_morsel *out)
{
    const int64_t chunk_end = iterator->chunk_start + iterator->chunk->rows;

    if (iterator->row == iterator->verdict_end)
        judge(iterator);
    if (iterator->verdict == TAMIS_VERDICT_NONE && iterator->verdict_end == iterator->pruner.rows) {
        note_verdict(iterator, iterator->verdict_end - iterator->row);
        leave_chunk(iterator);
        leave_fragment(iterator);
        return;
    }
    if (iterator->row < chunk_end) {
        const int64_t rows =
            take_rows(iterator, TAM_MIN(chunk_end, iterator->verdict_end) - iterator->row, out);

        note_verdict(iterator, rows);
        iterator->row += rows;
    }
    if (iterator->row == chunk_end)
        leave_chunk(iterator);
}

int tam_iterator_step(struct tam_morsel_iterator *iterator, struct tam_morsel *out,
                      tamis_error *error)
{
    out->chunk = NULL;
    if (iterator->chunk)
        advance(iterator, out);
    else
        TAM_TRY(iterator->fragment ? enter_chunk(iterator, error)
                                   : enter_fragment(iterator, error));
    iterator->finished |= iterator->spec.program && iterator->sure_to_pass >= iterator->spec.end;
    return 0;
}

int tam_visit_fragments(const struct tam_scan_spec *spec, const struct tam_visitor *visitor,
                        const struct tam_run_control *control, int64_t *passed_unread,
                        tamis_error *error)
{
    struct tam_morsel morsel;
    struct tam_morsel_iterator iterator;
    int status = tam_iterator_init(&iterator, spec, error);

    iterator.visitor = visitor;
    while (!status && !iterator.finished && !(status = tam_check_interrupt(control, error))) {
        status = tam_iterator_step(&iterator, &morsel, error);
        if (morsel.chunk)
            tam_release(&morsel.chunk->ref);
    }
    *passed_unread = iterator.passed_unread;
    tam_iterator_free(&iterator);
    return status;
}
