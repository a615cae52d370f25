#include "scan/walk.h"

#include <inttypes.h>

int tam_walk_init(struct tam_walk *walk, const struct tam_route *route, tamis_error *error)
{
    tamis_source *source = route->source;

    *walk = (struct tam_walk){.route = *route};
    walk->stats.fragments_total = TAM_MAX(route->fragments.count, 0);
    if (source->callbacks.one_pass && atomic_exchange(&source->started, true))
        return TAM_FAIL(error, EINVAL, "the source is a stream, and has been read once already");
    if (!route->program)
        return 0;
    walk->finished = route->end <= route->offset || (tam_node_is_constant(route->program->root) &&
                                                     route->program->root->kind == TAM_NODE_OR);
    return tam_pruner_init(&walk->pruner, route->program, route->zonemaps, route->n_zonemaps,
                           error);
}

static void leave_chunk(struct tam_walk *walk)
{
    if (walk->chunk)
        tam_release(&walk->chunk->ref);
    walk->chunk = NULL;
}

static void leave_fragment(struct tam_walk *walk)
{
    if (walk->fragment)
        tam_release(&walk->fragment->ref);
    walk->fragment = NULL;
}

void tam_walk_free(struct tam_walk *walk)
{
    leave_chunk(walk);
    leave_fragment(walk);
    tam_pruner_free(&walk->pruner);
}

/* Finds the verdict at the current row, and how far it holds. */
static void judge(struct tam_walk *walk)
{
    const bool has_end = walk->route.program && walk->pruner.rows > walk->row;

    walk->verdict_end = has_end ? walk->pruner.rows : INT64_MAX;
    walk->verdict = walk->route.program
                        ? tam_pruner_judge(&walk->pruner, walk->row, &walk->verdict_end)
                        : TAMIS_VERDICT_ALL;
}

/* How many rows that are known to pass need not be read, from here on. */
static int64_t rows_to_pass_over(const struct tam_walk *walk)
{
    if (walk->route.count_only)
        return INT64_MAX;
    return walk->has_morsels ? 0 : walk->route.offset - walk->passed_over;
}

static void pass_over(struct tam_walk *walk, int64_t rows)
{
    walk->passed_over += rows;
    walk->sure_to_pass += rows;
}

static void note_verdict(struct tam_walk *walk, int64_t rows)
{
    if (walk->verdict == TAMIS_VERDICT_NONE)
        walk->stats.rows_skipped += rows;
    else if (walk->verdict == TAMIS_VERDICT_ALL && walk->pruner.n_cursors)
        walk->stats.rows_accepted += rows;
}

/* Deals with a fragment without opening it, if its first verdict allows. */
static bool settle_unopened(struct tam_walk *walk, const tamis_fragment_info *info)
{
    const int64_t rows = walk->pruner.rows, live = rows - info->deleted_rows;

    if (!walk->route.program || rows == TAMIS_UNKNOWN)
        return false;
    if (!rows || (!live && info->deleted_rows > 0))
        return true;
    if (walk->verdict_end < rows || walk->verdict == TAMIS_VERDICT_SOME)
        return false;
    if (walk->verdict == TAMIS_VERDICT_ALL) {
        if (info->deleted_rows == TAMIS_UNKNOWN)
            return false;
        walk->sure_at_end = walk->sure_to_pass + live;
        if (live > rows_to_pass_over(walk))
            return false;
        pass_over(walk, live);
    }
    note_verdict(walk, rows);
    return true;
}

static int enter_fragment(struct tam_walk *walk, tamis_error *error)
{
    const tamis_source *source = walk->route.source;
    tamis_fragment_info info;

    walk->finished = walk->next_fragment == walk->route.fragments.count;
    if (walk->finished)
        return 0;

    const int64_t index = tam_position_at(walk->route.fragments, walk->next_fragment++);

    TAM_TRY(tam_source_describe(source, index, &info, error));
    tam_pruner_enter(&walk->pruner, &info);
    walk->row = 0;
    judge(walk);

    bool opens = !settle_unopened(walk, &info);

    if (opens && walk->visitor) {
        TAM_TRY(walk->visitor->visit(walk->visitor->context, index, &info, error));
        walk->sure_to_pass = TAM_MAX(walk->sure_to_pass, walk->sure_at_end);
        walk->has_morsels = true;
        opens = walk->visitor->may_count && walk->route.end < INT64_MAX &&
                walk->verdict == TAMIS_VERDICT_ALL && walk->pruner.rows == TAMIS_UNKNOWN;
    }
    if (opens) {
        TAM_TRY(tam_fragment_open(source, index, &info, &walk->fragment, error));
        walk->finished = !walk->fragment;
        walk->stats.fragments_read += !walk->finished;
    }
    if (!walk->finished)
        walk->stats.fragments_total = TAM_MAX(walk->stats.fragments_total, walk->next_fragment);
    return 0;
}

