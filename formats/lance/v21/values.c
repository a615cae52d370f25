#include "formats/lance/v21/values.h"

#include "base/mask.h"

/* About how much FSST shrinks text. */
#define FSST_FACTOR 3

void tam_v21_values_init(struct tam_v21_values *values, struct tam_v21_job *job,
                         const struct tam_field *type, size_t expected)
{
    const struct tam_field *item = type;

    *values = (struct tam_v21_values){.job = job, .type = type, .items = 1, .expected = expected};
    for (; item->layout == TAM_LAYOUT_FIXED_LIST; item = item->children) {
        values->items *= item->width;
        values->validity[values->n_lists++].words.expected = expected * values->items / 8 + 8;
    }
    values->item = item;
    values->width = item->layout == TAM_LAYOUT_FIXED ? values->items * item->width : 0;
    values->data.expected = expected * values->width;
    values->offsets.expected = (expected * values->items + 1) * item->width;
    values->bits.words.expected = expected * values->items / 8 + 8;
}

void tam_v21_values_free(struct tam_v21_values *values)
{
    tam_v21_buffer_free(&values->data);
    tam_v21_buffer_free(&values->offsets);
    tam_v21_buffer_free(&values->bits.words);
    for (size_t i = 0; i < values->n_lists; i++)
        tam_v21_buffer_free(&values->validity[i].words);
}

/* Strings */

/* Room for the ends of n more strings. The first offset is in place afterwards. */
static int reserve_offsets(struct tam_v21_values *values, size_t n)
{
    struct tam_v21_buffer *offsets = &values->offsets;
    const size_t width = values->item->width;
    const bool is_first = !offsets->size;

    TAM_TRY(tam_v21_reserve(values->job, offsets, (n + is_first) * width));
    if (is_first) {
        tam_store_int(offsets->data, 0, width, 0);
        offsets->size = width;
    }
    return 0;
}

/* Room for n more strings, of `likely` bytes and at most `most`. The strings to come are taken to
 * be like those so far. */
static int reserve_bytes(struct tam_v21_values *values, size_t n, size_t likely, size_t most)
{
    struct tam_v21_buffer *data = &values->data;

    if (most > data->capacity - data->size) {
        const size_t each = (data->size + likely) / TAM_MAX(values->count + n, 1) + 1;

        data->expected = (each + each / 8) * values->expected + most;
    }
    return tam_v21_reserve(values->job, data, most);
}

/* Counts n strings and their bytes, once both are written. */
static int commit_strings(struct tam_v21_values *values, size_t n, size_t size)
{
    values->count += n;
    values->offsets.size += n * values->item->width;
    values->data.size += size;
    if (values->item->width == 4 && values->data.size > INT32_MAX)
        return TAM_FAIL(values->job->error, EOVERFLOW, "the strings of one batch exceed 2 GiB");
    return 0;
}

static TAM_INLINE void shift_offsets(void *restrict out, size_t out_width, const void *restrict in,
                                     size_t in_width, size_t n, uint64_t shift)
{
    for (size_t i = 0; i < n; i++)
        tam_store_int(out, i, out_width, (int64_t)(tam_load_uint(in, i + 1, in_width) + shift));
}

/* With sums of 32 bits and no inlining to hide `restrict`, the compiler vectorizes this. */
static TAM_NOINLINE void shift_offsets_32(uint32_t *restrict out, const void *restrict in, size_t n,
                                          uint32_t shift)
{
    for (size_t i = 0; i < n; i++)
        out[i] = (uint32_t)tam_load_uint(in, i + 1, 4) + shift;
}

/* Writes the ends of n strings, moved to start at the end of the data. */
static void write_offsets(struct tam_v21_values *values, const void *in, size_t width, size_t n)
{
    const uint64_t shift = values->data.size - tam_load_uint(in, 0, width);
    void *out = tam_v21_end(&values->offsets);

    if (width != values->item->width)
        shift_offsets(out, values->item->width, in, width, n, shift);
    else if (width == 4)
        shift_offsets_32(out, in, n, (uint32_t)shift);
    else
        shift_offsets(out, 8, in, 8, n, shift);
}

