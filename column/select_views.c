/* Row selection for string and binary views that may not share the data of their input. */
#include "column/select_private.h"

/* Where the next long string goes. The copies share one allocation, which is presented as several
 * buffers when a view's 31-bit offset cannot reach its end. */
struct cursor {
    size_t total, buffer, offset;
};

static void make_room(struct cursor *at, size_t size)
{
    if (at->offset + size > INT32_MAX) {
        at->buffer++;
        at->offset = 0;
    }
}

static void advance(struct cursor *at, size_t size)
{
    at->offset += size;
    at->total += size;
}

/* Copies the selected views, with empty ones for nulls, whose own may be junk. */
static void gather_views(const struct tam_selector *s, const struct tam_field *field,
                         const struct ArrowArray *array, struct tam_rows rows,
                         struct tam_view *views)
{
    const void *validity = tam_validity(field, array);
    const size_t n = rows.length;

    s->kernels->compact[TAM_W128](views, tam_value_at(field, array, rows.start), rows.mask, n);
    if (!validity)
        return;
    for (size_t i = tam_next_set(rows.mask, 0, n); i < n;
         i = tam_next_set(rows.mask, i + 1, n), views++)
        if (!tam_bit(validity, rows.start + i))
            *views = (struct tam_view){0};
}

/* Where the cursor ends. Without a branch on the size: short and long strings mix unpredictably. */
static struct cursor measure(const struct tam_view *views, size_t n)
{
    struct cursor end = {0};

    for (size_t i = 0; i < n; i++) {
        const size_t size = views[i].size & -(size_t)(views[i].size > TAM_VIEW_INLINE);

        make_room(&end, size);
        advance(&end, size);
    }
    return end;
}

static int copy_strings(const struct tam_selector *s, const struct tam_field *field,
                        const struct ArrowArray *array, struct tam_buffer *gathered, size_t n,
                        struct ArrowArray *out)
{
    struct tam_view *views = gathered->data;
    const struct cursor end = measure(views, n);
    const size_t n_buffers = end.total ? end.buffer + 1 : 0;
    struct cursor at = {0};

    TAM_TRY(tam_array_new(field, n, n_buffers, out, s->error));
    tam_array_keep(out, &gathered->ref);
    out->buffers[1] = views;

    uint8_t *data = tam_array_alloc(out, 2, s->pool, end.total);
    int64_t *sizes = tam_array_alloc(out, 2 + n_buffers, s->pool, n_buffers * sizeof *sizes);

    if (!data || !sizes)
        return tam_out_of_memory(s->error);
    for (struct tam_view *view = views; at.total < end.total; view++) {
        if (view->size <= TAM_VIEW_INLINE)
            continue;
        make_room(&at, view->size);
        memcpy(data + at.total, (const uint8_t *)array->buffers[2 + view->buffer] + view->offset,
               view->size);
        view->buffer = (uint32_t)at.buffer;
        view->offset = (uint32_t)at.offset;
        advance(&at, view->size);
        out->buffers[2 + at.buffer] = data + at.total - at.offset;
        sizes[at.buffer] = (int64_t)at.offset;
    }
    return 0;
}

int tam_select_copied_views(const struct tam_selector *s, const struct tam_field *field,
                            const struct ArrowArray *array, struct tam_rows rows,
                            struct ArrowArray *out)
{
    struct tam_buffer *views;

    TAM_TRY(tam_buffer_new(s->pool, rows.count * sizeof(struct tam_view), &views, s->error));
    gather_views(s, field, array, rows, views->data);

    const int status = copy_strings(s, field, array, views, rows.count, out);

    tam_release(&views->ref);
    return status;
}
