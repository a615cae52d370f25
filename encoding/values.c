#include "encoding/values.h"

#include "base/mask.h"

/* About how much FSST shrinks text. */
#define FSST_FACTOR 3

void tam_values_init(struct tam_values *values, struct tam_decoder *decoder,
                     const struct tam_field *type, size_t expected)
{
    const struct tam_field *item = type;

    *values =
        (struct tam_values){.decoder = decoder, .type = type, .items = 1, .expected = expected};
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

void tam_values_free(struct tam_values *values)
{
    tam_growing_free(&values->data);
    tam_growing_free(&values->offsets);
    tam_growing_free(&values->bits.words);
    for (size_t i = 0; i < values->n_lists; i++)
        tam_growing_free(&values->validity[i].words);
}

/* Strings */

/* Room for the ends of n more strings. The first offset is in place afterwards. */
static int reserve_offsets(struct tam_values *values, size_t n)
{
    struct tam_growing *offsets = &values->offsets;
    const size_t width = values->item->width;
    const bool is_first = !offsets->size;

    TAM_TRY(tam_growing_reserve(values->decoder, offsets, (n + is_first) * width));
    if (is_first) {
        tam_store_int(offsets->data, 0, width, 0);
        offsets->size = width;
    }
    return 0;
}

/* Room for n more strings, of `likely` bytes and at most `most`. The strings to come are taken to
 * be like those so far. */
static int reserve_bytes(struct tam_values *values, size_t n, size_t likely, size_t most)
{
    struct tam_growing *data = &values->data;

    if (most > data->capacity - data->size) {
        const size_t each = (data->size + likely) / TAM_MAX(values->count + n, 1) + 1;

        data->expected = (each + each / 8) * values->expected + most;
    }
    return tam_growing_reserve(values->decoder, data, most);
}

/* Counts n strings and their bytes, once both are written. */
static int commit_strings(struct tam_values *values, size_t n, size_t size)
{
    values->count += n;
    values->offsets.size = (values->count + 1) * values->item->width;
    values->data.size += size;
    if (values->item->width == 4 && values->data.size > INT32_MAX)
        return TAM_FAIL(values->decoder->error, EOVERFLOW, "the strings of one batch exceed 2 GiB");
    return 0;
}

static int add_plain_strings(struct tam_values *values, const struct tam_block *block,
                             struct tam_rows rows)
{
    struct tam_decoder *decoder = values->decoder;
    const size_t width = block->width;
    const uint8_t *offsets = block->offsets + rows.start * width;
    const size_t start = tam_load_uint(offsets, 0, width);
    size_t size = tam_load_uint(offsets, rows.length, width) - start;

    TAM_TRY(tam_block_check_offsets(decoder, block, rows.start, rows.length));
    if (rows.mask) {
        TAM_TRY(tam_growing_reserve(decoder, &decoder->offsets, (rows.length + 1) * width));
        size = decoder->kernels->compact.offsets[tam_width_of(width)](
            decoder->offsets.data, offsets, rows.mask, rows.length);
    }
    TAM_TRY(reserve_offsets(values, rows.count));
    TAM_TRY(reserve_bytes(values, rows.count, size, size));
    tam_growing_add_offsets(&values->offsets, values->item->width,
                            rows.mask ? decoder->offsets.data : offsets, width, rows.count,
                            values->data.size);
    if (rows.mask)
        decoder->kernels->compact.bytes[tam_width_of(width)](
            tam_growing_end(&values->data), block->data.data, offsets, rows.mask, rows.length);
    else
        memcpy(tam_growing_end(&values->data), block->data.data + start, size);
    return commit_strings(values, rows.count, size);
}

static int add_fsst_strings(struct tam_values *values, const struct tam_block *block,
                            struct tam_rows rows, bool keeps_rows)
{
    const size_t n = keeps_rows ? rows.length : rows.count, size = block->data.size;
    const size_t width = block->width;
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

    TAM_TRY(tam_fsst_decode_strings(block->fsst, &input, &output, values->decoder->error));
    return commit_strings(values, n, output.size - values->data.size);
}

int tam_values_add_string(struct tam_values *values, const struct tam_fsst *fsst,
                          struct tam_bytes string)
{
    size_t size = string.size;

    TAM_TRY(reserve_offsets(values, 1));
    if (fsst) {
        TAM_TRY(reserve_bytes(values, 1, FSST_FACTOR * size, tam_fsst_room(size)));
        TAM_TRY(tam_fsst_decode(fsst, string, tam_growing_end(&values->data), &size,
                                values->decoder->error));
    } else {
        TAM_TRY(reserve_bytes(values, 1, size, size));
        memcpy(tam_growing_end(&values->data), string.data, size);
    }
    tam_store_int(tam_growing_end(&values->offsets), 0, values->item->width,
                  (int64_t)(values->data.size + size));
    return commit_strings(values, 1, size);
}

static int add_empty_strings(struct tam_values *values, size_t n)
{
    const size_t width = values->item->width;
    const int64_t end = (int64_t)values->data.size;

    TAM_TRY(reserve_offsets(values, n));

    uint8_t *out = tam_growing_end(&values->offsets);

    for (size_t i = 0; width == 4 && i < n; i++)
        tam_store_int(out, i, 4, end);
    for (size_t i = 0; width == 8 && i < n; i++)
        tam_store_int(out, i, 8, end);
    values->offsets.size += n * width;
    return 0;
}

static int add_coded_strings(struct tam_values *values, const struct tam_dictionary *dictionary,
                             const void *codes, size_t n)
{
    const struct tamis_kernels *kernels = values->decoder->kernels;

    TAM_TRY(reserve_offsets(values, n));

    const size_t end = kernels->expand.offsets[tam_width_of(values->item->width)](
        tam_growing_end(&values->offsets), dictionary->offsets, dictionary->count, codes, n,
        values->data.size);
    const size_t size = end - values->data.size;

    if (end == SIZE_MAX)
        return tam_bad_code(values->decoder);
    TAM_TRY(reserve_bytes(values, n, size, size));
    kernels->expand.bytes(tam_growing_end(&values->data), dictionary->data, dictionary->offsets,
                          codes, n);
    return commit_strings(values, n, size);
}

/* Values of fixed width */

static bool has_kernel(size_t width, enum tam_width widest)
{
    return width && !(width & (width - 1)) && tam_width_of(width) <= widest;
}

static int add_fixed(struct tam_values *values, const uint8_t *data, struct tam_rows rows)
{
    const size_t width = values->width;

    TAM_TRY(tam_growing_reserve(values->decoder, &values->data, rows.count * width));

    uint8_t *out = tam_growing_end(&values->data);

    data += rows.start * width;
    if (!rows.mask) {
        memcpy(out, data, rows.count * width);
    } else if (has_kernel(width, TAM_W128)) {
        values->decoder->kernels->compact.values[tam_width_of(width)](out, data, rows.mask,
                                                                      rows.length);
    } else {
        for (size_t from, to = 0; tam_next_run(rows.mask, rows.length, &from, &to);) {
            memcpy(out, data + from * width, (to - from) * width);
            out += (to - from) * width;
        }
    }
    values->data.size += rows.count * width;
    return 0;
}

static int add_coded_fixed(struct tam_values *values, const struct tam_dictionary *dictionary,
                           const void *codes, size_t n)
{
    struct tam_decoder *decoder = values->decoder;
    const size_t width = values->width;

    if (!has_kernel(width, TAM_W256)) {
        const struct tam_block block = {.data.data = dictionary->data};

        for (size_t i = 0; i < n; i++) {
            const size_t code = tam_load_uint(codes, i, 4);

            if (code >= dictionary->count)
                return tam_bad_code(decoder);
            TAM_TRY(tam_values_add(values, &block, tam_all_rows(code, 1)));
        }
        return 0;
    }
    TAM_TRY(tam_growing_reserve(decoder, &values->data, n * width));
    if (!decoder->kernels->expand.codes[tam_width_of(width)](
            tam_growing_end(&values->data), dictionary->data, dictionary->count, codes, n))
        return tam_bad_code(decoder);
    values->data.size += n * width;
    values->count += n;
    return 0;
}

/* Appends the first `count` words of a block that needs flattening, which are written in place. */
static int add_leading_words(struct tam_values *values, const struct tam_block *block, size_t count)
{
    const size_t room = tam_block_room(block);

    /* The last block may stick out. */
    values->data.expected = values->expected * values->width + room;
    TAM_TRY(tam_growing_reserve(values->decoder, &values->data, room));
    TAM_TRY(tam_block_write_words(values->decoder, block, tam_growing_end(&values->data)));
    values->data.size += count * values->width;
    values->count += count;
    return 0;
}

int tam_values_extend(struct tam_values *values, size_t n, void **out)
{
    TAM_TRY(tam_growing_reserve(values->decoder, &values->data, n * values->width));
    *out = tam_growing_end(&values->data);
    values->data.size += n * values->width;
    values->count += n;
    return 0;
}

void tam_values_borrow(struct tam_values *values, const uint8_t *data, size_t n,
                       struct tam_ref *owner)
{
    const size_t size = n * values->width;

    tam_retain(owner);
    values->data = (struct tam_growing){owner, (uint8_t *)data, size, size, size};
    values->count = n;
}

/* Flat values of any type */

static int add_blank_items(struct tam_values *values, size_t n)
{
    switch (values->item->layout) {
    case TAM_LAYOUT_BITS:
        return tam_bitmap_add_same(values->decoder, &values->bits, false, n * values->items);
    case TAM_LAYOUT_BYTES:
        return add_empty_strings(values, n * values->items);
    default:
        TAM_TRY(tam_growing_reserve(values->decoder, &values->data, n * values->width));
        memset(tam_growing_end(&values->data), 0, n * values->width);
        values->data.size += n * values->width;
        return 0;
    }
}

/* For a flat block that holds neither strings nor codes. */
static int add_flat(struct tam_values *values, const struct tam_block *block, struct tam_rows rows)
{
    struct tam_decoder *decoder = values->decoder;
    const struct tam_field *list = values->type;

    for (size_t i = 0, items = 1; i < values->n_lists; i++, list = list->children) {
        items *= list->width;
        if (block->has_null_items && i + 1 == values->n_lists)
            TAM_TRY(tam_bitmap_add_same(decoder, &values->validity[i], false, rows.count * items));
        else
            TAM_TRY(block->item_validity[i]
                        ? tam_bitmap_add(decoder, &values->validity[i], block->item_validity[i],
                                         items, rows)
                        : tam_bitmap_add_ones(decoder, &values->validity[i], rows.count * items));
    }
    values->count += rows.count;
    if (!block->data.data)
        return add_blank_items(values, rows.count);
    if (values->item->layout == TAM_LAYOUT_BITS)
        return tam_bitmap_add(decoder, &values->bits, block->data.data, values->items, rows);
    return add_fixed(values, block->data.data, rows);
}

/* Codes */

static bool keeps_codes(const struct tam_values *values)
{
    return values->type->dictionary;
}

static int add_wide_codes(struct tam_values *values, const struct tam_dictionary *dictionary,
                          const void *codes, size_t n)
{
    if (!dictionary || keeps_codes(values)) {
        values->count += n;
        return add_fixed(values, codes, tam_all_rows(0, n));
    }
    return dictionary->offsets ? add_coded_strings(values, dictionary, codes, n)
                               : add_coded_fixed(values, dictionary, codes, n);
}

/* Without inlining to hide `restrict`, the compiler vectorizes this. */
static TAM_NOINLINE void widen_bytes(uint32_t *restrict out, const uint8_t *restrict codes,
                                     size_t n)
{
    for (size_t i = 0; i < n; i++)
        out[i] = codes[i];
}

/* The selected codes of a block that needs no flattening, as uint32. */
static const void *gather_codes(const struct tam_decoder *decoder, const struct tam_block *block,
                                struct tam_rows rows)
{
    if (block->kind == TAM_BLOCK_CODES)
        return tam_block_unpack_codes(decoder, block, rows);

    const uint8_t *words = block->data.data + rows.start * block->width;
    uint32_t *codes = decoder->scratch->codes;

    if (block->width == 4 && !rows.mask)
        return words;
    if (block->width == 4) {
        decoder->kernels->compact.values[TAM_W32](codes, words, rows.mask, rows.length);
    } else if (block->width == 1 && !rows.mask) {
        widen_bytes(codes, words, rows.length);
    } else {
        for (size_t i = 0, count = 0; i < rows.length; i++) {
            const uint64_t code = tam_load_uint(words, i, block->width);

            codes[count] = (uint32_t)TAM_MIN(code, UINT32_MAX);
            count += !rows.mask || tam_bit(rows.mask, i);
        }
    }
    return codes;
}

static int add_codes(struct tam_values *values, const struct tam_block *block, struct tam_rows rows)
{
    if (rows.mask)
        return add_wide_codes(values, block->dictionary, gather_codes(values->decoder, block, rows),
                              rows.count);
    for (size_t done = 0, n; (n = TAM_MIN(rows.length - done, TAM_DECODE_TILE)); done += n) {
        const void *codes =
            block->kind == TAM_BLOCK_CONSTANT
                ? memset(values->decoder->scratch->codes, 0, n * sizeof(uint32_t))
                : gather_codes(values->decoder, block, tam_all_rows(rows.start + done, n));

        TAM_TRY(add_wide_codes(values, block->dictionary, codes, n));
    }
    return 0;
}

/* Blocks of any kind */

int tam_values_add(struct tam_values *values, const struct tam_block *block, struct tam_rows rows)
{
    const bool has_codes = block->dictionary || keeps_codes(values);
    const bool is_as_stored = !has_codes || (keeps_codes(values) && block->width == values->width);
    struct tam_block flat;

    if (!rows.count)
        return 0;
    if (block->kind == TAM_BLOCK_FSST)
        return add_fsst_strings(values, block, rows, false);
    if (block->dictionary && block->kind == TAM_BLOCK_CONSTANT)
        return add_codes(values, block, tam_all_rows(0, rows.count));
    if (block->kind == TAM_BLOCK_CODES)
        return add_codes(values, block, rows);
    if (block->offsets)
        return add_plain_strings(values, block, rows);
    if (tam_block_needs_flattening(block)) {
        if (is_as_stored && !rows.start && !rows.mask)
            return add_leading_words(values, block, rows.count);
        flat = *block;
        TAM_TRY(tam_block_flatten(values->decoder, &flat));
        block = &flat;
    }
    return is_as_stored ? add_flat(values, block, rows) : add_codes(values, block, rows);
}

int tam_values_add_needed(struct tam_values *values, const struct tam_block *block,
                          struct tam_rows rows)
{
    return block->kind == TAM_BLOCK_FSST
               ? add_fsst_strings(values, block, rows, true)
               : tam_values_add(values, block, tam_all_rows(rows.start, rows.length));
}

int tam_values_add_blanks(struct tam_values *values, size_t n)
{
    return n ? add_flat(values, &(struct tam_block){0}, tam_all_rows(0, n)) : 0;
}

int tam_values_finish(struct tam_values *values, struct ArrowArray *out)
{
    struct tam_decoder *decoder = values->decoder;
    const struct tam_field *field = values->type;
    size_t length = values->count;

    TAM_TRY(tam_array_new(field, length, 0, out, decoder->error));
    for (size_t i = 0; i < values->n_lists; i++) {
        length *= field->width;
        field = field->children;
        out = out->children[0];
        TAM_TRY(tam_array_new(field, length, 0, out, decoder->error));
        if (tam_field_has_validity(field))
            tam_bitmap_give_validity(decoder, &values->validity[i], out);
    }
    switch (field->layout) {
    case TAM_LAYOUT_BITS:
        return tam_growing_give(decoder, &values->bits.words, out, 1);
    case TAM_LAYOUT_FIXED:
        return tam_growing_give(decoder, &values->data, out, 1);
    case TAM_LAYOUT_BYTES:
        TAM_TRY(reserve_offsets(values, 0));
        TAM_TRY(tam_growing_give(decoder, &values->offsets, out, 1));
        return tam_growing_give(decoder, &values->data, out, 2);
    default:
        return 0;
    }
}
