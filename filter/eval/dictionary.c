#include "filter/eval/dictionary.h"

#include <stdlib.h>

#include "base/mask.h"

/* Arrow arrays never change, so two that are both alive and share their buffers are equal. */
static bool shares_buffers(const struct tam_field *field, const struct ArrowArray *a,
                           const struct ArrowArray *b)
{
    /* Views end in a list of sizes, which each export of an array makes anew. */
    const size_t n_buffers = (size_t)a->n_buffers - (field->layout == TAM_LAYOUT_VIEW);

    if (a->length != b->length || a->offset != b->offset || a->n_buffers != b->n_buffers ||
        tam_validity(field, a) != tam_validity(field, b))
        return false;
    for (size_t i = tam_field_has_validity(field); i < n_buffers; i++)
        if (a->buffers[i] != b->buffers[i])
            return false;
    for (size_t i = 0; i < field->n_children; i++) {
        const struct tam_field *child = &field->children[i];

        if (!shares_buffers(child, a->children[child->position], b->children[child->position]))
            return false;
    }
    return !field->dictionary || shares_buffers(field->dictionary, a->dictionary, b->dictionary);
}

static bool is_known(const struct tam_dictionary_verdicts *verdicts, const struct tam_field *type,
                     const struct ArrowArray *dictionary, uint64_t generation)
{
    if (!verdicts->owner)
        return verdicts->dictionary == dictionary && verdicts->generation == generation;
    return verdicts->dictionary == dictionary ||
           shares_buffers(type, verdicts->dictionary, dictionary);
}

void tam_verdicts_bind(struct tam_dictionary_verdicts *verdicts, const struct tam_field *type,
                       const struct ArrowArray *dictionary, struct tam_ref *owner,
                       uint64_t generation, const void *method)
{
    if (verdicts->method == method && is_known(verdicts, type, dictionary, generation))
        return;
    if (owner)
        tam_retain(owner);
    tam_release(verdicts->owner);
    verdicts->dictionary = dictionary;
    verdicts->owner = owner;
    verdicts->generation = generation;
    verdicts->method = method;
    verdicts->is_tested = false;
    verdicts->rows_seen = 0;
}

int tam_verdicts_begin(struct tam_dictionary_verdicts *verdicts, tamis_error *error)
{
    const size_t size = (size_t)verdicts->dictionary->length, words = tam_words(size) + 1;

    if (words > verdicts->capacity) {
        free(verdicts->passing);
        verdicts->passing = malloc(2 * words * sizeof *verdicts->passing);
        verdicts->capacity = verdicts->passing ? 2 * words : 0;
        if (!verdicts->passing)
            return tam_out_of_memory(error);
    }
    verdicts->passing[size / 64] = 0; /* a bitset ends in a clear bit */
    tam_mask_fill(verdicts->passing, size);
    return 0;
}

/* The last row of a mask that is not empty. */
static size_t last_set(const uint64_t *mask, size_t n)
{
    size_t w = tam_words(n) - 1;

    while (!mask[w])
        w--;
    return 64 * w + 63 - (size_t)__builtin_clzll(mask[w]);
}

void tam_verdicts_end(struct tam_dictionary_verdicts *verdicts, const struct tamis_kernels *kernels)
{
    const size_t size = (size_t)verdicts->dictionary->length;

    verdicts->count = kernels->bitmap.count(verdicts->passing, 0, size);
    verdicts->first = tam_next_set(verdicts->passing, 0, size);
    verdicts->last = verdicts->count ? last_set(verdicts->passing, size) : 0;
    verdicts->is_tested = true;
}

void tam_verdicts_apply(const struct tam_dictionary_verdicts *verdicts,
                        const struct tamis_kernels *kernels, const struct tam_descent *at,
                        uint64_t *mask, size_t n)
{
    const size_t width = at->field->width;
    const uint8_t *codes = tam_value_at(at->field, at->array, at->slot);
    const size_t last_code = tam_last_code(at->field);
    const size_t last = TAM_MIN(verdicts->last, last_code);

    if (!verdicts->count || verdicts->first > last) {
        memset(mask, 0, 8 * tam_words(n));
    } else if (verdicts->last - verdicts->first + 1 == verdicts->count) {
        kernels->range.integers[tam_width_of(width)](
            mask, codes, n, &(struct tam_range){{{verdicts->first}}, {{last}}, false});
    } else if (last == verdicts->last && last < UINT32_MAX) {
        const struct tam_bitset passing = {verdicts->passing, 0, (uint32_t)last + 1, false};

        kernels->member.bitset[tam_width_of(width)](mask, codes, n, &passing);
    } else {
        for (size_t i = tam_next_set(mask, 0, n); i < n; i = tam_next_set(mask, i + 1, n)) {
            const size_t code = tam_load_uint(codes, i, width);

            if (code > last || !tam_bit(verdicts->passing, code))
                tam_clear_bit(mask, i);
        }
    }
}

void tam_verdicts_free(struct tam_dictionary_verdicts *verdicts)
{
    tam_release(verdicts->owner);
    free(verdicts->passing);
}
