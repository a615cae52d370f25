#include "zonemap/pruner.h"

#include <stdlib.h>

#include "filter/filter.h"
#include "filter/plan/compare.h"
#include "filter/plan/threshold.h"

/* A list of zones of one column, and its zone at the row being judged. */
struct tam_cursor {
    const struct tam_field *field;     /* the filter's */
    const struct tam_zone_list *zones; /* of the fragment, or NULL */
    struct tam_matcher *matcher;       /* finds those in a zonemap; NULL for a format's own */
    size_t position;                   /* of the index in that zonemap */
    size_t next;                       /* a guess at the zone that is needed next */
    bool in_zone;
    struct tam_zone zone;
};

/* Each value of a lookup may cost a read, and each lookup is searched for in every verdict. */
enum { MOST_LOOKUPS = 16, MOST_LOOKUP_VALUES = 128 };

/* What may become of a row. Facts about the same rows intersect; groups of rows unite. */
enum { MAY_FAIL = 1, MAY_PASS = 2, MAY_EITHER = 3 };

static unsigned outcome(bool passes)
{
    return passes ? MAY_PASS : MAY_FAIL;
}

static unsigned judge_keys(struct tam_set set, struct tam_bytes min, struct tam_bytes max)
{
    const struct tam_interval *first = tam_set_seek(set, min);

    if (!first || tam_bytes_compare(tam_bound_cut(first->start), max) > 0)
        return MAY_FAIL;
    if (tam_bytes_compare(first->start, min) <= 0 &&
        tam_bound_compare(max, tam_bound_cut(first->end)) < 0)
        return MAY_PASS;
    return MAY_EITHER;
}

static unsigned judge_set(const struct tam_node *node, const struct tam_zone *zone)
{
    const struct tam_field *type = tam_column_values(&node->column);
    const struct tam_set set = node->set;
    uint8_t min[TAM_MAX_KEY], max[TAM_MAX_KEY];
    unsigned outcomes = 0;

    /* NaN has the last key. */
    if (zone->nan_count)
        outcomes |= outcome(set.count && !set.intervals[set.count - 1].end.data);
    if (zone->min.data)
        outcomes |=
            judge_keys(set, tam_key_of(type, zone->min, min), tam_key_of(type, zone->max, max));
    return outcomes;
}

static unsigned judge_like(const struct tam_node *node, const struct tam_zone *zone)
{
    const struct tam_bytes prefix = node->like->prefix;
    const struct tam_bytes min_start = {zone->min.data, TAM_MIN(zone->min.size, prefix.size)};

    if (!zone->min.data)
        return 0;
    if (prefix.size && (tam_bytes_compare(tam_bound_cut(prefix), zone->max) > 0 ||
                        tam_bytes_compare(min_start, prefix) > 0))
        return outcome(node->negated);
    return MAY_EITHER;
}

static unsigned judge_pair(const struct tam_node *node, const struct tam_zone *a,
                           const struct tam_zone *b)
{
    if (a->nan_count || b->nan_count || a->max.size == TAM_BOUND_BYTES ||
        b->max.size == TAM_BOUND_BYTES)
        return MAY_EITHER;
    if (!a->min.data || !b->min.data)
        return 0;

    const struct tam_field *x = tam_column_values(&node->column);
    const struct tam_field *y = tam_column_values(&node->other);
    const unsigned least = tam_compare_values(x, a->min, y, b->max, TAMIS_FLOAT_SQL);
    const unsigned greatest = tam_compare_values(x, a->max, y, b->min, TAMIS_FLOAT_SQL);
    const unsigned possible = 2 * greatest - least; /* the relations from one to the other */

    return (possible & node->relations ? MAY_PASS : 0) |
           (possible & ~node->relations ? MAY_FAIL : 0);
}

struct cursors {
    const struct tam_cursor *first, *end;
};

static struct cursors cursors_of(const struct tam_pruner *pruner, const struct tam_column *column)
{
    const struct tam_field *field = tam_column_field(column);
    size_t low = 0, high = pruner->n_cursors;

