#include "scan/take.h"

#include <inttypes.h>

#include "arrow/stream_error.h"
#include "base/ids.h"
#include "base/mask.h"
#include "scan/fill.h"
#include "scan/gather.h"
#include "scan/run.h"
#include "scan/stream.h"

/* A key is an address with the fragment's position in place of its id, so keys sort in row order.
 */
static int64_t key_of(int64_t position, int64_t row)
{
    return position << 32 | row;
}

static int refuse_address(uint64_t address, const char *fault, tamis_error *error)
{
    return TAM_FAIL(error, EINVAL,
                    "no row has the address %" PRIu64 " (fragment %" PRIu64 ", row %" PRIu64
                    "): %s",
                    address, address >> 32, address & UINT32_MAX, fault);
}

static int find_keys(tamis_source *source, const uint64_t *addresses, size_t n, int64_t *keys,
                     tamis_error *error)
{
    int64_t position = 0;

    for (size_t i = 0; i < n; i++) {
        if (!i || addresses[i] >> 32 != addresses[i - 1] >> 32)
            TAM_TRY(tam_source_find(source, (int64_t)(addresses[i] >> 32), &position, error));
        if (position == TAMIS_UNKNOWN)
            return refuse_address(addresses[i], "the source has no such fragment", error);
        if (position > INT32_MAX)
            return TAM_FAIL(error, ENOTSUP, "the source has too many fragments to take rows from");
        keys[i] = key_of(position, (int64_t)(addresses[i] & UINT32_MAX));
    }
    return 0;
}

/* The place among the distinct keys of one of them. */
static size_t rank_of(const struct tam_take *take, int64_t key)
{
    const int64_t *found =
        bsearch(&key, take->distinct, take->n_distinct, sizeof key, tam_compare_ids);

    return (size_t)(found - take->distinct);
}

int tam_take_plan(tamis_scan *scan, const tamis_scan_options *options, tamis_error *error)
{
    const size_t n = options->n_row_addresses;
    struct tam_ranges *ranges = &scan->spec.ranges;
    struct tam_take *take = &scan->take;

    if (!options->row_addresses)
        return TAM_FAIL(error, EINVAL, "the %zu row addresses are NULL", n);
    if (options->where || options->expr || options->has_limit || options->offset)
        return TAM_FAIL(error, EINVAL, "rows taken by address have no filter, limit or offset");
    if (!tam_source_is_listed(scan->spec.source))
        return TAM_FAIL(error, EINVAL, "the rows of a stream cannot be taken by address");
    take->keys = tam_arena_alloc(&scan->arena, n, sizeof *take->keys);
    take->distinct = tam_arena_alloc(&scan->arena, n, sizeof *take->distinct);
    ranges->items = tam_arena_alloc(&scan->arena, n, sizeof *ranges->items);
    if (!take->keys || !take->distinct || !ranges->items)
        return tam_out_of_memory(error);
    TAM_TRY(find_keys(scan->spec.source, options->row_addresses, n, take->keys, error));
    take->n_keys = ranges->count = n;
    for (size_t i = 0; i < n; i++) {
        const int64_t row = take->keys[i] & UINT32_MAX;

        ranges->items[i] = (struct tam_row_range){take->keys[i] >> 32, row, row + 1};
    }
    TAM_TRY(tam_ranges_normalize(&scan->arena, ranges, &scan->spec.fragments, error));
    for (const struct tam_row_range *at = ranges->items; at < ranges->items + ranges->count; at++)
        for (int64_t row = at->start; row < at->end; row++)
            take->distinct[take->n_distinct++] = key_of(at->position, row);
    return 0;
}

/* The rows of one morsel. */
struct piece {
    struct tam_morsel_result head;
    /* Its rows start with those of these ranks. If it has more, the next rank is missing. */
    struct tam_span ranks;
    struct ArrowArray batch;
};

struct take_sink {
    struct tam_sink head;
    const struct tam_field *batch_type; /* NULL if the rows are only counted */
};

static struct tam_selector copier_of(const tamis_scan *scan, tamis_error *error)
{
    return (struct tam_selector){&scan->kernels, scan->pool, .error = error};
}