static bool offsets_fall(struct tam_v21_job *job, const uint8_t *offsets, size_t width, size_t n)
{
    uint64_t *falls = job->scratch->test;

    for (size_t row = 0; row < n; row += TAM_V21_TILE) {
        const size_t count = TAM_MIN(n - row, TAM_V21_TILE);

        tam_mask_fill(falls, count);
        job->kernels->pair[TAM_UNSIGNED][tam_width_of(width)](falls, offsets + row * width,
                                                              offsets + (row + 1) * width, count,
                                                              (struct tam_pairing){0});
        if (!tam_mask_is_empty(falls, count))
            return true;
    }
    return false;
}

static int bad_offsets(const struct tam_v21_job *job)
{
    return tam_v21_corrupt(job, "the offsets of strings are out of order or of range");
}

static int add_plain_strings(struct tam_v21_values *values, const struct tam_v21_block *block,
                             struct tam_rows rows)
{
    struct tam_v21_job *job = values->job;
    const size_t width = block->offset_width;
    const uint8_t *offsets = block->offsets + rows.start * width;
    const size_t start = tam_load_uint(offsets, 0, width);
    const size_t end = tam_load_uint(offsets, rows.length, width);
    size_t size = end - start;

    if (end > block->data.size || offsets_fall(job, offsets, width, rows.length))
        return bad_offsets(job);
    if (rows.mask) {
        TAM_TRY(tam_v21_reserve(job, &job->offsets, (rows.length + 1) * width));
        size = job->kernels->compact_offsets[tam_width_of(width)](job->offsets.data, offsets,
                                                                  rows.mask, rows.length);
    }
    TAM_TRY(reserve_offsets(values, rows.count));
    TAM_TRY(reserve_bytes(values, rows.count, size, size));
    write_offsets(values, rows.mask ? job->offsets.data : offsets, width, rows.count);
    if (rows.mask)
        job->kernels->compact_bytes[tam_width_of(width)](
            tam_v21_end(&values->data), block->data.data, offsets, rows.mask, rows.length);
    else
        memcpy(tam_v21_end(&values->data), block->data.data + start, size);
    return commit_strings(values, rows.count, size);
}

static int add_fsst_strings(struct tam_v21_values *values, const struct tam_v21_block *block,
                            struct tam_rows rows, bool keeps_rows)
{
    const size_t n = keeps_rows ? rows.length : rows.count, size = block->data.size;
    const size_t width = block->offset_width;
    const struct tam_fsst_input input = {.codes = block->data,
                                         .offsets = block->offsets + rows.start * width,
                                         .width = width,
                                         .n = rows.length,
                                         .mask = rows.mask,
                                         .keeps_rows = keeps_rows};
    const size_t span =
        tam_load_uint(input.offsets, rows.length, width) - tam_load_uint(input.offsets, 0, width);

    TAM_TRY(reserve_offsets(values, n));
    TAM_TRY(reserve_bytes(values, n, FSST_FACTOR * TAM_MIN(span, size) * rows.count / rows.length,
                          tam_fsst_room(size)));

    struct tam_fsst_output output = {values->data.data, values->data.size, values->offsets.data,
                                     values->item->width, values->count};

    TAM_TRY(tam_fsst_decode_strings(block->fsst, &input, &output, values->job->error));
    return commit_strings(values, n, output.size - values->data.size);
}

int tam_v21_add_string(struct tam_v21_values *values, const struct tam_fsst *fsst,
                       struct tam_bytes string)
{
    size_t size = string.size;

    TAM_TRY(reserve_offsets(values, 1));
    if (fsst) {
        TAM_TRY(reserve_bytes(values, 1, FSST_FACTOR * size, tam_fsst_room(size)));
        TAM_TRY(
            tam_fsst_decode(fsst, string, tam_v21_end(&values->data), &size, values->job->error));
    } else {
        TAM_TRY(reserve_bytes(values, 1, size, size));
        memcpy(tam_v21_end(&values->data), string.data, size);
    }
    tam_store_int(tam_v21_end(&values->offsets), 0, values->item->width,
                  (int64_t)(values->data.size + size));
    return commit_strings(values, 1, size);
}