    while (low < high) {
        const size_t middle = low + (high - low) / 2;

        if ((uintptr_t)pruner->cursors[middle].field < (uintptr_t)field)
            low = middle + 1;
        else
            high = middle;
    }
    while (high < pruner->n_cursors && pruner->cursors[high].field == field)
        high++;
    return low == high ? (struct cursors){0}
                       : (struct cursors){pruner->cursors + low, pruner->cursors + high};
}

static const struct tam_zone *zone_of(const struct tam_pruner *pruner,
                                      const struct tam_column *column)
{
    const struct cursors cursors = cursors_of(pruner, column);

    for (const struct tam_cursor *cursor = cursors.first; cursor != cursors.end; cursor++)
        if (cursor->in_zone)
            return &cursor->zone;
    return NULL;
}

static unsigned judge_values(const struct tam_pruner *pruner, const struct tam_node *node,
                             const struct tam_zone *zone)
{
    if (node->kind == TAM_NODE_SET)
        return judge_set(node, zone);
    if (node->kind == TAM_NODE_THRESHOLD) {
        const struct tam_node test = tam_threshold_test(node);

        /* By the time that they are read, its rows may no longer all pass. */
        return judge_set(&test, zone) | MAY_FAIL;
    }
    if (node->kind == TAM_NODE_LIKE)
        return judge_like(node, zone);

    const struct tam_zone *other =
        node->kind == TAM_NODE_PAIR ? zone_of(pruner, &node->other) : NULL;

    if (!other)
        return zone->min.data || zone->nan_count ? MAY_EITHER : 0;
    return judge_pair(node, zone, other) | (other->null_count ? outcome(node->nulls_pass) : 0);
}

static TAM_NOINLINE unsigned judge_leaf(const struct tam_pruner *pruner,
                                        const struct tam_node *node)
{
    const struct cursors cursors = cursors_of(pruner, &node->column);
    unsigned outcomes = MAY_EITHER;

    for (const struct tam_cursor *cursor = cursors.first; cursor != cursors.end; cursor++)
        if (cursor->in_zone)
            outcomes &= judge_values(pruner, node, &cursor->zone) |
                        (cursor->zone.null_count ? outcome(node->nulls_pass) : 0);
    for (size_t i = 0; i < pruner->n_lookups; i++)
        if (pruner->lookups[i].node == node && pruner->lookups[i].is_absent)
            outcomes &= MAY_FAIL | outcome(node->nulls_pass);
    return outcomes ? outcomes : MAY_EITHER;
}

static unsigned judge(const struct tam_pruner *pruner, const struct tam_node *node)
{
    if (!tam_node_is_junction(node))
        return node->kind == TAM_NODE_COMPUTED ? MAY_EITHER : judge_leaf(pruner, node);

    const unsigned decisive = outcome(node->kind == TAM_NODE_OR);
    unsigned outcomes = outcome(node->kind == TAM_NODE_AND);

    for (size_t i = 0; i < node->n_children; i++) {
        const unsigned child = judge(pruner, node->children[i]);

        if (child == decisive)
            return decisive;
        outcomes |= child;
    }
    return outcomes;
}

/* Moves to the zone of a row, or the gap that it lies in, and returns where that ends. */
static int64_t move_to(struct tam_cursor *cursor, int64_t row)
{
    const struct tam_zone_list *zones = cursor->zones;
    struct tam_zone *zone = &cursor->zone;

    cursor->in_zone = false;
    if (!zones)
        return INT64_MAX;

    /* Mostly the row starts the next zone. */
    if (cursor->next >= zones->count || (*zone = tam_zone_at(zones, cursor->next)).start != row) {
        cursor->next = tam_zone_seek(zones, row);
        if (cursor->next == zones->count)
            return INT64_MAX;
        *zone = tam_zone_at(zones, cursor->next);
        if (zone->start > row)
            return zone->start;
    }
    cursor->next++;
    cursor->in_zone = true;
    return zone->start + zone->length;
}

