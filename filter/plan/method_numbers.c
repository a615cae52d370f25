/* Chooses the steps of a method for a set of several intervals of fixed-width values, based on how
 * many there are and how far they spread. Values are treated as the integers with the same bits, so
 * floats need no kernels of their own. */
#include <stdlib.h>

#include "base/mask.h"
#include "filter/plan/method.h"
#include "filter/value/key.h"
#include "kernels/value.h"

/* A span of up to this many values counts as that many points. */
#define LONGEST_POINTS 8

/* A bitset may have this many bits for each span, within these limits. */
#define BITS_PER_SPAN    1024
#define SURE_BITSET      (UINT64_C(1) << 16)
#define MOST_LISTED      32
#define MOST_RANGE_STEPS 64

/* In steps of scalar code, for one row. */
#define PROBE_STEPS  1.0f /* on a guess that one row in five is a member */
#define SORTED_STEPS 5.5f

/* The cost of joining a step's result to the others', for one row. */
#define STEP_COST 0.3f

/* The integers from `first` to `first + extent`. */
struct span {
    uint64_t first, extent;
    const struct tam_interval *beyond_64; /* if the ends need more bits: only it has them all */
};

/* In rising order. */
struct spans {
    struct span *items;
    size_t count;
};

struct chooser {
    struct tam_arena *arena;
    const struct tam_member_costs *costs;
    const struct tam_field *type;
    struct tam_method *method;
    tamis_error *error;
};

static void add_span(struct spans *spans, uint64_t first, uint64_t last)
{
    spans->items[spans->count++] = (struct span){first, last - first, NULL};
}

/* An interval around zero is two spans, and the negative ones are in the reverse order. */
static void add_float_spans(struct spans *spans, const struct tam_field *type, struct tam_set set)
{
    const uint64_t sign = tam_sign_bit(type->width);

    for (size_t i = set.count; i--;) {
        const struct tam_range range = tam_interval_range(type, &set.intervals[i]);
        const int64_t lo = tam_float_rank(range.lo.words[0], type->width);
        const int64_t hi = tam_float_rank(range.hi.words[0], type->width);

        if (lo <= 0)
            add_span(spans, (uint64_t)-TAM_MIN(hi, 0) - sign, (uint64_t)-lo - sign);
    }
    for (size_t i = 0; i < set.count; i++) {
        const struct tam_range range = tam_interval_range(type, &set.intervals[i]);
        const int64_t lo = tam_float_rank(range.lo.words[0], type->width);
        const int64_t hi = tam_float_rank(range.hi.words[0], type->width);

        if (hi >= 0)
            add_span(spans, (uint64_t)TAM_MAX(lo, 0), (uint64_t)hi);
    }
}

static void add_integer_spans(struct spans *spans, const struct tam_field *type, struct tam_set set)
{
    for (size_t i = 0; i < set.count; i++) {
        const struct tam_range range = tam_interval_range(type, &set.intervals[i]);

        if (tam_fits_64(&range.lo, type->width) && tam_fits_64(&range.hi, type->width))
            add_span(spans, range.lo.words[0], range.hi.words[0]);
        else
            spans->items[spans->count++] =
                (struct span){0, tam_interval_span(type, &set.intervals[i]), &set.intervals[i]};
    }
}

static struct tam_range range_of(const struct chooser *c, const struct span *span)
{
    const uint64_t lo = span->first, hi = lo + span->extent, x = -(lo >> 63), y = -(hi >> 63);

    return span->beyond_64 ? tam_interval_range(c->type, span->beyond_64)
                           : (struct tam_range){{{lo, x, x, x}}, {{hi, y, y, y}}, false};
}

/* From the first value to the last; UINT64_MAX if they do not lie within 64 bits. */
static uint64_t extent_of(struct spans spans)
{
    const struct span *last = &spans.items[spans.count - 1];

    return spans.items->beyond_64 || last->beyond_64
               ? UINT64_MAX
               : last->first + last->extent - spans.items->first;
}

/* SIZE_MAX if a span is too long to count as points. */
static size_t count_points(struct spans spans)
{
    size_t count = 0;

    for (size_t i = 0; i < spans.count; i++) {
        if (spans.items[i].extent >= LONGEST_POINTS)
            return SIZE_MAX;
        count += spans.items[i].extent + 1;
    }
    return count;
}

