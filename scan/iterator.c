#include "scan/iterator.h"

#include <inttypes.h>

#include "base/wait.h"
#include "scan/address.h"
#include "scan/scout.h"

static bool tests_virtual(const struct tam_scan_spec *spec)
{
    const struct tam_field *inputs = spec->program ? &spec->program->inputs : NULL;

    return inputs && inputs->n_children &&
           tam_is_virtual(spec->source, &inputs->children[inputs->n_children - 1]);
}

int tam_iterator_init(struct tam_morsel_iterator *it, const struct tam_scan_spec *spec,
                      const struct tam_visitor *visitor, tamis_error *error)
{
    tamis_source *source = spec->source;
    const bool has_format_zones =
        source->reader.listed_zones ||
        (!visitor && (source->reader.fragment_zones || source->reader.chunk_zones));

    *it = (struct tam_morsel_iterator){
        .spec = *spec, .visitor = visitor, .tests_virtual = tests_virtual(spec)};
    it->stats.fragments_total = TAM_MAX(spec->fragments.count, 0);
    if (source->reader.one_pass && atomic_exchange(&source->started, true))
        return TAM_FAIL(error, EINVAL, "the source is a stream, and has been read once already");
    if (!spec->program)
        return 0;
    it->finished = spec->end <= spec->offset || (tam_node_is_constant(spec->program->root) &&
                                                 spec->program->root->kind == TAM_NODE_OR);
    return tam_pruner_init(&it->pruner, spec->program, spec->zonemaps, spec->n_zonemaps,
                           has_format_zones || it->tests_virtual, error);
}

static void leave_chunk(struct tam_morsel_iterator *it)
{
    if (it->chunk)
        tam_release(&it->chunk->ref);
    it->chunk = NULL;
    tam_pruner_forget_lookups(&it->pruner);
}

static void leave_fragment(struct tam_morsel_iterator *it)
{
    if (it->fragment)
        tam_release(&it->fragment->ref);
    it->fragment = NULL;
}

void tam_iterator_free(struct tam_morsel_iterator *it)
{
    leave_chunk(it);
    leave_fragment(it);
    tam_scout_free(it->scout);
    tam_pruner_free(&it->pruner);
}

static int64_t chunk_end(const struct tam_morsel_iterator *it)
{
    return it->chunk->first_row + it->chunk->rows;
}

/* Finds the verdict at the current row, and how far it holds. */
static void judge(struct tam_morsel_iterator *it)
{
    const bool has_end = it->spec.program && it->pruner.rows > it->row;

    it->verdict_end = has_end ? it->pruner.rows : INT64_MAX;
    /* If each chunk brings zones of its own, looking further would be done over again for each. */
    if (it->chunk && (it->spec.source->reader.chunk_zones || it->tests_virtual))
        it->verdict_end = TAM_MIN(it->verdict_end, chunk_end(it));
    it->verdict = it->spec.program ? tam_pruner_judge(&it->pruner, it->row, &it->verdict_end)
                                   : TAMIS_VERDICT_ALL;
}

static int ask_for_zones(const struct tam_morsel_iterator *it, const struct tam_column *column,
                         struct tam_zone_list *out, tamis_error *error)
{
    const tamis_source *source = it->spec.source;

    if (it->chunk)
        return source->reader.chunk_zones(it->chunk, column, out, error);
    if (it->fragment)
        return source->reader.fragment_zones(it->fragment, column, out, error);
    return source->reader.listed_zones(source->state,
                                       tam_position_at(it->spec.fragments, it->next_fragment - 1),
                                       column, out, error);
}

