/* Checks of the string kernels. Rows and needles are all small changes to one stem, in few letters,
 * so that they tie and nearly match at every depth. */
#include "tests/kernels/check_strings.h"

#include "kernels/string_table.h"

enum { LONGEST = 150, MOST_ROWS = 3000, MOST_LISTED = 100 };

struct sample {
    struct trial *trial;
    uint8_t stem[LONGEST];
    size_t letters, shortest, spread, change_odds;
    uint64_t *want, *got;
    struct tam_strings columns[2];
    const void *buffers[2][2];
    int64_t buffer_sizes[2][2];
    uint8_t needles[MOST_LISTED][LONGEST + 1];
    size_t n_needles;
};

static uint8_t random_letter(struct sample *s)
{
    static const uint8_t letters[] = {0, 0xff, 'a', 0x80, 0x7f, 1, 'b', 'c'};

    return letters[random_below(s->trial, s->letters)];
}

static size_t random_size(struct sample *s)
{
    return s->shortest + random_below(s->trial, s->spread);
}

static void write_string(struct sample *s, uint8_t *out, size_t size)
{
    memcpy(out, s->stem, size);
    while (size && !random_below(s->trial, s->change_odds))
        out[random_below(s->trial, size)] = random_letter(s);
    if (size && !random_below(s->trial, 8))
        out[0] = random_letter(s);
}

static struct tam_strings make_contiguous(struct sample *s, enum tam_string_layout layout)
{
    struct trial *t = s->trial;
    const size_t width = layout == TAM_FIXED_SIZE   ? random_size(s)
                         : layout == TAM_OFFSETS_32 ? 4
                                                    : 8;
    /* Sometimes just under the greatest offset of 32 bits, or across 2^32 in those of 64. */
    const size_t far = width == 4 ? INT32_MAX - TRIAL_BUFFER_SIZE : UINT32_MAX - 200;
    const size_t first = random_below(t, 100) + random_below(t, 2) * far;
    uint8_t *rows = trial_buffer(t, (t->n + (layout != TAM_FIXED_SIZE)) * width, 1);

    if (layout == TAM_FIXED_SIZE) {
        for (size_t i = 0; i < t->n; i++)
            write_string(s, rows + i * width, width);
        return (struct tam_strings){layout, rows, width, .begin = rows, .end = rows + t->n * width};
    }

    size_t size = 0;

    tam_store_int(rows, 0, width, (int64_t)first);
    for (size_t i = 1; i <= t->n; i++) {
        size += random_size(s);
        tam_store_int(rows, i, width, (int64_t)(first + size));
    }

    uint8_t *bytes = trial_buffer(t, size, 1);
    const struct tam_strings strings = {layout, rows,        width, .data = bytes - first,
                                        bytes,  bytes + size};

    for (size_t i = 0, at = 0; i < t->n; i++) {
        const size_t row_size = tam_string_at(&strings, i, layout).size;

        write_string(s, bytes + at, row_size);
        at += row_size;
    }
    return strings;
}

/* Makes the long views of the selected rows end in pointers. */
static struct tam_strings with_pointers(const struct sample *s, uint8_t *views, uint8_t **buffers)
{
    for (size_t i = 0; i < s->trial->n; i++) {
        uint8_t *view = views + TAM_VIEW_BYTES * i;

        if (tam_bit(s->want, i) && tam_load_uint(view, 0, 4) > TAM_VIEW_ROOM) {
            const uint8_t *string = buffers[tam_load_uint(view, 2, 4)] + tam_load_uint(view, 3, 4);

            memcpy(view + 8, &string, sizeof string);
        }
    }
    return (struct tam_strings){TAM_VIEWS, views, .width = TAM_VIEW_BYTES};
}

/* Views of rows that are not selected are junk, as is the padding of short ones. Long strings lie
 * in two buffers, which are the two halves of one. */
static struct tam_strings make_views(struct sample *s, size_t column)
{
    struct trial *t = s->trial;
    uint8_t *views = trial_buffer(t, TAM_VIEW_BYTES * t->n, 1);
    int64_t *sizes = s->buffer_sizes[column];
    const size_t stretch = random_below(t, 2) ? 1 : 150; /* rows in one buffer */

