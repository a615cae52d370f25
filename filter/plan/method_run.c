/* Runs a method (see method.h): calls the kernel of each step, and combines the results. */
#include "filter/plan/method.h"

#include "base/mask.h"
#include "filter/value/key.h"

static void search(struct tam_set set, const struct tam_cell *first, uint64_t *mask, size_t n)
{
    uint8_t room[TAM_MAX_KEY];

    for (size_t i = tam_next_set(mask, 0, n); i < n; i = tam_next_set(mask, i + 1, n)) {
        const struct tam_bytes value = tam_bytes_at(first->field, first->array, first->slot + i);

        if (!tam_set_contains(set, tam_key_of(first->field, value, room)))
            tam_clear_bit(mask, i);
    }
}

static void run_range(const struct tamis_kernels *k, const struct tam_range *range,
                      const struct tam_cell *first, uint64_t *mask, size_t n)
{
    const struct tam_field *type = first->field;

    (type->type == TAM_TYPE_FLOAT ? k->range.floats : k->range.integers)[tam_width_of(type->width)](
        mask, tam_value_at(type, first->array, first->slot), n, range);
}

static void run_on_integers(const struct tamis_kernels *k, const struct tam_step *step,
                            const struct tam_cell *first, uint64_t *mask, size_t n)
{
    const uint8_t *values = tam_value_at(first->field, first->array, first->slot);
    const size_t width = first->field->width;

    switch (step->kind) {
    case TAM_STEP_SPAN:
        k->range.integers[tam_width_of(width)](mask, values, n, &step->range);
        break;
    case TAM_STEP_LIST:
        k->member.list[tam_width_of(width)](mask, values, n, &step->list);
        break;
    case TAM_STEP_BITSET:
        k->member.bitset[tam_width_of(width)](mask, values, n, &step->bitset);
        break;
    case TAM_STEP_HASHED:
        k->member.bloom[tam_width_of(width)](mask, values, n, &step->hashed.bloom);
        tam_hash_set_probe(&step->hashed, mask, values, n, width);
        break;
    default:
        tam_sorted_ranges_search(&step->sorted, mask, values, n, width);
    }
}

static void run_step(const struct tamis_kernels *k, const struct tam_step *step,
                     const struct tam_cell *first, uint64_t *mask, size_t n)
{
    switch (step->kind) {
    case TAM_STEP_BOOL:
        k->bitmap.logic[step->truth ? TAM_AND : TAM_AND_NOT](mask, first->array->buffers[1],
                                                             first->slot, n);
        break;
    case TAM_STEP_RANGE:
        run_range(k, &step->range, first, mask, n);
        break;
    case TAM_STEP_SPAN:
    case TAM_STEP_LIST:
    case TAM_STEP_BITSET:
    case TAM_STEP_HASHED:
    case TAM_STEP_SORTED:
        run_on_integers(k, step, first, mask, n);
        break;
    case TAM_STEP_SEARCH:
        search(step->set, first, mask, n);
        break;
    }
}

void tam_method_run(const struct tamis_kernels *k, const struct tam_method *method,
                    const struct tam_cell *first, uint64_t *mask, size_t n, uint64_t *scratch)
{
    const size_t words = tam_words(n);

    if (method->n_steps == 1 && !method->negate) {
        run_step(k, method->steps, first, mask, n);
        return;
    }

    uint64_t *hits = scratch,
             *misses = method->negate ? mask : memcpy(scratch + words, mask, words * 8);

    for (size_t i = 0; i < method->n_steps; i++) {
        run_step(k, &method->steps[i], first, memcpy(hits, misses, words * 8), n);
        k->bitmap.logic[TAM_AND_NOT](misses, hits, 0, n);
    }
    if (!method->negate)
        k->bitmap.logic[TAM_AND_NOT](mask, misses, 0, n);
}

bool tam_method_range_of_bits(const struct tam_method *method, const struct tam_field *type,
                              size_t bits, struct tam_range *out)
{
    if (method->n_steps != 1 || method->steps->kind != TAM_STEP_RANGE ||
        type->type == TAM_TYPE_FLOAT)
        return false;

    const struct tam_range *range = &method->steps->range;
    const uint64_t all = tam_low_bits(8 * type->width), most = tam_low_bits(bits);
    uint64_t lo = range->lo.words[0] & all;
    const uint64_t hi = range->hi.words[0] & all;

    /* A range across zero wraps, and no negative value fits unless the bits are all there. */
    if (lo > hi && most < all)
        lo = 0;
    *out = lo > most ? (struct tam_range){{{0}}, {{most}}, !range->negate}
                     : (struct tam_range){{{lo}}, {{TAM_MIN(hi, most)}}, range->negate};
    return true;
}
