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

/* The view in a slot; an empty one for a null, whose own may be junk. */
static struct tam_view view_at(const struct tam_field *field, const struct ArrowArray *array,
                               size_t slot)
{
    const void *validity = tam_validity(field, array);
    struct tam_view view = {0};

    if (!validity || tam_bit(validity, slot))
        memcpy(&view, tam_value_at(field, array, slot), sizeof view);
    return view;
}

int tam_select_copied_views(const struct tam_selector *s, const struct tam_field *field,
                            const struct ArrowArray *array, struct tam_rows rows,
                            struct ArrowArray *out)
{
    const size_t n = rows.length;
    struct cursor end = {0}, at = {0};

    for (size_t i = tam_next_set(rows.mask, 0, n); i < n; i = tam_next_set(rows.mask, i + 1, n)) {
        const size_t size = view_at(field, array, rows.start + i).size;

        if (size > TAM_VIEW_INLINE) {
            make_room(&end, size);
            advance(&end, size);
        }
    }

    const size_t n_buffers = end.total ? end.buffer + 1 : 0;

    TAM_TRY(tam_array_new(field, rows.count, n_buffers, out, s->error));

    struct tam_view *views = tam_array_alloc(out, 1, s->pool, rows.count * sizeof *views);
    uint8_t *data = tam_array_alloc(out, 2, s->pool, end.total);
    int64_t *sizes = tam_array_alloc(out, 2 + n_buffers, s->pool, n_buffers * sizeof *sizes);

    if (!views || !data || !sizes)
        return tam_out_of_memory(s->error);
    for (size_t i = tam_next_set(rows.mask, 0, n); i < n; i = tam_next_set(rows.mask, i + 1, n)) {
        struct tam_view view = view_at(field, array, rows.start + i);

        if (view.size > TAM_VIEW_INLINE) {
            make_room(&at, view.size);
            memcpy(data + at.total, (const uint8_t *)array->buffers[2 + view.buffer] + view.offset,
                   view.size);
            view.buffer = (uint32_t)at.buffer;
            view.offset = (uint32_t)at.offset;
            advance(&at, view.size);
            out->buffers[2 + at.buffer] = data + at.total - at.offset;
            sizes[at.buffer] = (int64_t)at.offset;
        }
        *views++ = view;
    }
    return 0;
}