    sizes[0] = sizes[1] = 0;
    for (size_t i = 0; i < t->n; i++) {
        uint8_t *view = views + TAM_VIEW_BYTES * i;
        const size_t size = random_size(s), buffer = i / stretch % 2;

        tam_store_int(view, 0, 8, (int64_t)random_word(t));
        tam_store_int(view, 1, 8, (int64_t)random_word(t));
        if (!tam_bit(s->want, i))
            continue;
        tam_store_int(view, 0, 4, (int64_t)size);
        if (size <= TAM_VIEW_ROOM) {
            write_string(s, view + 4, size);
        } else {
            tam_store_int(view, 2, 4, (int64_t)buffer);
            tam_store_int(view, 3, 4, sizes[buffer]);
            sizes[buffer] += (int64_t)(size + (random_below(t, 8) ? 0 : random_below(t, 20)));
        }
    }

    uint8_t *bytes = trial_buffer(t, (size_t)(sizes[0] + sizes[1]), 1);
    uint8_t *buffers[] = {bytes, bytes + sizes[0]};

    /* The gaps look like strings too. */
    for (size_t i = 0; i < (size_t)(sizes[0] + sizes[1]); i++)
        bytes[i] = s->stem[i % 16];
    for (size_t i = 0; i < t->n; i++) {
        uint8_t *view = views + TAM_VIEW_BYTES * i;

        if (tam_bit(s->want, i) && tam_load_uint(view, 0, 4) > TAM_VIEW_ROOM) {
            uint8_t *string = buffers[tam_load_uint(view, 2, 4)] + tam_load_uint(view, 3, 4);

            write_string(s, string, tam_load_uint(view, 0, 4));
            memcpy(view + 4, string, 4);
        }
    }
    /* Some views are out of order, or share their bytes. */
    for (size_t swaps = random_below(t, 3); swaps && t->n; swaps--) {
        const size_t from = random_below(t, t->n), to = random_below(t, t->n);

        if (tam_bit(s->want, from))
            memmove(views + TAM_VIEW_BYTES * to, views + TAM_VIEW_BYTES * from, TAM_VIEW_BYTES);
    }
    if (!random_below(t, 4))
        return with_pointers(s, views, buffers);
    s->buffers[column][0] = buffers[0];
    s->buffers[column][1] = buffers[1];
    return (struct tam_strings){TAM_VIEWS, views, TAM_VIEW_BYTES, .buffers = s->buffers[column],
                                .buffer_sizes = random_below(t, 8) ? sizes : NULL};
}

static void make_column(struct sample *s, size_t column)
{
    const enum tam_string_layout layout = (enum tam_string_layout)random_below(s->trial, 4);

    s->columns[column] = layout == TAM_VIEWS ? make_views(s, column) : make_contiguous(s, layout);
}

static void sample_start(struct sample *s, struct trial *t)
{
    static const size_t shortest[] = {0, 0, 0, 1, 2, 3, 7, 11, 30, 60};
    static const size_t spreads[] = {1, 1, 2, 3, 5, 9, 16, 90};

    /* Vectors take only whole words, so most trials get a few more. */
    t->n = t->n % MOST_ROWS + (random_below(t, 4) ? 192 : 0);
    s->trial = t;
    s->letters = 2 + random_below(t, 7);
    s->shortest = shortest[random_below(t, TAM_COUNT(shortest))];
    s->spread = spreads[random_below(t, TAM_COUNT(spreads))];
    s->change_odds = 2 + random_below(t, 3);
    s->n_needles = 0;
    for (size_t i = 0; i < LONGEST; i++)
        s->stem[i] = random_letter(s);
    s->want = random_mask(t);
    if (!random_below(t, 3))
        tam_mask_fill(s->want, t->n);
    s->got = copy_mask(t, s->want);
    make_column(s, 0);
}

enum part { ALL, START, END, MIDDLE };

/* Part of a selected row, or of a string like the rows; at times with a letter added. */
static struct tam_bytes random_needle(struct sample *s, enum part part)
{
    struct trial *t = s->trial;
    const size_t row = random_below(t, t->n);
    uint8_t *bytes = s->needles[s->n_needles++];
    size_t size = random_size(s);

    write_string(s, bytes, size);
    if (t->n && tam_bit(s->want, row) && random_below(t, 4)) {
        const struct tam_bytes x = tam_string_at(s->columns, row, s->columns->layout);

        memcpy(bytes, x.data, size = x.size);
    }
    if (!random_below(t, 8))
        bytes[size++] = random_letter(s);
    if (part == ALL)
        return (struct tam_bytes){bytes, size};