static int enter_chunk(struct tam_walk *walk, tamis_error *error)
{
    const tamis_fragment_info *info = &walk->fragment->info;

    TAM_TRY(tam_chunk_open(walk->fragment, &walk->chunk, error));
    walk->chunk_start = walk->row;

    const int64_t left = (info->rows == TAMIS_UNKNOWN ? INT64_MAX : info->rows) - walk->row;

    if (walk->chunk ? walk->chunk->rows > left : left && info->rows != TAMIS_UNKNOWN) {
        tam_error_set(error, "it does not have the %" PRId64 " rows that the source announced",
                      info->rows);
        tam_fragment_blame(info, error);
        return EINVAL;
    }
    if (!walk->chunk) {
        walk->sure_to_pass = TAM_MAX(walk->sure_to_pass, walk->sure_at_end);
        leave_fragment(walk);
    }
    return 0;
}

static int64_t morsel_rows(const struct tam_walk *walk)
{
    const tamis_fragment_info *info = &walk->fragment->info;
    const int64_t row_bytes = info->rows > 0 ? info->bytes / info->rows : 0;
    const int64_t fitting =
        row_bytes > 0 ? TAM_MAX((int64_t)TAM_MORSEL_BYTES / row_bytes, 1) : INT64_MAX;

    return TAM_MIN(fitting, (int64_t)walk->route.morsel_rows);
}

/* Takes rows of one verdict from the chunk, and returns how many. */
static int64_t take_rows(struct tam_walk *walk, int64_t rows, struct tam_morsel *out)
{
    const bool all_pass = walk->verdict == TAMIS_VERDICT_ALL;
    const bool all_count = all_pass && walk->route.program && !walk->fragment->info.deleted_rows;

    if (walk->verdict == TAMIS_VERDICT_NONE)
        return rows;
    if (all_count && rows_to_pass_over(walk)) {
        rows = TAM_MIN(rows, rows_to_pass_over(walk));
        pass_over(walk, rows);
        return rows;
    }

    rows = TAM_MIN(rows, morsel_rows(walk));
    if (all_count) {
        rows = TAM_MIN(rows, walk->route.end - walk->sure_to_pass);
        walk->sure_to_pass += rows;
    }
    tam_retain(&walk->chunk->ref);
    *out = (struct tam_morsel){.chunk = walk->chunk,
                               .start = walk->row - walk->chunk_start,
                               .fragment_row = walk->row,
                               .rows = (size_t)rows,
                               .all_pass = all_pass};
    walk->has_morsels = true;
    return rows;
}

static void advance(struct tam_walk *walk, struct tam_morsel *out)
{
    const int64_t chunk_end = walk->chunk_start + walk->chunk->rows;

    if (walk->row == walk->verdict_end)
        judge(walk);
    if (walk->verdict == TAMIS_VERDICT_NONE && walk->verdict_end == walk->pruner.rows) {
        note_verdict(walk, walk->verdict_end - walk->row);
        leave_chunk(walk);
        leave_fragment(walk);
        return;
    }
    if (walk->row < chunk_end) {
        const int64_t rows =
            take_rows(walk, TAM_MIN(chunk_end, walk->verdict_end) - walk->row, out);

        note_verdict(walk, rows);
        walk->row += rows;
    }
    if (walk->row == chunk_end)
        leave_chunk(walk);
}

int tam_walk_step(struct tam_walk *walk, struct tam_morsel *out, tamis_error *error)
{
    out->chunk = NULL;
    if (walk->chunk)
        advance(walk, out);
    else
        TAM_TRY(walk->fragment ? enter_chunk(walk, error) : enter_fragment(walk, error));
    walk->finished |= walk->route.program && walk->sure_to_pass >= walk->route.end;
    return 0;
}

int tam_walk_visit(const struct tam_route *route, const struct tam_visitor *visitor,
                   const struct tam_crew *crew, int64_t *passed_over, tamis_error *error)
{
    struct tam_morsel morsel;
    struct tam_walk walk;
    int status = tam_walk_init(&walk, route, error);

    walk.visitor = visitor;
    while (!status && !walk.finished && !(status = tam_crew_poll(crew, error))) {
        status = tam_walk_step(&walk, &morsel, error);
        if (morsel.chunk)
            tam_release(&morsel.chunk->ref);
    }
    *passed_over = walk.passed_over;
    tam_walk_free(&walk);
    return status;
}