static void write_points(const struct chooser *c, struct spans spans, uint8_t *out, size_t size)
{
    for (size_t i = 0; i < spans.count; i++) {
        struct tam_value value = range_of(c, &spans.items[i]).lo;

        for (size_t j = 0; j <= spans.items[i].extent; j++, out += size) {
            memcpy(out, &value, size);
            tam_limbs_multiply_add(value.words, TAM_COUNT(value.words), 1, 1);
        }
    }
}

static int add_step(const struct chooser *c, struct tam_step step)
{
    struct tam_method *method = c->method;

    if (!(method->steps = tam_arena_grow(c->arena, method->steps, method->n_steps, sizeof step)))
        return tam_out_of_memory(c->error);
    method->steps[method->n_steps++] = step;
    return 0;
}

static int add_ranges(const struct chooser *c, struct spans spans)
{
    for (size_t i = 0; i < spans.count; i++)
        TAM_TRY(
            add_step(c, (struct tam_step){TAM_STEP_SPAN, .range = range_of(c, &spans.items[i])}));
    return 0;
}

/* Values of 8 bytes are compared by their low halves, if the members share the high one. */
static bool by_32_bits(struct spans spans, size_t width)
{
    const uint64_t first = spans.items->first;

    return width == 4 || (width == 8 && first >> 32 == (first + extent_of(spans)) >> 32);
}

static float plain_list_cost(const struct chooser *c, struct spans spans, size_t n_points)
{
    const size_t width = c->type->width, lane = by_32_bits(spans, width) ? 4 : width;

    return (float)width / 4 + (float)(n_points * lane) / 4 * c->costs->compare;
}

/* The places in which the points can be arranged, or 0. */
static size_t list_places(const struct chooser *c, struct spans spans, size_t n_points)
{
    if (!by_32_bits(spans, c->type->width) || n_points > tam_most_arranged(c->costs->list_places))
        return 0;
    return n_points <= TAM_FEWEST_PLACES ? TAM_FEWEST_PLACES : c->costs->list_places;
}

static int add_list_in(const struct chooser *c, struct spans spans, size_t places)
{
    const size_t count = count_points(spans);
    uint64_t *values = tam_arena_alloc(c->arena, count + places, sizeof *values);
    struct tam_list list = {values, count, false, 0};

    if (!values)
        return tam_out_of_memory(c->error);
    write_points(c, spans, (uint8_t *)values, sizeof *values);
    if (places)
        tam_list_arrange(&list, places, values + count);
    return add_step(c, (struct tam_step){TAM_STEP_LIST, .list = list});
}

static int add_plain_list(const struct chooser *c, struct spans spans)
{
    return add_list_in(c, spans, 0);
}

static int add_arranged_list(const struct chooser *c, struct spans spans)
{
    return add_list_in(c, spans, list_places(c, spans, count_points(spans)));
}

static int add_bitset(const struct chooser *c, struct spans spans)
{
    const uint64_t base = spans.items->first, size = extent_of(spans) + 1;
    uint64_t *bits = tam_arena_alloc(c->arena, tam_words(size + 1), sizeof *bits);

    if (!bits)
        return tam_out_of_memory(c->error);
    for (const struct span *span = spans.items; span < spans.items + spans.count; span++)
        tam_mask_assign(bits, span->first - base, span->first - base + span->extent + 1, true);
    return add_step(
        c, (struct tam_step){TAM_STEP_BITSET, .bitset = {bits, base, (uint32_t)size, false}});
}

static int add_sorted(const struct chooser *c, struct spans spans)
{
    uint64_t *firsts = tam_arena_alloc(c->arena, spans.count, 2 * sizeof *firsts);

    if (!firsts)
        return tam_out_of_memory(c->error);

    uint64_t *lasts = firsts + spans.count;
    struct tam_sorted_ranges sorted = {firsts, lasts, spans.items->first, .count = spans.count};

    for (size_t i = 0; i < spans.count; i++) {
        firsts[i] = spans.items[i].first - sorted.base;
        lasts[i] = firsts[i] + spans.items[i].extent;
    }
    if (!tam_sorted_ranges_index(c->arena, &sorted))
        return tam_out_of_memory(c->error);
    return add_step(c, (struct tam_step){TAM_STEP_SORTED, .sorted = sorted});
}

static int add_hashed(const struct chooser *c, struct spans spans)
{
    const size_t count = count_points(spans), width = c->type->width;
    uint8_t *members = malloc(count * width);
    struct tam_step step = {.kind = TAM_STEP_HASHED};

    if (!members)
        return tam_out_of_memory(c->error);
    write_points(c, spans, members, width);

    const bool built = tam_hash_set_init(c->arena, &step.hashed, members, count, width);

    free(members);
    if (!built)
        return tam_out_of_memory(c->error);
    if (!step.hashed.has_many_collisions)
        return add_step(c, step);
    return width <= 8 || extent_of(spans) < UINT64_MAX ? add_sorted(c, spans) : ENOTSUP;
}