/* The verdict at a row, which holds until some cursor enters another zone. */
static tamis_verdict judge_at(struct tam_pruner *pruner, int64_t row, int64_t *end)
{
    static const tamis_verdict verdicts[] = {[MAY_FAIL] = TAMIS_VERDICT_NONE,
                                             [MAY_PASS] = TAMIS_VERDICT_ALL,
                                             [MAY_EITHER] = TAMIS_VERDICT_SOME};

    *end = INT64_MAX;
    for (size_t i = 0; i < pruner->n_cursors; i++) {
        const int64_t zone_end = move_to(&pruner->cursors[i], row);

        *end = TAM_MIN(*end, zone_end);
    }
    return verdicts[judge(pruner, pruner->program->root)];
}

tamis_verdict tam_pruner_judge(struct tam_pruner *pruner, int64_t start, int64_t *end)
{
    int64_t reached, next;
    const tamis_verdict verdict = judge_at(pruner, start, &reached);

    /* A threshold may yet prune the later zones. */
    const bool may_change = pruner->program->has_threshold && verdict != TAMIS_VERDICT_NONE;

    while (!may_change && reached < *end && judge_at(pruner, reached, &next) == verdict)
        reached = next;
    *end = TAM_MIN(*end, reached);
    return verdict;
}

bool tam_pruner_enter(struct tam_pruner *pruner, const tamis_fragment_info *fragment)
{
    bool covered = false;

    pruner->rows = fragment->rows;
    for (size_t i = 0; i < pruner->n_matchers; i++)
        tam_matcher_enter(pruner->matchers[i], fragment);
    for (size_t i = 0; i < pruner->n_cursors; i++) {
        struct tam_cursor *cursor = &pruner->cursors[i];

        cursor->next = 0;
        if (!cursor->matcher)
            continue;

        const struct tam_fragment_zones *found =
            tam_matcher_find(cursor->matcher, cursor->position);

        cursor->zones = found ? &found->zones : NULL;
        if (found)
            pruner->rows = found->rows;
        covered |= found != NULL;
    }
    for (size_t i = 0; i < pruner->n_format_zones; i++)
        for (size_t level = 0; level < TAM_ZONE_LEVELS; level++)
            pruner->format_zones[i].levels[level].count = 0;
    return covered;
}

/* Adds the columns that a filter looks at. */
static int list_columns(struct tam_arena *arena, const struct tam_node *node,
                        struct tam_column_table *out, tamis_error *error)
{
    if (tam_node_is_junction(node)) {
        for (size_t i = 0; i < node->n_children; i++)
            TAM_TRY(list_columns(arena, node->children[i], out, error));
        return 0;
    }
    if (node->kind == TAM_NODE_COMPUTED)
        return 0;
    TAM_TRY(tam_column_table_add(arena, out, node->column, 0, error));
    return node->other.depth ? tam_column_table_add(arena, out, node->other, 0, error) : 0;
}

static int add_matcher(struct tam_pruner *pruner, const tamis_zonemap *zonemap,
                       struct tam_matcher **out, tamis_error *error)
{
    pruner->matchers =
        tam_arena_grow(&pruner->arena, pruner->matchers, pruner->n_matchers, sizeof(void *));
    if (!pruner->matchers || !(*out = tam_arena_alloc(&pruner->arena, 1, sizeof **out)))
        return tam_out_of_memory(error);
    pruner->matchers[pruner->n_matchers++] = *out;
    return tam_matcher_init(*out, &pruner->arena, zonemap, error);
}

static int add_cursor(struct tam_pruner *pruner, struct tam_cursor cursor, tamis_error *error)
{
    pruner->cursors =
        tam_arena_grow(&pruner->arena, pruner->cursors, pruner->n_cursors, sizeof cursor);
    if (!pruner->cursors)
        return tam_out_of_memory(error);
    pruner->cursors[pruner->n_cursors++] = cursor;
    return 0;
}

