/* Tests a column in its encoded blocks, as a reader finds them, without making an Arrow array.
 *
 * A constant is tested once, a run once, and a dictionary once for all the blocks that use it. Flat
 * and bit-packed values are tested where they lie, and FSST strings mostly by their codes. Whatever
 * is left is decoded first, into memory that stays in the cache. */
#include <stdlib.h>

#include "base/mask.h"
#include "encoding/values.h"
#include "filter/eval/dictionary.h"
#include "filter/eval/eval.h"
#include "filter/eval/symbols.h"
#include "filter/plan/method.h"
#include "filter/value/key.h"

/* Runs are tested one by one only if they are at least this long on average. Shorter ones cost less
 * to expand. */
#define LEAST_RUN_LENGTH 32

struct tester {
    struct tam_block_request request; /* first, for visit() */
    struct tam_evaluator *e;
    const struct tam_node *node;
    uint64_t *mask; /* over the tile */
    uint64_t *scratch;
    struct tam_decoder *decoder;
    struct tam_values strings; /* decoded from FSST; its decoder is NULL until it is needed */

    /* Which of the values from 0 to 255 pass, once a block of so few bits has been met. */
    bool knows_small_values;
    uint64_t small_values[4];
};

/* The masks of one block, within the scratch. Those for testing values come after them. */
enum { PASSING, NULLS, UNDECIDED, PASSING_VALUES, N_MASKS };
_Static_assert(N_MASKS == TAM_MASKS_PER_BLOCK, "programs make room for these");

static uint64_t *mask_at(const struct tester *t, size_t index)
{
    return t->scratch + index * TAM_TILE_WORDS;
}

static int test_array(const struct tester *t, const struct tam_field *field,
                      const struct ArrowArray *array, struct tam_ref *owner, size_t start,
                      uint64_t *mask, size_t n)
{
    return tam_eval_values(t->e, t->node, (struct tam_cell){field, array, start}, owner, mask, n,
                           mask_at(t, N_MASKS));
}

/* A code that is out of range would fail the test silently, and so lose a row. */
static int check_codes(const struct tester *t, const struct tam_block *block, size_t start,
                       const uint64_t *validity, size_t n)
{
    struct tam_extremes extremes;

    t->e->kernels->minmax.numbers[TAM_UNSIGNED][tam_width_of(block->width)](
        &extremes, block->data.data + start * block->width, validity, 0, n);
    if (extremes.null_count < n &&
        tam_load_uint(&extremes.max, 0, block->width) >= block->dictionary->count)
        return tam_bad_code(t->decoder);
    return 0;
}

/* Narrows a mask over n values of a flat block. */
static int test_flat(const struct tester *t, const struct tam_block *block, size_t start,
                     const uint64_t *validity, uint64_t *mask, size_t n)
{
    const void *buffers[3] = {NULL, block->data.data};
    struct ArrowArray array = {.buffers = buffers};
    struct tam_field field;

    if (block->dictionary) {
        TAM_TRY(check_codes(t, block, start, validity, n));
        field = tam_field_coded(block->dictionary->type);
        field.width = block->width;
        array.dictionary = &block->dictionary->held->array;
        return test_array(t, &field, &array, &block->dictionary->held->ref, start, mask, n);
    }
    field = *tam_field_values(t->request.leaf);
    if (!block->offsets)
        return test_array(t, &field, &array, NULL, start, mask, n);

    /* The column may have views, or offsets of another width. */
    field.layout = TAM_LAYOUT_BYTES;
    field.width = block->width;
    buffers[1] = block->offsets;
    buffers[2] = block->data.data;
    return test_array(t, &field, &array, NULL, start, mask, n);
}

static int test_constant(const struct tester *t, const struct tam_block *block, uint64_t *mask,
                         size_t n)
{
    const struct tam_block code = {
        .width = 1, .data.data = (const uint8_t[1]){0}, .dictionary = block->dictionary};
    uint64_t passes = 1;

    TAM_TRY(test_flat(t, &code, 0, NULL, &passes, 1));
    if (!passes)
        memset(mask, 0, 8 * tam_words(n));
    return 0;
}

/* The code of a run of nulls may be anything, so such blocks are expanded. */
static bool has_long_runs(const struct tam_block_part *part)
{
    const struct tam_block *block = part->block;

    return block->kind == TAM_BLOCK_RUNS && block->run_lengths.size &&
           block->run_lengths.size <= block->count / LEAST_RUN_LENGTH &&
           !(block->dictionary && part->validity);
}