/* `add` gives ENOTSUP if only a search among the keys will do. */
struct choice {
    int (*add)(const struct chooser *c, struct spans spans);
    float cost;
};

static void consider(struct choice *best, struct choice other)
{
    if (other.cost < best->cost)
        *best = other;
}

static int add_nothing(const struct chooser *c, struct spans spans)
{
    (void)c;
    return spans.count ? ENOTSUP : 0;
}

static struct choice cheapest(const struct chooser *c, struct spans spans)
{
    struct choice best = {add_nothing, spans.count ? 1e6f : 0};

    if (!spans.count)
        return best;

    const uint64_t extent = extent_of(spans);
    const uint64_t most_bits =
        TAM_MIN(SURE_BITSET + BITS_PER_SPAN * spans.count, TAM_LARGEST_BITSET);
    const size_t n_points = count_points(spans), width = c->type->width;
    const struct tam_member_costs *costs = c->costs;
    /* The costs are for values of 4 bytes, and wider ones take longer to read. */
    const float read = (float)width / 4, wider = TAM_MAX(read - 1, 0);
    const size_t places = list_places(c, spans, n_points);
    const float arranged =
        places > TAM_FEWEST_PLACES ? costs->register_bitset : costs->arranged_list;
    const float probe = costs->fetch + PROBE_STEPS * costs->scalar_step;

    if (spans.count <= MOST_RANGE_STEPS)
        consider(&best, (struct choice){add_ranges, (float)spans.count * (read + STEP_COST)});
    if (n_points <= MOST_LISTED && width >= 2 && width <= 8)
        consider(&best, (struct choice){add_plain_list, plain_list_cost(c, spans, n_points)});
    if (places)
        consider(&best, (struct choice){add_arranged_list, arranged + wider});
    if (extent < TAM_SMALL_BITSET || width == 1)
        consider(&best, (struct choice){add_bitset, costs->small_bitset * (1 + 3 * read) / 4});
    else if (extent < costs->register_bits)
        consider(&best, (struct choice){add_bitset, costs->register_bitset + wider});
    else if (extent < most_bits)
        consider(&best, (struct choice){add_bitset, costs->fetch + wider});
    if (n_points != SIZE_MAX && width >= 4)
        consider(&best, (struct choice){add_hashed, probe + wider});
    if (extent < UINT64_MAX || width <= 8)
        consider(&best, (struct choice){add_sorted, SORTED_STEPS * costs->scalar_step});
    return best;
}

/* One method for all spans, or one for the points and one for the rest. `room` holds as many. */
static int choose(const struct chooser *c, struct spans all, struct span *room)
{
    const struct choice whole = cheapest(c, all);
    struct spans points = {room, 0};

    c->method->cost = whole.cost;
    if (count_points(all) != SIZE_MAX)
        return whole.add(c, all);
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].extent < LONGEST_POINTS)
            points.items[points.count++] = all.items[i];

    struct spans rest = {room + points.count, 0};

    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].extent >= LONGEST_POINTS)
            rest.items[rest.count++] = all.items[i];

    const struct choice for_points = cheapest(c, points), for_rest = cheapest(c, rest);
    const float cost = for_points.cost + for_rest.cost + STEP_COST;

    if (whole.cost <= cost)
        return whole.add(c, all);
    c->method->cost = cost;
    TAM_TRY(for_rest.add(c, rest));
    return for_points.add(c, points);
}

int tam_method_for_numbers(struct tam_arena *arena, const struct tam_member_costs *costs,
                           const struct tam_field *type, struct tam_set set,
                           struct tam_method *method, tamis_error *error)
{
    const size_t most = set.count + 1;
    struct spans spans = {malloc(2 * most * sizeof *spans.items), 0};

    if (!spans.items)
        return tam_out_of_memory(error);
    (type->type == TAM_TYPE_FLOAT ? add_float_spans : add_integer_spans)(&spans, type, set);
    method->steps = NULL;

    const struct chooser c = {arena, costs, type, method, error};
    const int status = choose(&c, spans, spans.items + most);

    free(spans.items);
    if (status != ENOTSUP)
        return status;
    *method = (struct tam_method){.negate = method->negate, .cost = 1000};
    return add_step(&c, (struct tam_step){TAM_STEP_SEARCH, .set = set});
}