/* Gets the reader's zones of the open chunk, or else of the fragment, and judges the row again. */
static int add_format_zones(struct tam_morsel_iterator *it, tamis_error *error)
{
    const enum tam_zone_level level = it->chunk ? TAM_CHUNK_ZONES : TAM_FRAGMENT_ZONES;
    bool has_zones = false;

    for (size_t i = 0; i < it->pruner.n_format_zones; i++) {
        const struct tam_column *column = &it->pruner.format_zones[i].column;
        struct tam_zone_list *zones = &it->pruner.format_zones[i].levels[level];

        if (tam_is_virtual(it->spec.source, column->steps[0]))
            continue;
        zones->count = 0;
        zones->wanted_start = it->part_start;
        zones->wanted_end = it->fragment ? it->part_end : 0;
        TAM_TRY(ask_for_zones(it, column, zones, error));
        has_zones |= zones->count > 0;
    }
    if (!has_zones)
        return 0;
    if (it->fragment && it->pruner.rows == TAMIS_UNKNOWN)
        it->pruner.rows = it->fragment->info.rows;
    judge(it);
    return 0;
}

/* Gives the filter's virtual columns their zones in the open chunk, or else in the fragment, and
 * judges the row again. These are no statistics, so they are never ignored. */
static int add_virtual_zones(struct tam_morsel_iterator *it, int64_t position,
                             const tamis_fragment_info *info, tamis_error *error)
{
    const tamis_source *source = it->spec.source;

    for (size_t i = 0; i < it->pruner.n_format_zones; i++) {
        const struct tam_field *column = it->pruner.format_zones[i].column.steps[0];
        struct tam_zone_list *zones =
            &it->pruner.format_zones[i].levels[it->chunk ? TAM_CHUNK_ZONES : TAM_FRAGMENT_ZONES];

        if (!tam_is_virtual(source, column))
            continue;
        if (tam_holds_addresses(source, column))
            TAM_TRY(tam_address_zones(info, it->row, it->chunk ? chunk_end(it) : 0, zones, error));
        else if (!it->chunk)
            TAM_TRY(source->reader.row_id_zones(source->state, position, zones, error));
    }
    judge(it);
    return 0;
}

/* Asks whether the open chunk lacks the values of each lookup, and judges the row again. */
static int look_up_values(struct tam_morsel_iterator *it, tamis_error *error)
{
    const struct tam_source_reader *reader = &it->spec.source->reader;

    for (size_t i = 0;
         reader->may_hold && i < it->pruner.n_lookups && it->verdict == TAMIS_VERDICT_SOME; i++) {
        struct tam_lookup *lookup = &it->pruner.lookups[i];
        bool may_hold;

        if (tam_is_virtual(it->spec.source, lookup->node->column.steps[0]))
            continue;
        TAM_TRY(reader->may_hold(it->chunk, &lookup->node->column, lookup->values, lookup->n_values,
                                 &may_hold, error));
        lookup->is_absent = !may_hold;
        if (lookup->is_absent)
            judge(it);
    }
    return 0;
}

/* Asks whether an unopened fragment lacks the values of each lookup, and judges the row again. */
static void look_up_listed_values(struct tam_morsel_iterator *it, int64_t position)
{
    const tamis_source *source = it->spec.source;

    if (!source->reader.listed_may_hold || it->verdict != TAMIS_VERDICT_SOME)
        return;
    for (size_t i = 0; i < it->pruner.n_lookups; i++) {
        struct tam_lookup *lookup = &it->pruner.lookups[i];
        const struct tam_column *column = &lookup->node->column;

        lookup->is_absent = !tam_is_virtual(source, column->steps[0]) &&
                            !source->reader.listed_may_hold(source->state, position, column,
                                                            lookup->values, lookup->n_values);
    }
    judge(it);
    tam_pruner_forget_lookups(&it->pruner);
}

/* How many rows that are known to pass need not be read, from here on. */
static int64_t rows_to_leave_unread(const struct tam_morsel_iterator *it)
{
    if (!it->spec.output_fields)
        return INT64_MAX;
    return it->has_morsels ? 0 : it->spec.offset - it->passed_unread;
}

static void leave_unread(struct tam_morsel_iterator *it, int64_t rows)
{
    it->passed_unread += rows;
    it->sure_to_pass += rows;
}

