/* One array from the rows of several pages. Unlike arrow/concat.h, it copies each byte once, and
 * lets each part have a dictionary of its own. */
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "arrow/view.h"
#include "formats/lance/v20/decode.h"

struct join {
    const struct tam_v20_decoder *decoder;
    const struct tam_field *field;
    const struct ArrowArray *const *parts;
    size_t n_parts;
    struct tam_arena *scratch;
    struct ArrowArray *out;
};

static int join_bits(const struct join *j, size_t index)
{
    const size_t words = tam_words((size_t)j->out->length) + 1;
    uint64_t *bits;
    size_t at = 0;

    TAM_TRY(tam_v20_alloc(j->decoder, j->out, index, words, sizeof *bits, &bits));
    memset(bits, 0, words * sizeof *bits);
    for (size_t i = 0; i < j->n_parts; i++) {
        const void *from = j->parts[i]->buffers[index];

        for (size_t row = 0, n; (n = TAM_MIN((size_t)j->parts[i]->length - row, 64)); row += n) {
            const uint64_t word = from ? tam_load_bits(from, row, n) : tam_low_bits(n);

            bits[at / 64] |= word << at % 64;
            bits[at / 64 + 1] |= word >> 1 >> (63 - at % 64);
            at += n;
        }
    }
    return 0;
}

static int join_fixed(const struct join *j)
{
    const size_t width = j->field->width;
    uint8_t *to;

    TAM_TRY(tam_v20_alloc(j->decoder, j->out, 1, (size_t)j->out->length, width, &to));
    for (size_t i = 0; i < j->n_parts; i++) {
        memcpy(to, j->parts[i]->buffers[1], (size_t)j->parts[i]->length * width);
        to += (size_t)j->parts[i]->length * width;
    }
    return 0;
}

static TAM_INLINE void shift_offsets(uint8_t *restrict to, const void *from, size_t width, size_t n,
                                     size_t shift)
{
    for (size_t i = 0; i <= n; i++)
        tam_store_int(to, i, width, (int64_t)(tam_load_uint(from, i, width) + shift));
}

static int join_strings(const struct join *j)
{
    const size_t width = j->field->width;
    uint8_t *offsets, *bytes;
    size_t total = 0;

    for (size_t i = 0; i < j->n_parts; i++)
        total += tam_offset_at(j->field, j->parts[i], (size_t)j->parts[i]->length);
    TAM_TRY(tam_v20_check_total(j->decoder, j->field, total));
    TAM_TRY(tam_v20_alloc(j->decoder, j->out, 1, (size_t)j->out->length + 1, width, &offsets));
    TAM_TRY(tam_v20_alloc(j->decoder, j->out, 2, total, 1, &bytes));
    for (size_t i = 0, at = 0; i < j->n_parts; i++) {
        const struct ArrowArray *part = j->parts[i];
        const size_t n = (size_t)part->length, size = tam_offset_at(j->field, part, n);

        if (width == 4)
            shift_offsets(offsets, part->buffers[1], 4, n, at);
        else
            shift_offsets(offsets, part->buffers[1], 8, n, at);
        memcpy(bytes + at, part->buffers[2], size);
        offsets += n * width;
        at += size;
    }
    return 0;
}

/* Joins a child of each part, or the dictionary of each if `child` is NULL. */
static int join_below(const struct join *j, const struct tam_field *child, struct ArrowArray *out)
{
    const struct ArrowArray **below = tam_arena_alloc(j->scratch, j->n_parts, sizeof(void *));

    if (!below)
        return tam_out_of_memory(j->decoder->error);
    for (size_t i = 0; i < j->n_parts; i++) {
        below[i] = child ? j->parts[i]->children[child->position] : j->parts[i]->dictionary;
        if (!below[i]->release)
            return 0;
    }
    return tam_v20_join(j->decoder, child ? child : j->field->dictionary, below, j->n_parts, out);
}

/* The dictionaries of the parts end to end, on their way to one without repeats. */
struct merger {
    const struct tam_field *field;
    struct ArrowArray values;
    size_t count, n_slots, n_kept;
    size_t *slots; /* 1 + the row of a value that is kept, or 0 */
    size_t *codes; /* the new one of each row */
    uint64_t *used, *kept;
};

static struct tam_bytes value_of(const struct merger *m, size_t row)
{
    static const uint8_t truths[] = {0, 1};

    if (m->field->layout == TAM_LAYOUT_BITS)
        return (struct tam_bytes){&truths[tam_bit(m->values.buffers[1], row)], 1};
    return tam_bytes_at(m->field, &m->values, row);
}