static struct tam_span match_ranks(const struct tam_take *take, const struct tam_morsel *morsel,
                                   struct tam_rows passing)
{
    const int64_t first = key_of(morsel->chunk->fragment->position, morsel->fragment_row);
    size_t row = tam_next_set(passing.mask, 0, passing.length);
    struct tam_span ranks = {rank_of(take, first + (int64_t)row), 0};

    while (row < passing.length &&
           take->distinct[ranks.start + ranks.length] == first + (int64_t)row) {
        ranks.length++;
        row = tam_next_set(passing.mask, row + 1, passing.length);
    }
    return ranks;
}

/* A batch of a scan may share a whole page or dictionary for one row, so the piece is a copy. */
static int make_piece(const struct tam_sink *sink, struct tam_worker *worker,
                      struct tam_rows passing, struct tam_morsel_result *result, tamis_error *error)
{
    const struct tam_field *type = ((const struct take_sink *)sink)->batch_type;
    const struct tam_selector copier = copier_of(worker->scan, error);
    struct piece *piece = (struct piece *)result;
    struct ArrowArray shared = {0};

    piece->ranks = match_ranks(&worker->scan->take, worker->morsel, passing);
    if (!type)
        return 0;

    int status = tam_make_batch(worker, passing, &shared, error);

    if (!status)
        status = tam_gather_stretches(
            &copier, type, &(struct tam_stretch){&shared, 0, passing.count}, 1, &piece->batch);
    tam_array_release(&shared);
    return status;
}

static void free_piece(void *result)
{
    tam_array_release(&((struct piece *)result)->batch);
}

static const struct tam_sink piece_sink = {
    .consume = make_piece, .result_size = sizeof(struct piece), .free_result = free_piece};

/* One run of a take. */
struct taking {
    tamis_error error; /* first, for tam_stream_last_error() */
    tamis_scan *scan;
    struct tam_arena arena;
    struct take_sink sink;
    struct tam_field batch_type;
    struct tam_run run;
    bool has_run;
    int status;

    struct piece *pieces; /* in row order */
    size_t n_pieces;
    size_t n_delivered, batch_rows;
};

static int refuse_rank(const struct taking *t, size_t rank, tamis_error *error)
{
    const int64_t key = t->scan->take.distinct[rank], row = key & UINT32_MAX;
    tamis_fragment_info info;

    TAM_TRY(tam_source_describe(t->scan->spec.source, key >> 32, &info, error));

    const bool is_past_end = info.rows == TAMIS_UNKNOWN ? !info.deleted_rows : row >= info.rows;

    return refuse_address((uint64_t)info.id << 32 | (uint64_t)row,
                          is_past_end                  ? "the fragment ends before it"
                          : info.rows != TAMIS_UNKNOWN ? "the row is deleted"
                                                       : "the row is deleted, or past the end",
                          error);
}

static int collect_pieces(struct taking *t, tamis_error *error)
{
    size_t found = 0;

    for (;;) {
        struct tam_morsel_result *result;

        TAM_TRY(tam_run_next(&t->run, &result, error));
        if (!result)
            return found < t->scan->take.n_distinct ? refuse_rank(t, found, error) : 0;
        if (!result->count)
            continue;

        struct piece *piece = (struct piece *)result;

        if (piece->ranks.start != found)
            return refuse_rank(t, found, error);
        found += piece->ranks.length;
        if (piece->ranks.length < result->count)
            return refuse_rank(t, found, error);

        struct piece *pieces = tam_arena_grow(&t->arena, t->pieces, t->n_pieces, sizeof *pieces);

        if (!pieces)
            return tam_out_of_memory(error);
        t->pieces = pieces;
        pieces[t->n_pieces++] = *piece;
        piece->batch.release = NULL;
    }
}

static int read_pieces(struct taking *t, tamis_error *error)
{
    int status = tam_run_begin(&t->run, t->scan, &t->sink.head, error);

    if (!status)
        status = collect_pieces(t, error);
    tam_run_finish(&t->run);
    t->has_run = true;
    return status;
}

static void free_pieces(struct taking *t)
{
    while (t->n_pieces)
        free_piece(&t->pieces[--t->n_pieces]);
}

static struct tam_stretch find_row(const struct taking *t, int64_t key)
{
    const size_t rank = rank_of(&t->scan->take, key);
    size_t low = 0;