static int add_empty_strings(struct tam_v21_values *values, size_t n)
{
    const size_t width = values->item->width;
    const int64_t end = (int64_t)values->data.size;

    TAM_TRY(reserve_offsets(values, n));

    uint8_t *out = tam_v21_end(&values->offsets);

    for (size_t i = 0; width == 4 && i < n; i++)
        tam_store_int(out, i, 4, end);
    for (size_t i = 0; width == 8 && i < n; i++)
        tam_store_int(out, i, 8, end);
    values->offsets.size += n * width;
    return 0;
}

static int add_coded_strings(struct tam_v21_values *values,
                             const struct tam_v21_dictionary *dictionary, const void *codes,
                             size_t n)
{
    const struct tamis_kernels *kernels = values->job->kernels;

    TAM_TRY(reserve_offsets(values, n));

    const size_t end = kernels->expand_offsets[tam_width_of(values->item->width)](
        tam_v21_end(&values->offsets), dictionary->offsets, dictionary->count, codes, n,
        values->data.size);
    const size_t size = end - values->data.size;

    if (end == SIZE_MAX)
        return tam_v21_bad_code(values->job);
    TAM_TRY(reserve_bytes(values, n, size, size));
    kernels->expand_bytes(tam_v21_end(&values->data), dictionary->data, dictionary->offsets, codes,
                          n);
    return commit_strings(values, n, size);
}

/* Values of fixed width */

static bool has_kernel(size_t width, enum tam_width widest)
{
    return width && !(width & (width - 1)) && tam_width_of(width) <= widest;
}

static int add_fixed(struct tam_v21_values *values, const uint8_t *data, struct tam_rows rows)
{
    const size_t width = values->width;

    TAM_TRY(tam_v21_reserve(values->job, &values->data, rows.count * width));

    uint8_t *out = tam_v21_end(&values->data);

    data += rows.start * width;
    if (!rows.mask) {
        memcpy(out, data, rows.count * width);
    } else if (has_kernel(width, TAM_W128)) {
        values->job->kernels->compact[tam_width_of(width)](out, data, rows.mask, rows.length);
    } else {
        for (size_t from, to = 0; tam_next_run(rows.mask, rows.length, &from, &to);) {
            memcpy(out, data + from * width, (to - from) * width);
            out += (to - from) * width;
        }
    }
    values->data.size += rows.count * width;
    return 0;
}

static int add_coded_fixed(struct tam_v21_values *values,
                           const struct tam_v21_dictionary *dictionary, const void *codes, size_t n)
{
    struct tam_v21_job *job = values->job;
    const size_t width = values->width;

    if (!has_kernel(width, TAM_W256)) {
        const struct tam_v21_block block = {.data.data = dictionary->data};

        for (size_t i = 0; i < n; i++) {
            const size_t code = tam_load_uint(codes, i, 4);

            if (code >= dictionary->count)
                return tam_v21_bad_code(job);
            TAM_TRY(tam_v21_add_values(values, &block, tam_all_rows(code, 1)));
        }
        return 0;
    }
    TAM_TRY(tam_v21_reserve(job, &values->data, n * width));
    if (!job->kernels->expand_codes[tam_width_of(width)](
            tam_v21_end(&values->data), dictionary->data, dictionary->count, codes, n))
        return tam_v21_bad_code(job);
    values->data.size += n * width;
    values->count += n;
    return 0;
}

int tam_v21_add_computed(struct tam_v21_values *values, const struct tam_v21_encoding *encoding,
                         const struct tam_bytes *buffers, size_t n, size_t count)
{
    const size_t room = tam_v21_room(encoding, n);

    /* The last chunk may stick out. */
    values->data.expected = values->expected * values->width + room;
    TAM_TRY(tam_v21_reserve(values->job, &values->data, room));
    TAM_TRY(tam_v21_compute(values->job, encoding, buffers, n, tam_v21_end(&values->data)));
    values->data.size += count * values->width;
    values->count += count;
    return 0;
}

