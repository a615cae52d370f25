/* The set of <tamis/join.h>. Unlike an IN list, a large set of numbers is never sorted. */
#include <tamis/join.h>

#include <stdlib.h>

#include "filter/plan/method.h"
#include "filter/plan/method_strings.h"
#include "filter/term/membership.h"
#include "filter/value/key.h"

/* Up to this many keys are sorted, which lets any method be chosen. */
enum { FEW_KEYS = 4096 };

/* A bitset with this many bits for each key is as large as a hash table. */
enum { MOST_BITS_PER_KEY = 128 };

struct tamis_set {
    struct tam_membership membership;
    const struct tam_method *method;
    const struct tam_string_method *string_method;

    /* While it is built. */
    size_t count;
    uint64_t *words;
    struct tam_interval *intervals;
};

static const struct tam_field word_type = {
    .type = TAM_TYPE_INT, .layout = TAM_LAYOUT_FIXED, .width = sizeof(uint64_t)};

static int probe(struct tam_membership *membership, const struct tam_key_strip *keys)
{
    const tamis_set *set = (const tamis_set *)membership;
    const struct tam_strip *strip = keys->strip;
    const struct ArrowArray array = {.buffers = (const void *[]){NULL, keys->words}};
    uint64_t scratch[2 * TAM_STRIP_ROWS / 64];

    if (keys->words)
        tam_method_run(strip->kernels, set->method, &(struct tam_cell){&word_type, &array, 0},
                       keys->rows, strip->n, scratch);
    else
        tam_string_method_run(strip->kernels, set->string_method, keys->strings, keys->rows,
                              strip->n, scratch);
    return 0;
}

static int add_words(struct tam_membership *membership, const struct tam_key_strip *keys)
{
    tamis_set *set = (tamis_set *)membership;
    size_t count = set->count;

    for (size_t w = 0; w < tam_words(keys->strip->n); w++)
        for (uint64_t left = keys->rows[w]; left; left &= left - 1)
            set->words[count++] = keys->words[64 * w + tam_lowest_bit(left)];
    set->count = count;
    return 0;
}

/* The string after any string is that string and a NUL, which the arena puts there. */
static int add_strings(struct tam_membership *membership, const struct tam_key_strip *keys)
{
    tamis_set *set = (tamis_set *)membership;
    const size_t n = keys->strip->n;

    for (size_t i = tam_next_set(keys->rows, 0, n); i < n; i = tam_next_set(keys->rows, i + 1, n)) {
        const struct tam_bytes key = tam_string_at(keys->strings, i, keys->strings->layout);
        const uint8_t *copy = tam_arena_copy(&membership->arena, key.data, key.size);

        if (!copy)
            return ENOMEM;
        set->intervals[set->count++] =
            (struct tam_interval){{copy, key.size}, {copy, key.size + 1}};
    }
    return 0;
}

static int choose_by_sorting(tamis_set *set, const struct tamis_kernels *kernels,
                             tamis_error *error)
{
    struct tam_arena *arena = &set->membership.arena;
    struct tam_interval *intervals = tam_arena_alloc(arena, set->count, sizeof *intervals);
    uint8_t *room = tam_arena_alloc(arena, set->count, 2 * word_type.width);

    if (!intervals || !room)
        return tam_out_of_memory(error);
    for (size_t i = 0; i < set->count; i++, room += 2 * word_type.width) {
        const tam_int128 key = (int64_t)set->words[i];

        intervals[i] = (struct tam_interval){
            tam_bound_at(&word_type, tam_wide_of(key), room),
            tam_bound_at(&word_type, tam_wide_of(key + 1), room + word_type.width)};
    }
    return tam_method_choose(arena, &kernels->costs, &word_type,
                             tam_set_unite(intervals, set->count), &set->method, error);
}

static bool fill_bitset(tamis_set *set, struct tam_bitset *out)
{
    const uint64_t base = set->membership.least, size = set->membership.greatest - base + 1;
    uint64_t *bits = tam_arena_alloc(&set->membership.arena, tam_words(size + 1), sizeof *bits);

    for (size_t i = 0, n = bits ? set->count : 0; i < n; i++)
        tam_set_bit(bits, set->words[i] - base);
    *out = (struct tam_bitset){bits, base, (uint32_t)size, false};
    return bits;
}

static int choose_for_words(tamis_set *set, tamis_error *error)
{
    struct tam_membership *self = &set->membership;
    struct tamis_kernels kernels;
    struct tam_extremes extremes;

    TAM_TRY(tam_kernels_init(&kernels, TAMIS_ISA_BEST, error));
    if ((self->has_bounds = set->count)) {
        kernels.minmax.numbers[self->is_unsigned ? TAM_UNSIGNED : TAM_SIGNED][TAM_W64](
            &extremes, set->words, NULL, 0, set->count);
        self->least = extremes.min.words[0];
        self->greatest = extremes.max.words[0];
    }
    if (set->count <= FEW_KEYS)
        return choose_by_sorting(set, &kernels, error);

    const bool is_dense =
        self->greatest - self->least < TAM_MIN(MOST_BITS_PER_KEY * set->count, TAM_LARGEST_BITSET);
    struct tam_method *method = tam_arena_alloc(&self->arena, 1, sizeof *method);
    struct tam_step *step = tam_arena_alloc(&self->arena, 1, sizeof *step);

    if (!method || !step ||
        !(is_dense ? fill_bitset(set, &step->bitset)
                   : tam_hash_set_init(&self->arena, &step->hashed, set->words, set->count,
                                       word_type.width)))
        return tam_out_of_memory(error);
    step->kind = is_dense ? TAM_STEP_BITSET : TAM_STEP_HASHED;
    *method = (struct tam_method){step, .n_steps = 1};
    set->method = method;
    return !is_dense && step->hashed.has_many_collisions ? choose_by_sorting(set, &kernels, error)
                                                         : 0;
}

static int build(tamis_set *set, const struct ArrowArray *keys, tamis_error *error)
{
    struct tam_membership *self = &set->membership;

    TAM_TRY(tam_array_check(self->field, keys, 0, error));
    self->is_empty = !keys->length;
    if (tam_term_is_bytes(self->keys)) {
        if (!(set->intervals =
                  tam_arena_alloc(&self->arena, (size_t)keys->length, sizeof *set->intervals)))
            return tam_out_of_memory(error);
        TAM_TRY(tam_membership_read(self, keys, add_strings, &self->has_null, error));
        return tam_string_method_choose(&self->arena, tam_set_unite(set->intervals, set->count),
                                        &set->string_method, &(float){0}, error);
    }
    if (!(set->words = calloc((size_t)keys->length + 1, sizeof *set->words)))
        return tam_out_of_memory(error);

    int status = tam_membership_read(self, keys, add_words, &self->has_null, error);

    if (!status)
        status = choose_for_words(set, error);
    free(set->words);
    return status;
}

int tamis_set_new(const struct ArrowSchema *type, const struct ArrowArray *keys, tamis_set **out,
                  tamis_error *error)
{
    struct tam_membership *membership;
    int status = tam_membership_new(sizeof **out, type, probe, &membership, error);

    *out = (tamis_set *)membership;
    if (status || (status = build(*out, keys, error))) {
        tamis_set_free(*out);
        *out = NULL;
    }
    return status;
}

void tamis_set_free(tamis_set *set)
{
    tam_release((struct tam_ref *)set);
}

tamis_expr *tamis_expr_set(tamis_builder *builder, tamis_set *set)
{
    return tam_expr_membership(builder, (struct tam_membership *)set);
}