/* A time zone changes no stored value. INT96 has one when Spark reads it, and else none. */
static bool has_same_values(const struct tam_column *a, const struct tam_column *b)
{
    const struct tam_field *one = tam_column_values(a), *other = tam_column_values(b);

    if (one->type == TAM_TYPE_TIMESTAMP && other->type == TAM_TYPE_TIMESTAMP)
        return one->unit == other->unit && tam_column_has_same_names(a, b);
    return tam_column_matches(a, b);
}

static int add_zonemap(struct tam_pruner *pruner, const struct tam_column_table *filtered,
                       const tamis_zonemap *zonemap, tamis_error *error)
{
    struct tam_matcher *matcher = NULL;

    for (size_t i = 0; i < zonemap->n_indexes; i++) {
        const struct tam_column *column = &zonemap->indexes[i].column;
        const struct tam_column_entry *entry = tam_column_table_find(filtered, column);

        if (!entry || !has_same_values(&entry->column, column))
            continue;
        if (!matcher)
            TAM_TRY(add_matcher(pruner, zonemap, &matcher, error));

        const struct tam_cursor cursor = {
            .field = tam_column_field(&entry->column), .matcher = matcher, .position = i};

        TAM_TRY(add_cursor(pruner, cursor, error));
    }
    return 0;
}

static int add_format_zones(struct tam_pruner *pruner, const struct tam_column_table *filtered,
                            tamis_error *error)
{
    pruner->format_zones =
        tam_arena_alloc(&pruner->arena, filtered->count, sizeof *pruner->format_zones);
    if (!pruner->format_zones)
        return tam_out_of_memory(error);
    for (size_t i = 0; i < filtered->capacity; i++) {
        const struct tam_column *column = &filtered->entries[i].column;

        if (!column->depth || !tam_type_has_order(tam_column_values(column)->type))
            continue;

        struct tam_format_zones *zones = &pruner->format_zones[pruner->n_format_zones++];

        zones->column = *column;
        for (size_t level = 0; level < TAM_ZONE_LEVELS; level++) {
            const struct tam_cursor cursor = {.field = tam_column_field(column),
                                              .zones = &zones->levels[level]};

            zones->levels[level].type = tam_column_values(column);
            TAM_TRY(add_cursor(pruner, cursor, error));
        }
    }
    return 0;
}

/* How many values a set has, or more than MOST_LOOKUP_VALUES if they are not easy to list. */
static size_t count_values(const struct tam_field *type, struct tam_set set)
{
    const bool can_count_up =
        type->type != TAM_TYPE_FLOAT && !tam_type_is_bytes(type->type) && type->width <= 8;
    size_t count = 0;

    for (size_t i = 0; i < set.count && count <= MOST_LOOKUP_VALUES; i++) {
        if (tam_interval_is_point(type, &set.intervals[i]))
            count++;
        else if (can_count_up)
            count += TAM_MIN(tam_interval_span(type, &set.intervals[i]), MOST_LOOKUP_VALUES) + 1;
        else
            return SIZE_MAX;
    }
    return count;
}

static int list_values(struct tam_arena *arena, const struct tam_field *type, struct tam_set set,
                       struct tam_bytes *out, tamis_error *error)
{
    for (size_t i = 0; i < set.count; i++) {
        const struct tam_interval *interval = &set.intervals[i];

        if (tam_type_is_bytes(type->type)) {
            *out++ = interval->start;
            continue;
        }

        struct tam_value value = tam_interval_range(type, interval).lo;

        for (uint64_t left = tam_interval_span(type, interval) + 1; left--; value.words[0]++) {
            *out = (struct tam_bytes){tam_arena_copy(arena, &value, type->width), type->width};
            if (!out++->data)
                return tam_out_of_memory(error);
        }
    }
    return 0;
}

