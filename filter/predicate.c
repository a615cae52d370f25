/* Prepares the public predicates. Each becomes a set of keys, as a filter's test does, and so gets
 * the same choice of methods. */
#include "filter/predicate.h"

#include <stdlib.h>

#include "base/mask.h"
#include "filter/value/key.h"

static int new_predicate(const tamis_kernels *kernels, tamis_predicate **out, tamis_error *error)
{
    if (!(*out = calloc(1, sizeof **out)))
        return tam_out_of_memory(error);
    (*out)->kernels = *kernels;
    return 0;
}

static int hand_over(int status, tamis_predicate **out)
{
    if (status) {
        tamis_predicate_free(*out);
        *out = NULL;
    }
    return status;
}

/* Numbers */

/* The intervals of a set of numbers, with room for the keys of their ends. */
struct collector {
    tamis_predicate *predicate;
    struct tam_set set;
    uint8_t *keys;
};

static int begin_numbers(struct collector *c, const tamis_kernels *kernels, tamis_number type,
                         size_t most_intervals, tamis_predicate **out, tamis_error *error)
{
    static const enum tam_type types[] = {
        [TAM_UNSIGNED] = TAM_TYPE_UINT, [TAM_SIGNED] = TAM_TYPE_INT, [TAM_FLOAT] = TAM_TYPE_FLOAT};

    *out = NULL;
    TAM_TRY(tam_number_check(type, error));
    TAM_TRY(new_predicate(kernels, out, error));

    tamis_predicate *p = *out;
    const struct tam_number_type number = tam_number_types[type];

    p->type = type;
    p->field = (struct tam_field){
        .type = types[number.order], .layout = TAM_LAYOUT_FIXED, .width = number.width};
    *c = (struct collector){
        p,
        {tam_arena_alloc(&p->arena, most_intervals + 1, sizeof *c->set.intervals), 0},
        tam_arena_alloc(&p->arena, most_intervals + 1, 2 * number.width)};
    return c->set.intervals && c->keys ? 0 : tam_out_of_memory(error);
}

static struct tam_bytes add_key(struct collector *c, const struct tam_value *value, bool next)
{
    const struct tam_field *field = &c->predicate->field;
    uint8_t room[TAM_MAX_KEY], *key = c->keys, any = 0;
    bool carry = next;

    tam_key_of(field, (struct tam_bytes){(const uint8_t *)value, field->width}, room);
    for (size_t i = field->width; i--;) {
        key[i] = (uint8_t)(room[i] + carry);
        carry &= !key[i];
        any |= key[i];
    }
    c->keys += field->width;
    return carry ? TAM_NO_KEY : any ? (struct tam_bytes){key, field->width} : TAM_FIRST_KEY;
}

static void add_range(struct collector *c, const void *lo, const void *hi)
{
    const struct tam_number_type type = tam_number_types[c->predicate->type];
    struct tam_range range = {0};

    memcpy(&range.lo, lo, type.width);
    memcpy(&range.hi, hi, type.width);
    if (tam_range_is_empty(&range, type))
        return;
    c->set.intervals[c->set.count].start = add_key(c, &range.lo, false);
    c->set.intervals[c->set.count++].end = add_key(c, &range.hi, true);
}

static void find_shortcuts(tamis_predicate *p)
{
    const struct tam_selection_slots *slots = &p->kernels.selection;
    const struct tam_method *method = p->method;
    uint32_t values[256];

    if (method->n_steps == 1 && method->steps->kind == TAM_STEP_RANGE) {
        p->is_range = true;
        p->range = method->steps->range;
        p->listed_range =
            (p->field.type == TAM_TYPE_FLOAT ? slots->float_range
                                             : slots->integer_range)[tam_width_of(p->field.width)];
    }
    if (p->type != TAMIS_NUMBER_UINT32)
        return;
    for (uint32_t i = 0; i < TAM_COUNT(values); i++)
        values[i] = i;
    tam_mask_fill(p->small_values, TAM_COUNT(values));
    tam_predicate_test_numbers(p, p->small_values, values, TAM_COUNT(values));
}

static int finish_numbers(const struct collector *c, tamis_error *error)
{
    tamis_predicate *p = c->predicate;

    TAM_TRY(tam_method_choose(&p->arena, &p->kernels.costs, &p->field,
                              tam_set_unite(c->set.intervals, c->set.count), &p->method, error));
    find_shortcuts(p);
    return 0;
}

static int prepare_ranges(const tamis_kernels *kernels, tamis_number type, const uint8_t *los,
                          const uint8_t *his, size_t count, tamis_predicate **out,
                          tamis_error *error)
{
    struct collector c;

    TAM_TRY(begin_numbers(&c, kernels, type, count, out, error));
    for (size_t i = 0, width = c.predicate->field.width; i < count; i++)
        add_range(&c, los + i * width, his + i * width);
    return finish_numbers(&c, error);
}