static int test_runs(const struct tester *t, const struct tam_block *block, struct tam_rows rows,
                     uint64_t *mask)
{
    const struct tam_bytes lengths = block->run_lengths;
    const size_t first = rows.start, last = first + rows.length;
    uint64_t *passing = mask_at(t, PASSING_VALUES);
    size_t end = 0;

    if (block->data.size != lengths.size * block->width)
        return tam_bad_runs(t->decoder);
    tam_mask_fill(passing, lengths.size);
    TAM_TRY(test_flat(t, block, 0, NULL, passing, lengths.size));
    for (size_t run = 0; run < lengths.size; run++) {
        const size_t start = end;

        end += lengths.data[run];
        if (!tam_bit(passing, run) && start < last && end > first)
            tam_mask_assign(mask, TAM_MAX(start, first) - first, TAM_MIN(end, last) - first, false);
    }
    return end >= block->count ? 0 : tam_bad_runs(t->decoder);
}

/* Decodes the strings in `undecided`, and clears in `mask` those that fail. */
static int test_decoded(struct tester *t, const struct tam_block *block, struct tam_rows rows,
                        const uint64_t *undecided, uint64_t *mask)
{
    struct tam_values *strings = &t->strings;
    uint64_t *passing = mask_at(t, PASSING_VALUES);

    rows.count = t->e->kernels->bitmap.count(undecided, 0, rows.length);
    rows.mask = rows.count < rows.length ? undecided : NULL;
    if (!rows.count)
        return 0;
    if (!strings->decoder)
        tam_values_init(strings, t->decoder, t->request.leaf, 0);
    tam_values_clear_strings(strings);
    TAM_TRY(tam_values_add(strings, block, rows));

    const struct tam_block decoded = {.width = strings->type->width,
                                      .data = {strings->data.data, strings->data.size},
                                      .offsets = strings->offsets.data};

    if (!rows.mask)
        return test_flat(t, &decoded, 0, NULL, mask, rows.length);
    tam_mask_fill(passing, rows.count);
    TAM_TRY(test_flat(t, &decoded, 0, NULL, passing, rows.count));
    for (size_t w = 0, i = 0; w < tam_words(rows.length); w++)
        for (uint64_t left = undecided[w]; left; left &= left - 1)
            mask[w] ^= (uint64_t)!tam_bit(passing, i++) << tam_lowest_bit(left);
    return 0;
}

static int test_fsst(struct tester *t, const struct tam_block *block, struct tam_rows rows,
                     uint64_t *mask)
{
    struct tam_symbol_verdicts **verdicts = &t->e->symbols[t->node->symbols];
    const struct tam_fsst_input strings = {block->data, block->offsets + rows.start * block->width,
                                           block->width, .n = rows.length};
    uint64_t *undecided = mask_at(t, UNDECIDED);

    if (!t->request.takes_fsst)
        return test_decoded(t, block, rows, tam_mask_copy(undecided, mask, rows.length), mask);
    if (!*verdicts && !(*verdicts = calloc(1, sizeof **verdicts)))
        return tam_out_of_memory(t->e->error);
    TAM_TRY(tam_block_check_offsets(t->decoder, block, rows.start, rows.length));
    tam_symbols_settle(*verdicts, t->e->kernels, t->node, block->fsst, &strings, mask, undecided,
                       t->decoder->scratch->codes);
    return test_decoded(t, block, rows, undecided, mask);
}

static int find_small_values(struct tester *t, size_t width)
{
    uint8_t values[256 * sizeof(uint64_t)];

    for (size_t i = 0; i < 256; i++)
        tam_store_int(values, i, width, (int64_t)i);
    tam_mask_fill(t->small_values, 256);
    t->knows_small_values = true;
    return test_flat(t, &(struct tam_block){.data.data = values}, 0, NULL, t->small_values, 256);
}

/* Whether the kernels that look packed codes up in a set of 256 can test a block. */
static bool has_small_codes(const struct tam_block *block, size_t bits)
{
    return block->dictionary->count <= 256 && bits <= 8;
}

/* Sets the bit of each passing code of a dictionary of up to 256 values. `passing` starts zeroed.
 */