    const size_t kept = random_below(t, 1 + (random_below(t, 2) ? size : TAM_MIN(size, 14)));
    const size_t skipped = part == START ? 0
                           : part == END ? size - kept
                                         : random_below(t, size - kept + 1);

    return (struct tam_bytes){bytes + skipped, kept};
}

static void compare_masks(struct sample *s)
{
    trial_same(s->trial, "mask", s->want, s->got, 8 * tam_words(s->trial->n));
}

void check_strings_equal(struct trial *t)
{
    const size_t count = random_below(t, 2) ? 1 : 1 + random_below(t, TAM_MOST_NEEDLES);
    struct tam_bytes needles[TAM_MOST_NEEDLES];
    struct sample s;

    sample_start(&s, t);
    for (size_t i = 0; i < count; i++)
        needles[i] = random_needle(&s, ALL);
    t->reference->strings.equal(s.want, s.columns, t->n, needles, count);
    t->tested->strings.equal(s.got, s.columns, t->n, needles, count);
    compare_masks(&s);
}

typedef void part_test(uint64_t *, const struct tam_strings *, size_t, struct tam_bytes);

static void check_part(struct trial *t, enum part part, part_test *reference, part_test *tested)
{
    struct sample s;

    sample_start(&s, t);

    struct tam_bytes needle = random_needle(&s, part);

    needle.data = memcpy(trial_buffer(t, needle.size, 1), needle.data, needle.size);
    reference(s.want, s.columns, t->n, needle);
    tested(s.got, s.columns, t->n, needle);
    compare_masks(&s);
}

void check_strings_start(struct trial *t)
{
    check_part(t, START, t->reference->strings.start, t->tested->strings.start);
}

void check_strings_end(struct trial *t)
{
    check_part(t, END, t->reference->strings.end, t->tested->strings.end);
}

void check_strings_contain(struct trial *t)
{
    check_part(t, MIDDLE, t->reference->strings.contain, t->tested->strings.contain);
}

void check_strings_within(struct trial *t)
{
    struct tam_string_range range;
    struct sample s;

    sample_start(&s, t);
    range.lo = random_needle(&s, random_below(t, 2) ? ALL : START);
    range.hi = random_needle(&s, random_below(t, 4) ? ALL : START);
    if (!random_below(t, 4))
        range.hi = (struct tam_bytes){NULL, 0};
    t->reference->strings.within(s.want, s.columns, t->n, &range);
    t->tested->strings.within(s.got, s.columns, t->n, &range);
    compare_masks(&s);
}

void check_strings_in(struct trial *t)
{
    const size_t count = random_below(t, MOST_LISTED), size = tam_string_table_size(count);
    struct tam_bytes strings[MOST_LISTED];
    struct sample s;

    sample_start(&s, t);
    for (size_t i = 0; i < count; i++)
        strings[i] = random_needle(&s, ALL);

    const struct tam_string_table *table =
        tam_string_table_build(memset(trial_buffer(t, size, 8), 0, size), strings, count);

    t->reference->strings.in(s.want, s.columns, t->n, table);
    t->tested->strings.in(s.got, s.columns, t->n, table);
    compare_masks(&s);
}

void check_strings_pair(struct trial *t)
{
    const unsigned relations = (unsigned)random_below(t, 16);
    struct sample s;

    sample_start(&s, t);
    make_column(&s, 1);
    t->reference->strings.pair(s.want, &s.columns[0], &s.columns[1], t->n, relations);
    t->tested->strings.pair(s.got, &s.columns[0], &s.columns[1], t->n, relations);
    compare_masks(&s);
}

void check_strings_minmax(struct trial *t)
{
    struct tam_bytes want[2], got[2];
    struct sample s;

    sample_start(&s, t);
    want[0] = want[1] = got[0] = got[1] = random_needle(&s, ALL);
    t->reference->strings.minmax(&want[0], &want[1], s.columns, s.want, t->n);
    t->tested->strings.minmax(&got[0], &got[1], s.columns, s.want, t->n);
    for (size_t i = 0; i < 2; i++)
        if (trial_same(t, "size", &want[i].size, &got[i].size, sizeof(size_t)))
            trial_same(t, i ? "max" : "min", want[i].data, got[i].data, want[i].size);
}