static void note_verdict(struct tam_morsel_iterator *it, int64_t rows)
{
    if (it->verdict == TAMIS_VERDICT_NONE)
        it->stats.rows_skipped += rows;
    else if (it->verdict == TAMIS_VERDICT_ALL && it->pruner.n_cursors)
        it->stats.rows_accepted += rows;
}

/* Deals with a fragment without opening it, if its first verdict allows. */
static bool settle_unopened(struct tam_morsel_iterator *it, const tamis_fragment_info *info,
                            size_t part)
{
    const int64_t rows = it->pruner.rows, live = rows - info->deleted_rows;

    if (!it->spec.program)
        return false;
    if (rows == TAMIS_UNKNOWN || part)
        return it->verdict == TAMIS_VERDICT_NONE && it->verdict_end == INT64_MAX;
    if (it->spec.ranges.items)
        return it->verdict == TAMIS_VERDICT_NONE && it->verdict_end >= rows;
    if (!rows || (!live && info->deleted_rows > 0))
        return true;
    if (it->verdict_end < rows || it->verdict == TAMIS_VERDICT_SOME)
        return false;
    if (it->verdict == TAMIS_VERDICT_ALL) {
        if (info->deleted_rows == TAMIS_UNKNOWN)
            return false;
        it->sure_at_end = it->sure_to_pass + live;
        if (live > rows_to_leave_unread(it))
            return false;
        leave_unread(it, live);
    }
    note_verdict(it, rows);
    return true;
}

static int enter_part(struct tam_morsel_iterator *it, size_t part, tamis_error *error)
{
    struct tam_span rows = {0, INT64_MAX};

    if (part && !it->spec.source->reader.find_part(it->fragment, part - 1, &rows)) {
        tam_error_set(error, "it has no part %zu", part);
        tam_fragment_blame(&it->fragment->info, error);
        return EINVAL;
    }
    it->part_start = (int64_t)rows.start;
    it->part_end = (int64_t)(rows.start + rows.length);
    if (it->spec.ranges.items) {
        it->part_start = tam_ranges_seek(it->spec.ranges, it->fragment->position, 0)->start;
        it->part_end =
            tam_ranges_last_before(it->spec.ranges, it->fragment->position, INT64_MAX)->end;
    }
    return 0;
}

static int enter_fragment(struct tam_morsel_iterator *it, tamis_error *error)
{
    const tamis_source *source = it->spec.source;
    tamis_fragment_info info;

    it->finished = it->next_fragment == it->spec.fragments.count;
    if (it->finished)
        return 0;

    const size_t part = tam_part_at(it->spec.fragments, it->next_fragment);
    const int64_t position = tam_position_at(it->spec.fragments, it->next_fragment++);

    TAM_TRY(tam_source_describe(source, position, &info, error));
    tam_pruner_enter(&it->pruner, &info);
    it->row = 0;
    judge(it);
    /* Only opening a stream's fragment tells that it exists, so none is ruled out before that. */
    if (it->tests_virtual && tam_source_is_listed(source))
        TAM_TRY(add_virtual_zones(it, position, &info, error));
    if (source->reader.listed_zones &&
        !(source->reader.lists_statistics && it->spec.ignores_statistics)) {
        TAM_TRY(add_format_zones(it, error));
        look_up_listed_values(it, position);
    }

    bool opens = !settle_unopened(it, &info, part);

    if (opens && source->reader.is_remote && (!it->visitor || it->visitor->reads_files))
        TAM_TRY(tam_scout_advance(&it->scout, &it->spec, error));
    if (opens && it->visitor) {
        TAM_TRY(it->visitor->visit(it->visitor->context, position, &info, error));
        it->sure_to_pass = TAM_MAX(it->sure_to_pass, it->sure_at_end);
        it->has_morsels = true;
        opens = it->visitor->may_count && it->spec.end < INT64_MAX &&
                it->verdict == TAMIS_VERDICT_ALL && it->pruner.rows == TAMIS_UNKNOWN;
    }
    if (opens) {
        TAM_TRY(tam_fragment_open(source, position, &info, &it->fragment, error));
        it->finished = !it->fragment;
        it->stats.fragments_read += !it->finished;
    }
    if (it->fragment)
        TAM_TRY(enter_part(it, part, error));
    if (it->fragment && source->reader.fragment_zones && !it->spec.ignores_statistics &&
        (it->verdict == TAMIS_VERDICT_SOME || it->verdict_end < it->pruner.rows))
        TAM_TRY(add_format_zones(it, error));
    if (!it->finished)
        it->stats.fragments_total = TAM_MAX(it->stats.fragments_total, it->next_fragment);
    return 0;
}

