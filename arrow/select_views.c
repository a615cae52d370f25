/* Row selection (see select.h) for string and binary views. The result gets only the bytes that its
 * views point to, because Arrow's writers save every data buffer whole with every batch. */
#include "arrow/cover.h"
#include "arrow/select_private.h"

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

/* A data buffer of the input. */
struct source {
    struct tam_cover cover;
    struct tam_rows bytes; /* those in use */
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

/* The rows that are copied at once if there are nulls, so that their views are still in L1. */
enum { TILE_ROWS = 1024 };

/* Copies the selected views of a tile, and returns their number. Null rows get empty views: their
 * own may be junk, which arrow-rs would follow. */
static size_t copy_tile(const struct tamis_kernels *kernels, struct tam_view *to, const void *from,
                        const void *validity, struct tam_rows tile)
{
    uint64_t all[TILE_ROWS / 64], valid[(TILE_ROWS / 8 + TAM_SLACK) / 8], nulls[TILE_ROWS / 64];
    uint32_t null_rows[TILE_ROWS + TAM_SLACK / 4];

    if (!tile.mask) {
        tam_mask_fill(all, tile.length);
        tile.mask = all;
    }

    const size_t count = kernels->compact.values[TAM_W128](to, from, tile.mask, tile.length);

    kernels->compact.bits(valid, validity, tile.start, tile.mask, tile.length);
    tam_mask_fill(nulls, count);
    kernels->bitmap.logic[TAM_AND_NOT](nulls, valid, 0, count);
    for (size_t i = kernels->bitmap.indices(null_rows, nulls, count, 0); i--;)
        to[null_rows[i]] = (struct tam_view){0};
    return count;
}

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

    if (!validity && rows.mask)
        v->s->kernels->compact.values[TAM_W128](to, from, rows.mask, rows.length);
    else if (!validity)
        memcpy(to, from, v->n * sizeof *to);
    for (size_t i = 0; validity && i < rows.length; i += TILE_ROWS) {
        const struct tam_rows tile = {rows.start + i, TAM_MIN(rows.length - i, TILE_ROWS),
                                      .mask = rows.mask ? rows.mask + i / 64 : NULL};

        to += copy_tile(v->s->kernels, to, tam_value_at(v->field, v->array, tile.start), validity,
                        tile);
    }
    return 0;
}

/* Lists the rows whose strings are not inline. */
static int find_long_rows(struct selection *v)
{
    const size_t n_sources = tam_data_buffers(v->field, v->array), n = v->n;
    const struct tam_view *views = v->views;
    size_t n_long = 0;

    TAM_TRY(tam_buffer_new(v->s->pool, n_sources * sizeof *v->sources + n * sizeof *v->long_rows,
                           &v->scratch, v->s->error));
    v->sources = memset(v->scratch->data, 0, n_sources * sizeof *v->sources);
    v->n_sources = n_sources;

    size_t *long_rows = (size_t *)(v->sources + n_sources);

    /* Without a branch on the size: short and long strings mix unpredictably. */
    for (size_t i = 0; i < n; i++) {
        long_rows[n_long] = i;
        n_long += views[i].size > TAM_VIEW_INLINE;
    }
    v->long_rows = long_rows;
    v->n_long = n_long;
    return 0;
}

static size_t source_size(const struct selection *v, size_t index)
{
    return tam_load_uint(v->array->buffers[2 + v->n_sources], index, sizeof(int64_t));
}

static int refuse_view(const struct selection *v)
{
    return TAM_FAIL(v->s->error, EINVAL, "a view of '%s' points outside its data", v->field->name);
}

/* Adds each long string to the cover of its buffer. Neighbours mostly lie in one buffer, whose
 * cover then stays in registers. */
