#include "filter/plan/method_strings.h"

#include "arrow/strings.h"
#include "base/mask.h"
#include "kernels/string_table.h"

/* Past this many prefixes and ranges, a binary search for each row costs less. */
#define MOST_INTERVALS 24

/* From bench/strings.c, with AVX2. */
enum {
    MATCH_COST = 6,
    NEEDLE_COST = 2,
    LONG_NEEDLE_COST = 12, /* the rows that match its first bytes are compared one by one */
    RANGE_COST = 18,
    TABLE_COST = 40,
    CONTAINS_COST = 30,
    ROW_COST = 400, /* of code that takes a row at a time */
};

struct step {
    enum { LIST, TABLE, PREFIX, RANGE, SEARCH } kind;
    union {
        struct {
            const struct tam_bytes *strings;
            size_t count;
        };
        const struct tam_string_table *table;
        struct tam_string_range range; /* a prefix is its `lo` */
        struct tam_set set;
    };
};

/* A value passes if it passes any step; with `negate`, if it passes none. */
struct tam_string_method {
    bool negate;
    size_t n_steps;
    struct step steps[];
};

static size_t count_strings(struct tam_set set)
{
    size_t count = 0;

    for (size_t i = 0; i < set.count; i++)
        count += tam_interval_is_string(&set.intervals[i]);
    return count;
}

/* One step for all the intervals that hold a single string, or else a search of the whole set. */
static int choose_list(struct tam_arena *arena, struct tam_set set, size_t count, struct step *out,
                       tamis_error *error)
{
    struct tam_bytes *strings = tam_arena_alloc(arena, count, sizeof *strings);

    if (!strings)
        return tam_out_of_memory(error);
    for (size_t i = 0, n = 0; i < set.count; i++)
        if (tam_interval_is_string(&set.intervals[i]))
            strings[n++] = set.intervals[i].start;
    if (count <= TAM_MOST_NEEDLES) {
        *out = (struct step){LIST, .strings = strings, .count = count};
        return 0;
    }

    void *room = tam_arena_alloc(arena, tam_string_table_size(count), 1);

    if (!room)
        return tam_out_of_memory(error);

    const struct tam_string_table *table = tam_string_table_build(room, strings, count);

    *out = table ? (struct step){TABLE, .table = table} : (struct step){SEARCH, .set = set};
    return 0;
}

static float step_cost(const struct step *step)
{
    static const float costs[] = {
        [TABLE] = TABLE_COST, [PREFIX] = MATCH_COST, [RANGE] = RANGE_COST, [SEARCH] = ROW_COST};

    if (step->kind != LIST)
        return costs[step->kind];

    size_t longest = 0;

    for (size_t i = 0; i < step->count; i++)
        longest = TAM_MAX(longest, step->strings[i].size);
    return MATCH_COST + NEEDLE_COST * (float)(step->count - 1) +
           (longest > TAM_VIEW_ROOM ? LONG_NEEDLE_COST : 0);
}

int tam_string_method_choose(struct tam_arena *arena, struct tam_set set,
                             const struct tam_string_method **out, float *cost, tamis_error *error)
{
    /* A set that has both ends is what NOT IN, <> and NOT LIKE leave: the rest is simpler. */
    const bool negate =
        set.count && !set.intervals[0].start.size && !set.intervals[set.count - 1].end.data;

    if (negate)
        TAM_TRY(tam_set_invert(arena, &set, error));

    const size_t n_strings = count_strings(set), n_others = set.count - n_strings;
    const bool search = n_others > MOST_INTERVALS || n_strings >= UINT32_MAX;
    struct tam_string_method *method = tam_arena_alloc(
        arena, 1, sizeof *method + (1 + (search ? 0 : n_others)) * sizeof(struct step));

    if (!method)
        return tam_out_of_memory(error);
    method->negate = negate;
    if (search)
        method->steps[method->n_steps++] = (struct step){SEARCH, .set = set};
    else if (n_strings)
        TAM_TRY(choose_list(arena, set, n_strings, &method->steps[method->n_steps++], error));
    for (size_t i = 0; i < set.count && method->steps->kind != SEARCH; i++) {
        const struct tam_interval *interval = &set.intervals[i];

        if (!tam_interval_is_string(interval))
            method->steps[method->n_steps++] =
                (struct step){tam_interval_is_prefix(interval) ? PREFIX : RANGE,
                              .range = {interval->start, interval->end}};
    }
    *out = method;
    *cost = 0;
    for (size_t i = 0; i < method->n_steps; i++)
        *cost += step_cost(&method->steps[i]);
    return 0;
}

