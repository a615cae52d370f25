#include "scan/fill.h"

#include "scan/gather.h"

/* A piece of one row may keep a whole page alive. So pieces are joined whenever there are FAN_IN of
 * one level, which gives a piece of the next. LEVELS of them reach the largest batch. */
enum { FAN_IN = 16, LEVELS = 8 };

struct pieces {
    struct ArrowArray batches[FAN_IN * LEVELS]; /* in row order */
    size_t count;
};

int tam_refuse_full_batch(const tamis_scan *scan, tamis_error *error)
{
    tam_error_prefix(error, "cannot fill a batch of %zu rows", scan->batch_size);
    return EOVERFLOW;
}

/* Replaces the last `n` pieces by one. */
static int join_last(const tamis_scan *scan, const struct tam_field *type, struct pieces *pieces,
                     size_t n, tamis_error *error)
{
    const struct tam_selector copier = {&scan->kernels, scan->pool, .error = error};
    struct ArrowArray *first = pieces->batches + pieces->count - n, joined = {0};
    struct tam_stretch stretches[FAN_IN * LEVELS] = {0};

    for (size_t i = 0; i < n; i++)
        stretches[i] = (struct tam_stretch){&first[i], 0, (size_t)first[i].length};

    const int status = tam_join_stretches(&copier, type, stretches, n, &joined);

    for (size_t i = 0; i < n; i++)
        tam_array_release(&first[i]);
    *first = joined;
    pieces->count -= n - 1;
    return status == EOVERFLOW ? tam_refuse_full_batch(scan, error) : status;
}

static int collect(const tamis_scan *scan, const struct tam_field *type, tam_next_batch *next,
                   void *context, struct pieces *pieces, tamis_error *error)
{
    for (size_t missing = scan->batch_size, n_pulled = 1; missing; n_pulled++) {
        struct ArrowArray piece = {0};

        TAM_TRY(next(context, missing, &piece));
        if (!piece.release)
            break;
        pieces->batches[pieces->count++] = piece;
        missing -= (size_t)piece.length;
        for (size_t n = n_pulled; missing && n % FAN_IN == 0; n /= FAN_IN)
            TAM_TRY(join_last(scan, type, pieces, FAN_IN, error));
    }
    return pieces->count > 1 ? join_last(scan, type, pieces, pieces->count, error) : 0;
}

int tam_fill_batch(const tamis_scan *scan, const struct tam_field *type, tam_next_batch *next,
                   void *context, struct ArrowArray *out, tamis_error *error)
{
    struct pieces pieces;

    pieces.count = 0;

    const int status = collect(scan, type, next, context, &pieces, error);

    if (!status && pieces.count)
        *out = pieces.batches[--pieces.count];
    while (pieces.count)
        tam_array_release(&pieces.batches[--pieces.count]);
    return status;
}