static int enter_chunk(struct tam_morsel_iterator *it, tamis_error *error)
{
    const tamis_fragment_info *info = &it->fragment->info;

    if (it->row >= it->part_end) {
        leave_fragment(it);
        return 0;
    }
    TAM_TRY(tam_chunk_open(it->fragment, it->row, &it->chunk, error));
    it->lacks_chunk_zones = it->spec.source->reader.chunk_zones && !it->spec.ignores_statistics;

    const int64_t left = (info->rows == TAMIS_UNKNOWN ? INT64_MAX : info->rows) - it->row;

    if (it->chunk ? it->chunk->rows > left : left && info->rows != TAMIS_UNKNOWN) {
        tam_error_set(error, "it does not have the %" PRId64 " rows that the source announced",
                      info->rows);
        tam_fragment_blame(info, error);
        return EINVAL;
    }
    if (!it->chunk) {
        it->sure_to_pass = TAM_MAX(it->sure_to_pass, it->sure_at_end);
        leave_fragment(it);
    } else if (it->row < it->part_start && chunk_end(it) <= it->part_start) {
        it->verdict_end = it->row = chunk_end(it);
        leave_chunk(it);
    } else if (it->tests_virtual) {
        return add_virtual_zones(it, it->fragment->position, info, error);
    }
    return 0;
}

static int64_t morsel_rows(const struct tam_morsel_iterator *it)
{
    const tamis_fragment_info *info = &it->fragment->info;
    const int64_t row_bytes = info->rows > 0 ? info->bytes / info->rows : 0;
    const int64_t fitting =
        row_bytes > 0 ? TAM_MAX((int64_t)TAM_MORSEL_BYTES / row_bytes, 1) : INT64_MAX;

    return TAM_MIN(fitting, (int64_t)it->spec.morsel_rows);
}

/* Cuts the next rows, of which the first lies in a range, so that the last does too. Ranges that
 * start within one morsel share it, as a morsel for each would decode their pages over and over. */
static int64_t fit_to_ranges(const struct tam_morsel_iterator *it, int64_t rows, bool *has_gaps)
{
    const struct tam_row_range *last = tam_ranges_last_before(
        it->spec.ranges, it->fragment->position, it->row + TAM_MIN(rows, morsel_rows(it)));

    *has_gaps = last->start > it->row;
    return TAM_MIN(rows, last->end - it->row);
}

/* Moves on to the next row that a range has. Leaves the chunk, and returns false, if it has none.
 */
static bool enter_range(struct tam_morsel_iterator *it)
{
    const struct tam_row_range *range =
        tam_ranges_seek(it->spec.ranges, it->fragment->position, it->row);
    const int64_t end = chunk_end(it);

    it->row = range ? TAM_MIN(TAM_MAX(it->row, range->start), end) : end;
    it->verdict_end = TAM_MAX(it->verdict_end, it->row);
    if (it->row == end)
        leave_chunk(it);
    return it->chunk;
}