static TAM_NOINLINE int add_lookup(struct tam_pruner *pruner, const struct tam_node *node,
                                   tamis_error *error)
{
    if (node->kind != TAM_NODE_SET || pruner->n_lookups == MOST_LOOKUPS)
        return 0;

    const struct tam_field *type = tam_column_values(&node->column);
    const bool has_values = tam_type_has_order(type->type) && type->type != TAM_TYPE_BOOL;
    struct tam_lookup lookup = {node, .n_values = has_values ? count_values(type, node->set) : 0};

    if (!lookup.n_values || lookup.n_values > MOST_LOOKUP_VALUES)
        return 0;
    lookup.values = tam_arena_alloc(&pruner->arena, lookup.n_values, sizeof *lookup.values);
    pruner->lookups =
        tam_arena_grow(&pruner->arena, pruner->lookups, pruner->n_lookups, sizeof lookup);
    if (!lookup.values || !pruner->lookups)
        return tam_out_of_memory(error);
    pruner->lookups[pruner->n_lookups++] = lookup;
    return list_values(&pruner->arena, type, node->set, lookup.values, error);
}

static int add_lookups(struct tam_pruner *pruner, const struct tam_node *node, tamis_error *error)
{
    if (!tam_node_is_junction(node))
        return add_lookup(pruner, node, error);
    for (size_t i = 0; i < node->n_children; i++)
        TAM_TRY(add_lookups(pruner, node->children[i], error));
    return 0;
}

/* The cursors of one column stay in the order in which they were added, which `next` holds. */
static int compare_cursors(const void *a, const void *b)
{
    const struct tam_cursor *x = a, *y = b;

    if (x->field != y->field)
        return (uintptr_t)x->field < (uintptr_t)y->field ? -1 : 1;
    return (x->next > y->next) - (x->next < y->next);
}

int tam_pruner_init(struct tam_pruner *pruner, const struct tam_program *program,
                    const tamis_zonemap *const *zonemaps, size_t n_zonemaps, bool has_format_zones,
                    tamis_error *error)
{
    struct tam_column_table filtered = {0};

    *pruner = (struct tam_pruner){.program = program};
    if (n_zonemaps || has_format_zones)
        TAM_TRY(list_columns(&pruner->arena, program->root, &filtered, error));
    for (size_t i = 0; i < n_zonemaps; i++)
        TAM_TRY(add_zonemap(pruner, &filtered, zonemaps[i], error));
    if (has_format_zones && filtered.count) {
        TAM_TRY(add_format_zones(pruner, &filtered, error));
        TAM_TRY(add_lookups(pruner, program->root, error));
    }
    for (size_t i = 0; i < pruner->n_cursors; i++)
        pruner->cursors[i].next = i;
    if (pruner->n_cursors)
        qsort(pruner->cursors, pruner->n_cursors, sizeof *pruner->cursors, compare_cursors);
    return 0;
}

void tam_pruner_free(struct tam_pruner *pruner)
{
    for (size_t i = 0; i < pruner->n_format_zones; i++)
        for (size_t level = 0; level < TAM_ZONE_LEVELS; level++)
            tam_zone_list_free(&pruner->format_zones[i].levels[level]);
    pruner->n_format_zones = pruner->n_lookups = 0;
    tam_arena_free(&pruner->arena);
}

int tamis_zonemap_verdicts(const tamis_zonemap *zonemap, const tamis_filter *filter,
                           int64_t fragment_id, tamis_verdict *verdicts, size_t n_zones,
                           tamis_error *error)
{
    const tamis_fragment_info fragment = {.id = fragment_id, .rows = TAMIS_UNKNOWN};
    struct tam_pruner pruner;
    int64_t start = 0, end;
    const int status = tam_pruner_init(&pruner, &filter->program, &zonemap, 1, false, error);

    /* The caller drives the scan, and answers for which rows the id stands for. */
    for (size_t i = 0; !status && i < pruner.n_matchers; i++)
        pruner.matchers[i]->by_id = true;
    if (!status)
        tam_pruner_enter(&pruner, &fragment);
    for (size_t i = 0; !status && i < n_zones; i++) {
        verdicts[i] = judge_at(&pruner, start, &end);
        if (__builtin_add_overflow(start, zonemap->rows_per_zone, &start))
            start = INT64_MAX;
    }
    tam_pruner_free(&pruner);
    return status;
}
