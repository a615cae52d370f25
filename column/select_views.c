/* Row selection for string and binary views. The result gets only the bytes that its views point
 * to: Arrow's writers save each data buffer whole, with every batch. */
#include "column/cover.h"
#include "column/select_private.h"

/* Strings out of order may share bytes, which copying them one by one would multiply. Marking the
 * bytes in use avoids that, and is worth its mask if they span at most this many times their size.
 */
enum { MOST_SPREAD = 8 };

struct selection {
    const struct tam_selector *s;
    const struct tam_field *field;
    const struct ArrowArray *array;
    size_t n;

    const struct tam_view *views; /* the selected ones: in the input, or else in `copy` */
    struct tam_buffer *copy;

    struct tam_buffer *scratch; /* holds the two lists below */
    struct source *sources;     /* one for each data buffer of the input */
    size_t *long_rows;          /* the rows whose strings are not inline */
    size_t n_sources, n_long;
};

struct source {
    struct tam_cover cover;
    uint32_t new_index;
};

static int new_copy(struct selection *v)
{
    TAM_TRY(tam_buffer_new(v->s->pool, v->n * sizeof *v->views, &v->copy, v->s->error));
    v->views = v->copy->data;
    return 0;
}

static int make_writable(struct selection *v)
{
    const struct tam_view *views = v->views;

    if (v->copy)
        return 0;
    TAM_TRY(new_copy(v));
    memcpy(v->copy->data, views, v->n * sizeof *views);
    return 0;
}

/* Null rows get empty views: their own may be junk, which arrow-rs would follow. */
static int gather_views(struct selection *v, struct tam_rows rows)
{
    const void *validity = tam_validity(v->field, v->array);
    const void *from = tam_value_at(v->field, v->array, rows.start);

    if (!rows.mask && !validity && v->s->owner && tam_is_aligned(from, sizeof *v->views)) {
        v->views = from;
        return 0;
    }
    TAM_TRY(new_copy(v));

    struct tam_view *to = v->copy->data;

    if (rows.mask)
        v->s->kernels->compact[TAM_W128](to, from, rows.mask, rows.length);
    else
        memcpy(to, from, v->n * sizeof *to);
    for (size_t i = 0; validity && i < rows.length; i += 64) {
        const size_t n = TAM_MIN(rows.length - i, 64);
        const uint64_t selected = rows.mask ? rows.mask[i / 64] : tam_low_bits(n);

        for (uint64_t nulls = selected & ~tam_load_bits(validity, rows.start + i, n); nulls;
             nulls &= nulls - 1)
            to[tam_popcount(selected & tam_low_bits(tam_lowest_bit(nulls)))] = (struct tam_view){0};
        to += tam_popcount(selected);
    }
    return 0;
}

/* Lists the long strings, and adds each to the cover of its buffer. */
static int find_strings(struct selection *v)
{
    const size_t n_sources = tam_data_buffers(v->field, v->array), n = v->n;
    const void *sizes = v->array->buffers[2 + n_sources];
    const struct tam_view *views = v->views;
    size_t n_long = 0;

    TAM_TRY(tam_buffer_new(v->s->pool, n_sources * sizeof *v->sources + n * sizeof *v->long_rows,
                           &v->scratch, v->s->error));

    struct source *sources = memset(v->scratch->data, 0, n_sources * sizeof *sources);
    size_t *long_rows = (size_t *)(sources + n_sources);

    /* Without a branch on the size: short and long strings mix unpredictably. */
    for (size_t i = 0; i < n; i++) {
        long_rows[n_long] = i;
        n_long += views[i].size > TAM_VIEW_INLINE;
    }
    for (size_t i = 0; i < n_long; i++) {
        const struct tam_view view = views[long_rows[i]];

        if (view.buffer >= n_sources || (view.offset | view.size) > INT32_MAX ||
            (int64_t)view.offset + view.size > tam_load_int(sizes, view.buffer, sizeof(int64_t)))
            return TAM_FAIL(v->s->error, EINVAL, "a view of '%s' points outside its data",
                            v->field->name);
        tam_cover_add(&sources[view.buffer].cover, view.offset, view.size);
    }
    v->sources = sources;
    v->n_sources = n_sources;
    v->long_rows = long_rows;
    v->n_long = n_long;
    return 0;
}

/* Makes the node with its views, and sets *sizes to the sizes of its data buffers, to fill in. */
static int new_node(const struct selection *v, size_t n_buffers, struct ArrowArray *out,
                    int64_t **sizes)
{
    TAM_TRY(tam_array_new(v->field, v->n, n_buffers, out, v->s->error));
    tam_array_keep(out, v->copy ? &v->copy->ref : v->s->owner);
    out->buffers[1] = v->views;
    *sizes = tam_array_alloc(out, 2 + n_buffers, v->s->pool, n_buffers * sizeof **sizes);
    return *sizes ? 0 : tam_out_of_memory(v->s->error);
}