static int find_passing_codes(const struct tester *t, const struct tam_dictionary *dictionary,
                              uint64_t passing[4])
{
    const struct tam_dictionary_verdicts *verdicts;

    TAM_TRY(tam_eval_dictionary(t->e, t->node, dictionary, mask_at(t, N_MASKS), &verdicts));
    for (size_t w = 0; w < tam_words(dictionary->count); w++)
        passing[w] = verdicts->passing[w];
    return 0;
}

/* Sets *is_done to false if a code is beyond the dictionary. That is a fault unless its row is
 * null, which is for the slower test to find out. */
static int test_packed_codes(const struct tester *t, const struct tam_block *block,
                             struct tam_group group, uint64_t *mask, bool *is_done)
{
    uint64_t passing[4] = {0};

    TAM_TRY(find_passing_codes(t, block->dictionary, passing));
    *is_done = t->e->kernels->fastlanes.in_set[tam_width_of(block->width)](
                   mask, group.packed, group.bits, passing) < block->dictionary->count;
    return 0;
}

/* Narrows a mask over all the rows of a packed block, if a kernel can. */
static int test_group(struct tester *t, const struct tam_block *block, struct tam_group group,
                      uint64_t *mask, bool *is_done)
{
    const struct tam_fastlanes_slots *kernels = &t->e->kernels->fastlanes;
    const enum tam_width slot = tam_width_of(block->width);
    struct tam_range range;

    if (block->dictionary)
        return has_small_codes(block, group.bits)
                   ? test_packed_codes(t, block, group, mask, is_done)
                   : 0;
    if (t->request.leaf->layout != TAM_LAYOUT_FIXED || t->request.leaf->width != block->width)
        return 0;
    if (t->node->method &&
        tam_method_range_of_bits(t->node->method, t->request.leaf, group.bits, &range)) {
        kernels->range[slot](mask, group.packed, group.bits, &range);
        *is_done = true;
    } else if (group.bits <= 8) {
        if (!t->knows_small_values)
            TAM_TRY(find_small_values(t, block->width));
        kernels->in_set[slot](mask, group.packed, group.bits, t->small_values);
        *is_done = true;
    }
    return 0;
}

/* Leaves the mask as it was unless it sets *is_done. */
static int test_packed(struct tester *t, const struct tam_block *block, struct tam_rows rows,
                       uint64_t *mask, bool *is_done)
{
    uint64_t whole[TAM_BLOCK_VALUES / 64];
    struct tam_group group;

    if (!tam_block_is_group(block, &group))
        return 0;
    if (rows.length == TAM_BLOCK_VALUES)
        memcpy(whole, mask, sizeof whole);
    else
        tam_mask_fill(whole, TAM_BLOCK_VALUES);
    TAM_TRY(test_group(t, block, group, whole, is_done));
    if (*is_done)
        t->e->kernels->bitmap.logic[TAM_AND](mask, whole, rows.start, rows.length);
    return 0;
}

/* Codes of up to 8 bits are looked up where they lie, from the byte at which one starts. */
static int test_codes(const struct tester *t, const struct tam_block *block, struct tam_rows rows,
                      uint64_t *mask)
{
    const struct tamis_kernels *kernels = t->e->kernels;
    const size_t count = block->dictionary->count, bits = block->packed_bits;
    const size_t lead = rows.start % 8, n = lead + rows.length;
    uint64_t *whole = mask_at(t, PASSING_VALUES), passing[4] = {0};

    if (!has_small_codes(block, bits) || n > TAM_TILE_ROWS) {
        const void *codes =
            tam_block_unpack_codes(t->decoder, block, tam_all_rows(rows.start, rows.length));
        const struct tam_block flat = {
            .width = 4, .data.data = codes, .dictionary = block->dictionary};

        return test_flat(t, &flat, 0, NULL, mask, rows.length);
    }
    TAM_TRY(find_passing_codes(t, block->dictionary, passing));
    if (lead)
        tam_mask_fill(whole, n);
    if (kernels->packed.in_set(lead ? whole : mask, block->data.data + rows.start / 8 * bits, bits,
                               n, passing) >= count)
        return tam_bad_code(t->decoder);
    if (lead)
        kernels->bitmap.logic[TAM_AND](mask, whole, lead, rows.length);
    return 0;
}