void tam_v21_borrow_values(struct tam_v21_values *values, const uint8_t *data, size_t n,
                           struct tam_ref *owner)
{
    const size_t size = n * values->width;

    tam_retain(owner);
    values->data = (struct tam_v21_buffer){owner, (uint8_t *)data, size, size, size};
    values->count = n;
}

/* Values of any type */

static int add_blank_items(struct tam_v21_values *values, size_t n)
{
    switch (values->item->layout) {
    case TAM_LAYOUT_BITS:
        return tam_v21_add_same(values->job, &values->bits, false, n * values->items);
    case TAM_LAYOUT_BYTES:
        return add_empty_strings(values, n * values->items);
    default:
        TAM_TRY(tam_v21_reserve(values->job, &values->data, n * values->width));
        memset(tam_v21_end(&values->data), 0, n * values->width);
        values->data.size += n * values->width;
        return 0;
    }
}

int tam_v21_add_values(struct tam_v21_values *values, const struct tam_v21_block *block,
                       struct tam_rows rows)
{
    struct tam_v21_job *job = values->job;
    const struct tam_field *list = values->type;

    if (!rows.count)
        return 0;
    if (block->offsets)
        return block->fsst ? add_fsst_strings(values, block, rows, false)
                           : add_plain_strings(values, block, rows);
    for (size_t i = 0, items = 1; i < values->n_lists; i++, list = list->children) {
        items *= list->width;
        if (block->has_null_items && i + 1 == values->n_lists)
            TAM_TRY(tam_v21_add_same(job, &values->validity[i], false, rows.count * items));
        else
            TAM_TRY(
                block->validity[i]
                    ? tam_v21_add_bits(job, &values->validity[i], block->validity[i], items, rows)
                    : tam_v21_add_ones(job, &values->validity[i], rows.count * items));
    }
    values->count += rows.count;
    if (!block->data.data)
        return add_blank_items(values, rows.count);
    if (values->item->layout == TAM_LAYOUT_BITS)
        return tam_v21_add_bits(job, &values->bits, block->data.data, values->items, rows);
    return add_fixed(values, block->data.data, rows);
}

int tam_v21_add_needed(struct tam_v21_values *values, const struct tam_v21_block *block,
                       struct tam_rows rows)
{
    return block->fsst ? add_fsst_strings(values, block, rows, true)
                       : tam_v21_add_values(values, block, tam_all_rows(rows.start, rows.length));
}

int tam_v21_add_blanks(struct tam_v21_values *values, size_t n)
{
    return tam_v21_add_values(values, &(struct tam_v21_block){0}, tam_all_rows(0, n));
}

int tam_v21_add_coded(struct tam_v21_values *values, const struct tam_v21_dictionary *dictionary,
                      const void *codes, size_t n)
{
    return dictionary->offsets ? add_coded_strings(values, dictionary, codes, n)
                               : add_coded_fixed(values, dictionary, codes, n);
}

int tam_v21_values_finish(struct tam_v21_values *values, struct ArrowArray *out)
{
    struct tam_v21_job *job = values->job;
    const struct tam_field *field = values->type;
    size_t length = values->count;

    TAM_TRY(tam_array_new(field, length, 0, out, job->error));
    for (size_t i = 0; i < values->n_lists; i++) {
        length *= field->width;
        field = field->children;
        out = out->children[0];
        TAM_TRY(tam_array_new(field, length, 0, out, job->error));
        if (tam_field_has_validity(field))
            tam_v21_give_validity(job, &values->validity[i], out);
    }
    switch (field->layout) {
    case TAM_LAYOUT_BITS:
        return tam_v21_give(job, &values->bits.words, out, 1);
    case TAM_LAYOUT_FIXED:
        return tam_v21_give(job, &values->data, out, 1);
    case TAM_LAYOUT_BYTES:
        TAM_TRY(reserve_offsets(values, 0));
        TAM_TRY(tam_v21_give(job, &values->offsets, out, 1));
        return tam_v21_give(job, &values->data, out, 2);
    default:
        return 0;
    }
}