/* Keeps each data buffer that is in use, without its unused bytes. */
static int trim_buffers(struct selection *v, struct ArrowArray *out)
{
    bool has_marks = false, views_change = false;
    uint32_t n_buffers = 0;
    int64_t *sizes;

    for (size_t i = 0; i < v->n_sources; i++) {
        struct source *source = &v->sources[i];

        if (!source->cover.total)
            continue;
        TAM_TRY(tam_cover_begin_marks(&source->cover, v->s->pool, v->s->error));
        source->new_index = n_buffers++;
        has_marks |= source->cover.marks != NULL;
        views_change |= source->cover.marks || source->cover.start || source->new_index != i;
    }
    for (size_t i = 0; has_marks && i < v->n_long; i++) {
        const struct tam_view *view = &v->views[v->long_rows[i]];

        tam_cover_mark(&v->sources[view->buffer].cover, view->offset, view->size);
    }
    if (views_change)
        TAM_TRY(make_writable(v));
    TAM_TRY(new_node(v, n_buffers, out, &sizes));
    for (size_t i = 0; i < v->n_sources; i++) {
        const struct tam_rows bytes = tam_cover_rows(&v->sources[i].cover);
        const size_t index = v->sources[i].new_index;

        if (!bytes.count)
            continue;
        sizes[index] = (int64_t)bytes.count;
        TAM_TRY(tam_select_buffer(v->s, v->array->buffers[2 + i], 1, bytes, out, 2 + index));
    }
    for (size_t i = 0; views_change && i < v->n_long; i++) {
        struct tam_view *view = (struct tam_view *)v->copy->data + v->long_rows[i];
        const struct source *source = &v->sources[view->buffer];

        view->offset = (uint32_t)tam_cover_place(&source->cover, view->offset);
        view->buffer = source->new_index;
    }
    return 0;
}

/* Where the next copy of a string goes. The copies share one allocation, which is presented as
 * several buffers when a view's 31-bit offset cannot reach its end. */
struct cursor {
    size_t buffer, offset;
};

static void make_room(struct cursor *at, size_t size)
{
    if (at->offset + size > INT32_MAX)
        *at = (struct cursor){at->buffer + 1, 0};
}

static size_t count_buffers(const struct selection *v, size_t total)
{
    struct cursor at = {0};

    for (size_t i = 0; total > INT32_MAX && i < v->n_long; i++) {
        make_room(&at, v->views[v->long_rows[i]].size);
        at.offset += v->views[v->long_rows[i]].size;
    }
    return at.buffer + 1;
}

/* Copies the long strings, of `total` bytes together, in the order of their rows. */
static int copy_strings(struct selection *v, size_t total, struct ArrowArray *out)
{
    struct cursor at = {0};
    int64_t *sizes;

    TAM_TRY(make_writable(v));
    TAM_TRY(new_node(v, count_buffers(v, total), out, &sizes));

    struct tam_view *views = v->copy->data;
    const void *const *from = v->array->buffers + 2;
    uint8_t *to = tam_array_alloc(out, 2, v->s->pool, total);

    if (!to)
        return tam_out_of_memory(v->s->error);
    for (size_t i = 0; i < v->n_long; i++) {
        struct tam_view *view = &views[v->long_rows[i]];
        const size_t size = view->size;

        make_room(&at, size);
        if (!at.offset)
            out->buffers[2 + at.buffer] = to;
        memcpy(to, (const uint8_t *)from[view->buffer] + view->offset, size);
        view->buffer = (uint32_t)at.buffer;
        view->offset = (uint32_t)at.offset;
        to += size;
        at.offset += size;
        sizes[at.buffer] = (int64_t)at.offset;
    }
    return 0;
}

static int select_strings(struct selection *v, struct ArrowArray *out)
{
    bool is_contiguous = true, is_unordered = false;
    size_t total = 0, spread = 0;

    for (size_t i = 0; i < v->n_sources; i++) {
        const struct tam_cover *cover = &v->sources[i].cover;

        is_contiguous &= tam_cover_is_contiguous(cover);
        is_unordered |= cover->is_unordered;
        total += cover->total;
        spread += cover->end - cover->start;
    }
    if (is_contiguous || (is_unordered && spread / MOST_SPREAD <= total))
        return trim_buffers(v, out);
    return copy_strings(v, total, out);
}

int tam_select_views(const struct tam_selector *s, const struct tam_field *field,
                     const struct ArrowArray *array, struct tam_rows rows, struct ArrowArray *out)
{
    struct selection v = {.s = s, .field = field, .array = array, .n = rows.count};
    int status;

    if (!(status = gather_views(&v, rows)) && !(status = find_strings(&v)))
        status = select_strings(&v, out);
    for (size_t i = 0; i < v.n_sources; i++)
        tam_cover_free(&v.sources[i].cover);
    tam_drop_buffer(v.scratch);
    tam_drop_buffer(v.copy);
    return status;
}