/* Numbers the distinct values among those that are used, in their order. */
static void number_values(struct merger *m)
{
    struct tam_cell cell;

    memset(m->slots, 0, m->n_slots * sizeof *m->slots);
    memset(m->kept, 0, tam_words(m->count) * sizeof *m->kept);
    m->n_kept = 0;
    for (size_t row = 0; row < m->count; row++) {
        if (!tam_bit(m->used, row) || !tam_cell_find(m->field, &m->values, row, &cell))
            continue;

        const struct tam_bytes value = value_of(m, row);
        size_t at = XXH3_64bits(value.data, value.size) % m->n_slots;

        while (m->slots[at] && tam_bytes_compare(value_of(m, m->slots[at] - 1), value))
            at = (at + 1) % m->n_slots;
        if (!m->slots[at]) {
            m->slots[at] = row + 1;
            m->codes[row] = m->n_kept++;
            tam_set_bit(m->kept, row);
        }
        m->codes[row] = m->codes[m->slots[at] - 1];
    }
}

/* Writes the new code of each row to `keys`, and marks just the values that rows have as used. */
static void map_codes(const struct join *j, struct merger *m, void *keys)
{
    const size_t width = j->field->width;

    memset(m->used, 0, tam_words(m->count) * sizeof *m->used);
    for (size_t i = 0, base = 0, at = 0; i < j->n_parts; i++) {
        const struct ArrowArray *part = j->parts[i];
        const void *validity = tam_validity(j->field, part);

        for (size_t row = 0; row < (size_t)part->length; row++, at++) {
            size_t code = 0;

            if (!validity || tam_bit(validity, row)) {
                const size_t value = base + tam_load_uint(part->buffers[1], row, width);

                tam_set_bit(m->used, value);
                code = m->codes[value];
            }
            tam_store_int(keys, at, width, (int64_t)code);
        }
        base += (size_t)part->dictionary->length;
    }
}

static bool codes_fit(const struct join *j, const struct merger *m)
{
    return !m->n_kept || m->n_kept - 1 <= tam_v20_last_code(j->field);
}

/* Values that no row has are kept, unless the codes are too narrow for that. */
static int merge(const struct join *j, struct merger *m)
{
    const struct tam_v20_decoder *d = j->decoder;
    void *keys;

    TAM_TRY(join_below(j, NULL, &m->values));
    TAM_TRY(tam_v20_alloc(d, j->out, 1, (size_t)j->out->length, j->field->width, &keys));
    m->count = (size_t)m->values.length;
    m->n_slots = 2 * m->count + 1;
    if (m->count > d->context->max_buffer_size / sizeof *m->codes)
        return TAM_FAIL(d->error, EOVERFLOW, "%zu values are above max_buffer_size", m->count);
    if (!(m->slots = tam_arena_alloc(j->scratch, m->n_slots, sizeof *m->slots)) ||
        !(m->codes = tam_arena_alloc(j->scratch, m->count + 1, sizeof *m->codes)) ||
        !(m->used = tam_arena_alloc(j->scratch, tam_words(m->count) + 1, sizeof *m->used)) ||
        !(m->kept = tam_arena_alloc(j->scratch, tam_words(m->count) + 1, sizeof *m->kept)))
        return tam_out_of_memory(d->error);

    tam_mask_fill(m->used, m->count);
    number_values(m);
    map_codes(j, m, keys);
    if (!codes_fit(j, m)) {
        number_values(m);
        map_codes(j, m, keys);
    }
    if (!codes_fit(j, m))
        return TAM_FAIL(d->error, EOVERFLOW, "%zu values are too many for one array of %s",
                        m->n_kept, tam_type_name(j->field).text);
    return tam_v20_select(d, m->field, &m->values,
                          (struct tam_rows){0, m->count, m->kept, m->n_kept}, j->out->dictionary);
}

static int join_codes(const struct join *j)
{
    struct merger merger = {.field = j->field->dictionary};
    const int status = merge(j, &merger);

    tam_array_release(&merger.values);
    return status;
}

static int join_values(const struct join *j)
{
    if (j->field->dictionary)
        return join_codes(j);
    switch (j->field->layout) {
    case TAM_LAYOUT_BITS:
        return join_bits(j, 1);
    case TAM_LAYOUT_FIXED:
        return join_fixed(j);
    case TAM_LAYOUT_BYTES:
        return join_strings(j);
    default:
        for (size_t i = 0; i < j->field->n_children; i++)
            TAM_TRY(join_below(j, &j->field->children[i], j->out->children[i]));
        return 0;
    }
}

int tam_v20_join(const struct tam_v20_decoder *d, const struct tam_field *field,
                 const struct ArrowArray *const *parts, size_t n_parts, struct ArrowArray *out)
{
    struct tam_arena scratch = {0};
    const struct join join = {d, field, parts, n_parts, &scratch, out};
    int64_t length = 0, null_count = 0;

    for (size_t i = 0; i < n_parts; i++) {
        length += parts[i]->length;
        null_count += parts[i]->null_count;
    }
    TAM_TRY(tam_array_new(field, (size_t)length, 0, out, d->error));
    out->null_count = null_count;
    if (null_count && tam_field_has_validity(field))
        TAM_TRY(join_bits(&join, 0));

    const int status = join_values(&join);

    tam_arena_free(&scratch);
    return status;
}
