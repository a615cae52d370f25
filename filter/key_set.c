/* The set of <tamis/join.h>. Unlike an IN list, a large one is never sorted. */
#include <tamis/join.h>

#include <stdlib.h>

#include "filter/plan/method.h"
#include "filter/plan/method_strings.h"
#include "filter/term/membership.h"
#include "filter/value/floats.h"
#include "filter/value/key.h"
#include "kernels/string_table.h"

/* Up to this many keys are sorted, which lets any method be chosen. */
enum { FEW_KEYS = 4096 };

/* A bitset with this many bits for each key is as large as a hash table. */
enum { MOST_BITS_PER_KEY = 128 };

struct tamis_set {
    struct tam_membership membership;
    /* One of these three tests the keys. */
    const struct tam_method *method;
    const struct tam_string_method *string_method;
    const struct tam_string_table *table;

    size_t count;
    struct tam_bytes *strings;
    uint64_t *words; /* only while it is built */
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
    else if (set->table)
        strip->kernels->strings.in(keys->rows, &keys->strings, strip->n, set->table);
    else
        tam_string_method_run(strip->kernels, set->string_method, &keys->strings, keys->rows,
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

static int add_strings(struct tam_membership *membership, const struct tam_key_strip *keys)
{
    tamis_set *set = (tamis_set *)membership;

    for (size_t i = tam_next_key(keys, 0); i < keys->strip->n; i = tam_next_key(keys, i + 1)) {
        struct tam_bytes key = tam_key_string(keys, i);

        if (!(key.data = tam_arena_copy(&membership->arena, key.data, key.size)))
            return ENOMEM;
        set->strings[set->count++] = key;
    }
    return 0;
}

/* `kernels` are only for words. */
static int choose_by_sorting(tamis_set *set, const struct tamis_kernels *kernels,
                             tamis_error *error)
{
    struct tam_arena *arena = &set->membership.arena;
    struct tam_interval *intervals = tam_arena_alloc(arena, set->count, sizeof *intervals);

    if (!intervals)
        return tam_out_of_memory(error);
    for (size_t i = 0; i < set->count; i++)
        TAM_TRY(set->strings
                    ? tam_string_interval(arena, set->strings[i], &intervals[i], error)
                    : tam_ordinal_interval(arena, &word_type, tam_wide_of((int64_t)set->words[i]),
                                           &intervals[i], error));

    const struct tam_set sorted = tam_set_unite(intervals, set->count);

    return set->strings
               ? tam_string_method_choose(arena, sorted, &set->string_method, &(float){0}, error)
               : tam_method_choose(arena, &kernels->costs, &word_type, sorted, &set->method, error);
}

static bool fill_bitset(tamis_set *set, uint64_t base, uint64_t size, struct tam_bitset *out)
{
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
    struct tam_extremes extremes = {0};
    const bool is_signed = self->form != TAM_KEYS_UNSIGNED;

    TAM_TRY(tam_kernels_init(&kernels, TAMIS_ISA_BEST, error));
    if (set->count)
        kernels.minmax.numbers[is_signed ? TAM_SIGNED : TAM_UNSIGNED][TAM_W64](
            &extremes, set->words, NULL, 0, set->count);

    const uint64_t least = extremes.min.words[0], greatest = extremes.max.words[0];
    const bool has_nan = self->form == TAM_KEYS_FLOAT && (int64_t)greatest > tam_float_infinity(8);

    self->has_bounds = set->count && !has_nan;
    self->least = tam_wide_load(&least, sizeof least, is_signed);
    self->greatest = tam_wide_load(&greatest, sizeof greatest, is_signed);
    if (set->count <= FEW_KEYS)
        return choose_by_sorting(set, &kernels, error);

    const bool is_dense =
        greatest - least < TAM_MIN(MOST_BITS_PER_KEY * set->count, TAM_LARGEST_BITSET);
    struct tam_method *method = tam_arena_alloc(&self->arena, 1, sizeof *method);
    struct tam_step *step = tam_arena_alloc(&self->arena, 1, sizeof *step);

    if (!method || !step ||
        !(is_dense ? fill_bitset(set, least, greatest - least + 1, &step->bitset)
                   : tam_hash_set_init(&self->arena, &step->hashed, set->words, set->count,
                                       word_type.width)))
        return tam_out_of_memory(error);
    step->kind = is_dense ? TAM_STEP_BITSET : TAM_STEP_HASHED;
    *method = (struct tam_method){step, .n_steps = 1};
    set->method = method;
    return !is_dense && step->hashed.has_many_collisions ? choose_by_sorting(set, &kernels, error)
                                                         : 0;
}

static int build_of_words(tamis_set *set, const struct ArrowArray *keys, tamis_error *error)
{
    struct tam_membership *self = &set->membership;

    if (!(set->words = calloc((size_t)keys->length + 1, sizeof *set->words)))
        return tam_out_of_memory(error);

    int status = tam_membership_read(self, keys, add_words, &self->has_null, error);

    if (!status)
        status = choose_for_words(set, error);
    free(set->words);
    return status;
}

static void find_wide_bounds(tamis_set *set)
{
    struct tam_membership *self = &set->membership;

    for (size_t i = 0; i < set->count; i++) {
        const struct tam_wide key = tam_wide_load(set->strings[i].data, TAM_MAX_KEY, true);

        if (!i || tam_wide_less(key, self->least))
            self->least = key;
        if (!i || tam_wide_less(self->greatest, key))
            self->greatest = key;
    }
    self->has_bounds = set->count;
}

static int build_of_strings(tamis_set *set, const struct ArrowArray *keys, tamis_error *error)
{
    struct tam_membership *self = &set->membership;

    if (!(set->strings = tam_arena_alloc(&self->arena, (size_t)keys->length, sizeof *set->strings)))
        return tam_out_of_memory(error);
    TAM_TRY(tam_membership_read(self, keys, add_strings, &self->has_null, error));
    if (self->form == TAM_KEYS_WIDE)
        find_wide_bounds(set);
    if (set->count > FEW_KEYS && set->count < UINT32_MAX) {
        void *room = tam_arena_alloc(&self->arena, tam_string_table_size(set->count), 1);

        if (!room)
            return tam_out_of_memory(error);
        set->table = tam_string_table_build(room, set->strings, set->count);
    }
    return set->table ? 0 : choose_by_sorting(set, NULL, error);
}

/* Most decimals fit a word whatever their type, so that is tried first. */
static int build(tamis_set *set, const struct ArrowArray *keys, tamis_error *error)
{
    struct tam_membership *self = &set->membership;

    TAM_TRY(tam_array_check(self->field, keys, 0, error));
    self->is_empty = !keys->length;
    if (self->form != TAM_KEYS_BYTES) {
        const int status = build_of_words(set, keys, error);

        if (status != EOVERFLOW)
            return status;
        self->form = TAM_KEYS_WIDE;
        set->count = 0;
    }
    return build_of_strings(set, keys, error);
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