    for (size_t high = t->n_pieces; high - low > 1;) {
        const size_t middle = low + (high - low) / 2;

        if (t->pieces[middle].ranks.start <= rank)
            low = middle;
        else
            high = middle;
    }
    return (struct tam_stretch){&t->pieces[low].batch, rank - t->pieces[low].ranks.start, 1};
}

static int gather_rows(struct taking *t, size_t rows, struct ArrowArray *out)
{
    const struct tam_selector copier = copier_of(t->scan, &t->error);
    const int64_t *keys = t->scan->take.keys + t->n_delivered;
    struct tam_stretch *stretches = calloc(rows, sizeof *stretches);
    size_t n = 0;

    if (!stretches)
        return tam_out_of_memory(&t->error);
    for (size_t i = 0; i < rows; i++) {
        struct tam_stretch *last = &stretches[n ? n - 1 : 0];

        if (n && keys[i] - 1 == keys[i - 1] &&
            last->start + last->length < (size_t)last->array->length)
            last->length++;
        else
            stretches[n++] = find_row(t, keys[i]);
    }

    const int status = tam_gather_stretches(&copier, &t->batch_type, stretches, n, out);

    free(stretches);
    if (status)
        tam_array_release(out);
    return status;
}

/* Leaves *out released at the end. A batch that its type cannot hold is halved, and later ones grow
 * back. */
static int next_batch(struct taking *t, struct ArrowArray *out)
{
    size_t rows = TAM_MIN(t->scan->take.n_keys - t->n_delivered, t->batch_rows);
    int status;

    if (!t->has_run)
        TAM_TRY(read_pieces(t, &t->error));
    if (!rows)
        return 0;
    TAM_TRY(tam_check_interrupt(&t->scan->control, &t->error));
    while ((status = gather_rows(t, rows, out)) == EOVERFLOW && rows > 1) {
        if (t->scan->fills_batches)
            return tam_refuse_full_batch(t->scan, &t->error);
        rows /= 2;
    }
    t->n_delivered += rows;
    t->batch_rows = TAM_MIN(2 * rows, t->scan->batch_size);
    return status;
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *out)
{
    struct taking *t = stream->private_data;

    *out = (struct ArrowArray){0};
    if (t->status)
        return t->status;
    t->status = next_batch(t, out);
    tam_run_report(&t->run, out->release ? out->length : 0);
    if (t->status || t->n_delivered == t->scan->take.n_keys)
        free_pieces(t);
    return t->status;
}

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *out)
{
    struct taking *t = stream->private_data;

    return tamis_scan_schema(t->scan, out, &t->error);
}

static void free_taking(struct taking *t)
{
    free_pieces(t);
    tam_arena_free(&t->arena);
    tamis_scan_free(t->scan);
    free(t);
}

static void release(struct ArrowArrayStream *stream)
{
    free_taking(stream->private_data);
    stream->release = NULL;
}

static int new_taking(tamis_scan *scan, struct taking **out, tamis_error *error)
{
    TAM_TRY(tam_run_prepare(scan, &piece_sink, error));
    if (!(*out = calloc(1, sizeof **out)))
        return tam_out_of_memory(error);
    tam_retain(&scan->ref);
    (*out)->scan = scan;
    (*out)->sink.head = piece_sink;
    (*out)->batch_rows = scan->batch_size;
    return 0;
}

int tam_take_stream(tamis_scan *scan, struct ArrowArrayStream *out, tamis_error *error)
{
    struct taking *t;

    TAM_TRY(new_taking(scan, &t, error));
    t->sink.batch_type = &t->batch_type;

    const int status = tam_batch_type(&t->arena, scan, &t->batch_type, error);

    if (status)
        free_taking(t);
    else
        *out = (struct ArrowArrayStream){get_schema, get_next, tam_stream_last_error, release, t};
    return status;
}

int tam_take_count(tamis_scan *scan, int64_t *count, tamis_error *error)
{
    struct taking *t;

    TAM_TRY(new_taking(scan, &t, error));

    const int status = read_pieces(t, error);

    *count = status ? 0 : (int64_t)scan->take.n_keys;
    tam_run_report(&t->run, *count);
    free_taking(t);
    return status;
}