int tamis_predicate_range(const tamis_kernels *kernels, tamis_number type, const void *lo,
                          const void *hi, tamis_predicate **out, tamis_error *error)
{
    return hand_over(prepare_ranges(kernels, type, lo, hi, 1, out, error), out);
}

int tamis_predicate_set(const tamis_kernels *kernels, tamis_number type, const void *values,
                        size_t count, tamis_predicate **out, tamis_error *error)
{
    return hand_over(prepare_ranges(kernels, type, values, values, count, out, error), out);
}

static int prepare_codes(const tamis_kernels *kernels, tamis_number type, const uint8_t *passing,
                         size_t count, tamis_predicate **out, tamis_error *error)
{
    struct collector c;

    TAM_TRY(begin_numbers(&c, kernels, type, kernels->bitmap.count(passing, 0, count), out, error));

    const struct tam_number_type code = tam_number_types[type];

    if (code.order == TAM_FLOAT || code.width > 8)
        return TAM_FAIL(error, EINVAL, "codes must be integers of up to 64 bits");
    if (count && count - 1 > tam_low_bits(8 * code.width - (code.order == TAM_SIGNED)))
        return TAM_FAIL(error, EINVAL, "codes of %zu bits cannot number %zu entries",
                        8 * code.width, count);
    for (uint64_t first = 0, last; first < count; first = last + 1) {
        last = first;
        if (!tam_bit(passing, first))
            continue;
        while (last + 1 < count && tam_bit(passing, last + 1))
            last++;
        add_range(&c, &first, &last);
    }
    return finish_numbers(&c, error);
}

int tamis_predicate_codes(const tamis_kernels *kernels, tamis_number type, const uint8_t *passing,
                          size_t count, tamis_predicate **out, tamis_error *error)
{
    return hand_over(prepare_codes(kernels, type, passing, count, out, error), out);
}

/* Strings */

static int copy_string(tamis_predicate *p, tamis_string string, struct tam_interval *out,
                       tamis_error *error)
{
    return tam_string_interval(
        &p->arena, (struct tam_bytes){(const uint8_t *)string.data, string.size}, out, error);
}

static int prepare_intervals(tamis_predicate *p, tamis_match match, const tamis_string *strings,
                             size_t count, tamis_error *error)
{
    struct tam_interval *intervals = tam_arena_alloc(&p->arena, count + 1, sizeof *intervals);
    float cost;

    if (!intervals)
        return tam_out_of_memory(error);
    for (size_t i = 0; i < count; i++) {
        TAM_TRY(copy_string(p, strings[i], &intervals[i], error));
        if (match == TAMIS_MATCH_PREFIX)
            TAM_TRY(tam_prefix_interval(&p->arena, intervals[i].start, &intervals[i], error));
    }
    if (match == TAMIS_MATCH_BETWEEN) {
        intervals[0].end = intervals[1].end;
        count = tam_bytes_compare(intervals[0].start, intervals[1].start) <= 0;
    }
    return tam_string_method_choose(&p->arena, tam_set_unite(intervals, count), &p->string_method,
                                    &cost, error);
}

static int prepare_strings(const tamis_kernels *kernels, tamis_match match,
                           const tamis_string *strings, size_t count, tamis_predicate **out,
                           tamis_error *error)
{
    const bool is_search = match == TAMIS_MATCH_SUFFIX || match == TAMIS_MATCH_CONTAINS;
    const size_t needed = is_search ? 1 : match == TAMIS_MATCH_BETWEEN ? 2 : count;

    *out = NULL;
    if ((size_t)match > TAMIS_MATCH_BETWEEN)
        return TAM_FAIL(error, EINVAL, "the match is not a value of tamis_match");
    if (count != needed)
        return TAM_FAIL(error, EINVAL, "the count of strings must be %zu for this match, not %zu",
                        needed, count);
    TAM_TRY(new_predicate(kernels, out, error));

    tamis_predicate *p = *out;
    struct tam_interval needle;

    p->is_on_strings = true;
    if (!is_search)
        return prepare_intervals(p, match, strings, count, error);
    p->like.shape = TAM_LIKE_ONE_PART;
    TAM_TRY(copy_string(p, *strings, &needle, error));
    *(match == TAMIS_MATCH_SUFFIX ? &p->like.suffix : &p->like.infix) = needle.start;
    return 0;
}

int tamis_predicate_strings(const tamis_kernels *kernels, tamis_match match,
                            const tamis_string *strings, size_t count, tamis_predicate **out,
                            tamis_error *error)
{
    return hand_over(prepare_strings(kernels, match, strings, count, out, error), out);
}

void tamis_predicate_negate(tamis_predicate *predicate)
{
    predicate->negate = !predicate->negate;
    predicate->range.negate = !predicate->range.negate;
    for (size_t w = 0; w < TAM_COUNT(predicate->small_values); w++)
        predicate->small_values[w] = ~predicate->small_values[w];
}

void tamis_predicate_free(tamis_predicate *predicate)
{
    if (predicate)
        tam_arena_free(&predicate->arena);
    free(predicate);
}