/* Narrows a mask over the part's rows. The bits of null rows are clear already. */
static int test_part(struct tester *t, const struct tam_block_part *part, uint64_t *mask)
{
    const struct tam_block *block = part->block;
    const struct tam_rows rows = part->rows;
    struct tam_block flat;
    bool is_done = false;

    if (block->kind == TAM_BLOCK_CONSTANT)
        return test_constant(t, block, mask, rows.length);
    if (block->kind == TAM_BLOCK_FSST)
        return test_fsst(t, block, rows, mask);
    if (block->kind == TAM_BLOCK_CODES)
        return test_codes(t, block, rows, mask);
    if (has_long_runs(part))
        return test_runs(t, block, rows, mask);
    TAM_TRY(test_packed(t, block, rows, mask, &is_done));
    if (is_done)
        return 0;
    if (block->offsets)
        TAM_TRY(tam_block_check_offsets(t->decoder, block, rows.start, rows.length));
    if (tam_block_needs_flattening(block)) {
        flat = *block;
        TAM_TRY(tam_block_flatten(t->decoder, &flat));
        block = &flat;
    }
    return test_flat(t, block, rows.start, part->validity, mask, rows.length);
}

/* Clears the rows [position, position + n) of a mask that are clear in `bits`. */
static void narrow_at(uint64_t *mask, size_t position, const uint64_t *bits, size_t n)
{
    const size_t shift = position % 64;

    mask += position / 64;
    for (size_t i = 0; i < tam_words(n); i++) {
        const uint64_t failing = ~bits[i] & tam_low_bits(n - 64 * i);

        mask[i] &= ~(failing << shift);
        if (shift && failing >> (64 - shift))
            mask[i + 1] &= ~(failing >> (64 - shift));
    }
}

static int visit(struct tam_block_request *request, struct tam_decoder *decoder,
                 const struct tam_block_part *part)
{
    struct tester *t = (struct tester *)request;
    const struct tamis_kernels *kernels = t->e->kernels;
    const size_t n = part->rows.length;
    uint64_t *passing = mask_at(t, PASSING), *nulls = NULL;

    t->decoder = decoder;
    if (part->rows.mask)
        tam_mask_copy(passing, part->rows.mask, n);
    else
        tam_mask_fill(passing, n);
    if (part->validity && t->node->nulls_pass) {
        nulls = tam_mask_copy(mask_at(t, NULLS), passing, n);
        kernels->bitmap.logic[TAM_AND_NOT](nulls, part->validity, 0, n);
    }
    if (part->validity)
        kernels->bitmap.logic[TAM_AND](passing, part->validity, 0, n);
    TAM_TRY(test_part(t, part, passing));
    if (nulls)
        kernels->bitmap.logic[TAM_OR](passing, nulls, 0, n);
    narrow_at(t->mask, part->position, passing, n);
    return 0;
}

static int rules_out(struct tam_block_request *request, const struct tam_dictionary *dictionary,
                     bool *out)
{
    const struct tester *t = (const struct tester *)request;
    const struct tam_dictionary_verdicts *verdicts;

    TAM_TRY(tam_eval_dictionary(t->e, t->node, dictionary, mask_at(t, N_MASKS), &verdicts));
    *out = !verdicts->count && !t->node->nulls_pass;
    return 0;
}

static void drop(struct tam_block_request *request, struct tam_span rows)
{
    tam_mask_assign(((struct tester *)request)->mask, rows.start, rows.start + rows.length, false);
}

int tam_eval_blocks(struct tam_evaluator *e, const struct tam_node *node, uint64_t *mask,
                    uint64_t *scratch, bool *is_done)
{
    struct tester t = {.request = {.leaf = tam_column_field(&node->column),
                                   .visit = visit,
                                   .rules_out = rules_out,
                                   .drop = drop},
                       .e = e,
                       .node = node,
                       .mask = mask,
                       .scratch = scratch};

    t.request.takes_fsst = tam_type_is_bytes(t.request.leaf->type) &&
                           tam_symbols_are_useful(e->symbols[node->symbols], node);

    const int status =
        e->input->read_blocks(e->input, node->column.steps[0]->position,
                              (struct tam_span){e->start, e->n}, mask, &t.request, e->error);

    tam_values_free(&t.strings);
    *is_done = t.request.is_accepted;
    return status;
}