/* Takes rows of one verdict from the chunk, and returns how many. */
static int64_t take_rows(struct tam_morsel_iterator *it, int64_t rows, struct tam_morsel *out)
{
    bool has_gaps = false;

    if (it->spec.ranges.items)
        rows = fit_to_ranges(it, rows, &has_gaps);

    const bool all_pass = it->verdict == TAMIS_VERDICT_ALL;
    const bool all_count =
        all_pass && it->spec.program && !has_gaps && !it->fragment->info.deleted_rows;

    if (it->verdict == TAMIS_VERDICT_NONE)
        return rows;
    if (all_count && rows_to_leave_unread(it)) {
        rows = TAM_MIN(rows, rows_to_leave_unread(it));
        leave_unread(it, rows);
        return rows;
    }

    rows = TAM_MIN(rows, morsel_rows(it));
    if (all_count) {
        rows = TAM_MIN(rows, it->spec.end - it->sure_to_pass);
        it->sure_to_pass += rows;
    }
    tam_retain(&it->chunk->ref);
    *out = (struct tam_morsel){.chunk = it->chunk,
                               .start = it->row - it->chunk->first_row,
                               .fragment_row = it->row,
                               .rows = (size_t)rows,
                               .all_pass = all_pass,
                               .has_gaps = has_gaps};
    it->has_morsels = true;
    return rows;
}

static int advance(struct tam_morsel_iterator *it, struct tam_morsel *out, tamis_error *error)
{
    const int64_t end = chunk_end(it);

    if (it->spec.ranges.items && !enter_range(it))
        return 0;
    if (it->row == it->verdict_end ||
        (it->verdict == TAMIS_VERDICT_SOME && it->spec.program->has_threshold))
        judge(it);
    if (it->lacks_chunk_zones && it->verdict == TAMIS_VERDICT_SOME && it->row < end) {
        it->lacks_chunk_zones = false;
        TAM_TRY(look_up_values(it, error));
        if (it->verdict != TAMIS_VERDICT_NONE || it->verdict_end < end)
            TAM_TRY(add_format_zones(it, error));
    }
    if (it->verdict == TAMIS_VERDICT_NONE && it->verdict_end == it->pruner.rows) {
        note_verdict(it, TAM_MIN(it->verdict_end, it->part_end) - it->row);
        leave_chunk(it);
        leave_fragment(it);
        return 0;
    }
    if (it->row < end) {
        const int64_t rows = take_rows(it, TAM_MIN(end, it->verdict_end) - it->row, out);

        note_verdict(it, rows);
        it->row += rows;
    }
    if (it->row == end)
        leave_chunk(it);
    return 0;
}

int tam_iterator_step(struct tam_morsel_iterator *it, struct tam_morsel *out, tamis_error *error)
{
    out->chunk = NULL;
    if (it->chunk)
        TAM_TRY(advance(it, out, error));
    else
        TAM_TRY(it->fragment ? enter_chunk(it, error) : enter_fragment(it, error));
    it->finished |= it->spec.program && it->sure_to_pass >= it->spec.end;
    return 0;
}

double tam_iterator_progress(const struct tam_morsel_iterator *it)
{
    const int64_t count = it->spec.fragments.count;
    double done = (double)it->next_fragment;

    if (it->finished)
        return 1;
    if (it->fragment) {
        const int64_t rows = TAM_MIN(it->fragment->info.rows, it->part_end) - it->part_start;

        if (rows > 0)
            done += (double)TAM_MIN(TAM_MAX(it->row - it->part_start, 0), rows) / (double)rows;
        else if (count == 1)
            return -1;
        done--;
    }
    return count > 0 && it->next_fragment ? done / (double)count : -1;
}

int tam_visit_fragments(const struct tam_scan_spec *spec, const struct tam_visitor *visitor,
                        const struct tam_run_control *control, int64_t *passed_unread,
                        tamis_error *error)
{
    struct tam_morsel morsel;
    struct tam_morsel_iterator it;
    const struct tam_waiter outer =
        tam_waiter_swap((struct tam_waiter){control->interrupted, control->context});
    int status = tam_iterator_init(&it, spec, visitor, error);

    while (!status && !it.finished && !(status = tam_check_interrupt(control, error))) {
        status = tam_iterator_step(&it, &morsel, error);
        if (morsel.chunk)
            tam_release(&morsel.chunk->ref);
    }
    tam_waiter_swap(outer);
    *passed_unread = it.passed_unread;
    tam_iterator_free(&it);
    return status;
}