static int cover_strings(const struct selection *v)
{
    const struct tam_view *views = v->views;

    for (const size_t *row = v->long_rows, *end = row + v->n_long; row < end;) {
        const uint32_t index = views[*row].buffer;

        if (index >= v->n_sources)
            return refuse_view(v);

        struct tam_cover cover = v->sources[index].cover;
        uint32_t signs = 0;

        do {
            signs |= views[*row].offset | views[*row].size;
            tam_cover_add(&cover, views[*row].offset, views[*row].size);
        } while (++row < end && views[*row].buffer == index);
        if (signs > INT32_MAX || cover.end > source_size(v, index))
            return refuse_view(v);
        v->sources[index].cover = cover;
    }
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

/* Finds the bytes in use of each data buffer. */
static int mark_strings(const struct selection *v)
{
    const struct tam_view *views = v->views;
    struct source *sources = v->sources;
    bool has_marks = false;

    for (size_t i = 0; i < v->n_sources; i++) {
        TAM_TRY(tam_cover_begin_marks(&sources[i].cover, v->s->pool, v->s->error));
        has_marks |= sources[i].cover.marks != NULL;
    }
    for (const size_t *row = v->long_rows, *end = row + v->n_long; has_marks && row < end; row++)
        tam_cover_mark(&sources[views[*row].buffer].cover, views[*row].offset, views[*row].size);
    for (size_t i = 0; i < v->n_sources; i++)
        sources[i].bytes = tam_cover_rows(&sources[i].cover);
    return 0;
}

/* Points the views into the trimmed buffers. */
static int move_views(struct selection *v)
{
    TAM_TRY(make_writable(v));

    struct tam_view *views = v->copy->data;

    for (const size_t *row = v->long_rows, *end = row + v->n_long; row < end;) {
        const uint32_t index = views[*row].buffer;
        const struct source source = v->sources[index];

        do {
            views[*row].offset = (uint32_t)tam_cover_place(&source.cover, views[*row].offset);
            views[*row].buffer = source.new_index;
        } while (++row < end && views[*row].buffer == index);
    }
    return 0;
}

/* Keeps each data buffer that is in use, without its unused bytes. */
static int trim_buffers(struct selection *v, struct ArrowArray *out)
{
    bool views_move = false;
    uint32_t n_buffers = 0;
    int64_t *sizes;

    TAM_TRY(mark_strings(v));
    for (size_t i = 0; i < v->n_sources; i++) {
        struct source *source = &v->sources[i];

        if (!source->bytes.count)
            continue;
        source->new_index = n_buffers++;
        views_move |= source->bytes.mask || source->bytes.start || source->new_index != i;
    }
    if (views_move)
        TAM_TRY(move_views(v));
    TAM_TRY(new_node(v, n_buffers, out, &sizes));
    for (size_t i = 0; i < v->n_sources; i++) {
        const struct source *source = &v->sources[i];

        if (!source->bytes.count)
            continue;
        sizes[source->new_index] = (int64_t)source->bytes.count;
        TAM_TRY(tam_select_buffer(v->s, v->array->buffers[2 + i], 1, source->bytes, out,
                                  2 + source->new_index));
    }
    return 0;
}

/* The copies of strings share one allocation, which is presented as several buffers when a view's
 * 31-bit offset cannot reach its end. */
static size_t count_buffers(const struct selection *v, size_t total)
{
    size_t n_buffers = 1;

    for (size_t i = 0, filled = 0; total > INT32_MAX && i < v->n_long; i++) {
        const size_t size = v->views[v->long_rows[i]].size;

        if ((filled += size) > INT32_MAX) {
            n_buffers++;
            filled = size;
        }
    }
    return n_buffers;
}

/* Copies a long string, and may write junk after it, as the slack of a pooled buffer allows. Moves
 * of a fixed size are several times as fast as a call, but must not read past the data. */
static TAM_INLINE void copy_string(uint8_t *to, const uint8_t *from, size_t size, size_t readable)
{
    if (size <= TAM_SLACK && readable >= TAM_SLACK)
        memcpy(to, from, TAM_SLACK);
    else
        memcpy(to, from, size);
}

/* Copies the strings of the long rows from *next on, until the index-th data buffer of the result,
 * which starts at `to`, is full. Returns its size. */
static size_t fill_buffer(const struct selection *v, size_t *next, uint8_t *to, uint32_t index)
{
    enum { ROWS_AHEAD = 16 };
    const uint8_t *const *data = (const uint8_t *const *)v->array->buffers + 2;
    const void *sizes = data[v->n_sources];
    const size_t *rows = v->long_rows, n = v->n_long;
    struct tam_view *views = v->copy->data;
    size_t i = *next, filled = 0;

    for (; i < n && filled + views[rows[i]].size <= INT32_MAX; i++) {
        const struct tam_view view = views[rows[i]],
                              *ahead = &views[rows[TAM_MIN(i + ROWS_AHEAD, n - 1)]];

        __builtin_prefetch(data[ahead->buffer] + ahead->offset);
        views[rows[i]].buffer = index;
        views[rows[i]].offset = (uint32_t)filled;
        copy_string(to + filled, data[view.buffer] + view.offset, view.size,
                    tam_load_uint(sizes, view.buffer, sizeof(int64_t)) - view.offset);
        filled += view.size;
    }
    *next = i;
    return filled;
}

/* Copies the long strings, of `total` bytes together, in the order of their rows. */
static int copy_strings(struct selection *v, size_t total, struct ArrowArray *out)
{
    const size_t n_buffers = count_buffers(v, total);
    int64_t *sizes;

    TAM_TRY(make_writable(v));
    TAM_TRY(new_node(v, n_buffers, out, &sizes));

    uint8_t *to = tam_array_alloc(out, 2, v->s->pool, total);

    if (!to)
        return tam_out_of_memory(v->s->error);
    for (size_t i = 0, next = 0; i < n_buffers; to += sizes[i++]) {
        out->buffers[2 + i] = to;
        sizes[i] = (int64_t)fill_buffer(v, &next, to, (uint32_t)i);
    }
    return 0;
}

static int select_strings(struct selection *v, struct ArrowArray *out)
{
    size_t total = 0, spread = 0;

    TAM_TRY(find_long_rows(v));
    TAM_TRY(cover_strings(v));
    for (size_t i = 0; i < v->n_sources; i++) {
        const struct tam_cover *cover = &v->sources[i].cover;

        total += cover->total;
        spread += cover->end - cover->start;
    }
    /* Views may share their bytes many times over, which copying them one by one would multiply. So
     * they are copied only if that takes less room than the parts of the buffers that they span. */
    if (spread <= total)
        return trim_buffers(v, out);
    return copy_strings(v, total, out);
}

static int share_strings(const struct selection *v, struct ArrowArray *out)
{
    const size_t n_buffers = tam_data_buffers(v->field, v->array);

    TAM_TRY(tam_array_new(v->field, v->n, n_buffers, out, v->s->error));
    tam_array_keep(out, v->s->owner);
    if (v->copy)
        tam_array_keep(out, &v->copy->ref);
    out->buffers[1] = v->views;
    memcpy(out->buffers + 2, v->array->buffers + 2, (n_buffers + 1) * sizeof *out->buffers);
    return 0;
}

int tam_select_views(const struct tam_selector *s, const struct tam_field *field,
                     const struct ArrowArray *array, struct tam_rows rows, struct ArrowArray *out)
{
    struct selection v = {.s = s, .field = field, .array = array, .n = rows.count};
    int status;

    if (!(status = gather_views(&v, rows)))
        status = s->owner && s->shares_strings ? share_strings(&v, out) : select_strings(&v, out);
    for (size_t i = 0; i < v.n_sources; i++)
        tam_cover_free(&v.sources[i].cover);
    tam_drop_buffer(v.scratch);
    tam_drop_buffer(v.copy);
    return status;
}