static void run_step(const struct tamis_kernels *k, const struct step *step,
                     const struct tam_strings *s, uint64_t *mask, size_t n)
{
    switch (step->kind) {
    case LIST:
        k->strings.equal(mask, s, n, step->strings, step->count);
        break;
    case TABLE:
        k->strings.in(mask, s, n, step->table);
        break;
    case PREFIX:
        k->strings.start(mask, s, n, step->range.lo);
        break;
    case RANGE:
        k->strings.within(mask, s, n, &step->range);
        break;
    case SEARCH:
        for (size_t i = tam_next_set(mask, 0, n); i < n; i = tam_next_set(mask, i + 1, n))
            if (!tam_set_contains(step->set, tam_string_at(s, i, s->layout)))
                tam_clear_bit(mask, i);
        break;
    }
}

void tam_string_method_run(const struct tamis_kernels *k, const struct tam_string_method *method,
                           const struct tam_strings *s, uint64_t *mask, size_t n, uint64_t *scratch)
{
    const size_t words = tam_words(n);

    if (method->n_steps == 1 && !method->negate) {
        run_step(k, method->steps, s, mask, n);
        return;
    }

    uint64_t *hits = scratch;
    uint64_t *misses = method->negate ? mask : memcpy(scratch + words, mask, words * 8);

    for (size_t i = 0; i < method->n_steps; i++) {
        run_step(k, &method->steps[i], s, memcpy(hits, misses, words * 8), n);
        k->bitmap.logic[TAM_AND_NOT](misses, hits, 0, n);
    }
    if (!method->negate)
        k->bitmap.logic[TAM_AND_NOT](mask, misses, 0, n);
}

float tam_like_cost(const struct tam_like *like)
{
    const bool anchored = like->prefix.size || like->suffix.size;
    const float first = anchored ? MATCH_COST : like->infix.size ? CONTAINS_COST : ROW_COST;

    /* The first kernel is guessed to leave a tenth of the rows. */
    return first + (like->shape == TAM_LIKE_GENERAL ? 0.1f * ROW_COST : 0);
}

void tam_like_run(const struct tamis_kernels *k, const struct tam_like *like,
                  const struct tam_strings *s, uint64_t *mask, size_t n)
{
    if (like->prefix.size)
        k->strings.start(mask, s, n, like->prefix);
    if (like->suffix.size)
        k->strings.end(mask, s, n, like->suffix);
    if (like->infix.size)
        k->strings.contain(mask, s, n, like->infix);
    if (like->shape != TAM_LIKE_GENERAL)
        return;
    if (like->next_infix.size)
        k->strings.contain(mask, s, n, like->next_infix);
    for (size_t i = tam_next_set(mask, 0, n); i < n; i = tam_next_set(mask, i + 1, n))
        if (!tam_text_matches(TAMIS_OP_LIKE, tam_string_at(s, i, s->layout), like->pattern,
                              like->escape, like->by_code_point))
            tam_clear_bit(mask, i);
}

_Static_assert(TAM_LESS == 1 && TAM_EQUAL == 2 && TAM_GREATER == 4, "as the kernel takes them");

void tam_string_pair_run(const struct tamis_kernels *k, const struct tam_cell *a,
                         const struct tam_cell *b, unsigned relations, uint64_t *mask, size_t n)
{
    if (tam_mask_is_empty(mask, n))
        return;

    const struct tam_strings x = tam_strings_at(a->field, a->array, a->slot, n);
    const struct tam_strings y = tam_strings_at(b->field, b->array, b->slot, n);

    k->strings.pair(mask, &x, &y, n, relations);
}
