#include "formats/ipc/views.h"

#include "arrow/view.h"
#include "base/stack.h"

/* The validity and the views come before the data, in IPC as in an ArrowArray. */
enum { FIRST_DATA = 2 };

/* The most that is loaded whole only because rows share long strings. It leaves a thread room for
 * its morsels. */
#define MOST_SHARED_BYTES (160.0 * (1 << 20))

struct attaching {
    struct tam_ipc_batch *batch;
    size_t node;
    struct tam_held *bare; /* the views as they are stored */
    tamis_error *error;

    /* For reading only the strings in use: the stretches of the file that hold them, and the views
     * as they will be once those stretches lie end to end. */
    struct tam_stack stretches; /* of struct tam_transfer */
    size_t size;
    struct tam_buffer *moved;
};

static size_t count_data(const struct attaching *a)
{
    return a->batch->nodes[a->node].n_buffers - FIRST_DATA;
}

static size_t first_data(const struct attaching *a)
{
    return a->batch->nodes[a->node].first_buffer + FIRST_DATA;
}

/* An array with the stored views and validity, and room for data buffers and their *sizes. */
static int begin_array(const struct attaching *a, size_t n_data, struct ArrowArray *out,
                       int64_t **sizes)
{
    const struct ArrowArray *bare = &a->bare->array;

    TAM_TRY(tam_array_new(a->batch->layout[a->node].field, (size_t)bare->length, n_data, out,
                          a->error));
    tam_array_keep(out, &a->bare->ref);
    out->null_count = bare->null_count;
    out->buffers[0] = bare->buffers[0];
    out->buffers[1] = bare->buffers[1];
    *sizes =
        tam_array_alloc(out, FIRST_DATA + n_data, a->batch->context->pool, n_data * sizeof **sizes);
    return *sizes ? 0 : tam_out_of_memory(a->error);
}

static int attach_whole_buffers(const struct attaching *a, struct ArrowArray *out)
{
    const size_t n_data = a->bare->array.length ? count_data(a) : 0;
    int64_t *sizes;

    if (n_data)
        TAM_TRY(tam_ipc_batch_load(a->batch, a->node, FIRST_DATA, a->error));
    TAM_TRY(begin_array(a, n_data, out, &sizes));
    for (size_t i = 0; i < n_data; i++) {
        const struct tam_slice data = a->batch->buffers[first_data(a) + i].loaded;

        sizes[i] = (int64_t)data.bytes.size;
        out->buffers[FIRST_DATA + i] = data.owner ? (const void *)data.bytes.data : sizes;
        if (data.owner)
            tam_array_keep(out, data.owner);
    }
    return 0;
}

/* Strings that follow each other closely share a stretch. */
static int plan_stretches(struct attaching *a)
{
    const struct tam_ipc_batch *batch = a->batch;
    const struct ArrowArray *bare = &a->bare->array;
    const struct tam_ipc_buffer *data = batch->buffers + first_data(a);
    const size_t n = (size_t)bare->length, gap = batch->file->gap;
    struct tam_extent *last = NULL;

    TAM_TRY(tam_buffer_new(batch->context->pool, n * sizeof(struct tam_view), &a->moved, a->error));

    struct tam_view *views = memcpy(a->moved->data, bare->buffers[1], n * sizeof *views);

    for (size_t row = 0; row < n; row++) {
        struct tam_view *view = &views[row];

        if (bare->buffers[0] && !tam_bit(bare->buffers[0], row))
            *view = (struct tam_view){0};
        if (view->size <= TAM_VIEW_INLINE)
            continue;

        const uint64_t start = batch->body_start + data[view->buffer].start + view->offset;

        if (!last || start - last->start > last->size + gap) {
            struct tam_transfer *stretch = tam_stack_push(&a->stretches, sizeof *stretch);

            if (!stretch)
                return tam_out_of_memory(a->error);
            *(last = &stretch->from) = (struct tam_extent){start, 0};
        }

        const size_t base = a->size - last->size;

        last->size = TAM_MAX(last->size, start - last->start + view->size);
        a->size = base + last->size;
        view->buffer = 0;
        view->offset = (uint32_t)(base + (start - last->start));
    }
    return 0;
}

/* Whether loading all the data once costs less than reading stretches for each request. That is so
 * if the stretches are too many, as when short strings were sorted, and if the same bytes keep
 * being read, as when many rows share long strings. */
static bool prefers_whole_buffers(const struct attaching *a, size_t rows)
{
    const struct tam_ipc_batch *batch = a->batch;
    const struct tam_ipc_array *node = &batch->nodes[a->node];
    const size_t few = 16, excess = TAM_MAX(a->stretches.count, few) - few;
    double all = 0;

    for (size_t i = 0; i < count_data(a); i++)
        all += (double)batch->sizes[first_data(a) + i];
    if (all <= MOST_SHARED_BYTES && (double)(node->string_bytes_read + a->size) > 2 * all)
        return true;
    return (double)(excess * batch->file->gap) >
           2 * all * (double)rows / (double)node->stated.length;
}

static int attach_stretches(struct attaching *a, struct tam_budget *budget, struct ArrowArray *out)
{
    struct tam_transfer *stretches = a->stretches.items;
    int64_t *size;

    if (a->size > INT32_MAX)
        return TAM_FAIL(a->error, EOVERFLOW, "the strings of one batch exceed 2 GiB");
    TAM_TRY(tam_budget_spend(budget, a->size, a->error));
    a->batch->nodes[a->node].string_bytes_read += a->size;
    TAM_TRY(begin_array(a, 1, out, &size));
    tam_array_keep(out, &a->moved->ref);
    out->buffers[1] = a->moved->data;
    *size = (int64_t)a->size;

    uint8_t *to = tam_array_alloc(out, FIRST_DATA, a->batch->context->pool, a->size);

    if (!to)
        return tam_out_of_memory(a->error);
    for (size_t i = 0; i < a->stretches.count; to += stretches[i++].from.size)
        stretches[i].to = to;
    return tam_file_copy(a->batch->file, stretches, a->stretches.count, a->error);
}

static int attach(struct attaching *a, size_t rows, struct tam_budget *budget,
                  struct ArrowArray *out)
{
    if (!budget || !count_data(a) || !a->bare->array.length ||
        a->batch->nodes[a->node].n_loaded == count_data(a))
        return attach_whole_buffers(a, out);
    TAM_TRY(plan_stretches(a));
    return prefers_whole_buffers(a, rows) ? attach_whole_buffers(a, out)
                                          : attach_stretches(a, budget, out);
}

int tam_ipc_attach_strings(struct tam_ipc_batch *batch, size_t node, size_t rows,
                           struct tam_budget *budget, struct ArrowArray *array, tamis_error *error)
{
    struct attaching a = {.batch = batch, .node = node, .error = error};

    TAM_TRY(tam_array_hold(array, &a.bare, error));

    const int status = attach(&a, rows, budget, array);

    if (a.moved)
        tam_release(&a.moved->ref);
    free(a.stretches.items);
    tam_release(&a.bare->ref);
    return status;
}
