#include "filter/set.h"

#include <stdlib.h>
#include <string.h>

int tam_bound_compare(struct tam_bytes a, struct tam_bytes b)
{
    return a.data && b.data ? tam_bytes_compare(a, b) : !a.data - !b.data;
}

static int compare_starts(const void *a, const void *b)
{
    return tam_bound_compare(((const struct tam_interval *)a)->start,
                             ((const struct tam_interval *)b)->start);
}

struct tam_set tam_set_unite(struct tam_interval *intervals, size_t count)
{
    size_t n = 0;

    if (count > 1)
        qsort(intervals, count, sizeof *intervals, compare_starts);
    for (size_t i = 0; i < count; i++) {
        const struct tam_interval next = intervals[i];

        if (tam_bound_compare(next.start, next.end) >= 0)
            continue;
        if (!n || tam_bound_compare(intervals[n - 1].end, next.start) < 0)
            intervals[n++] = next;
        else if (tam_bound_compare(intervals[n - 1].end, next.end) < 0)
            intervals[n - 1].end = next.end;
    }
    return (struct tam_set){intervals, n};
}

struct tam_set tam_set_invert_into(struct tam_set set, struct tam_interval *room)
{
    struct tam_bytes start = TAM_FIRST_KEY;
    size_t n = 0;

    for (size_t i = 0; i < set.count; i++) {
        if (set.intervals[i].start.size)
            room[n++] = (struct tam_interval){start, set.intervals[i].start};
        start = set.intervals[i].end;
    }
    if (start.data)
        room[n++] = (struct tam_interval){start, TAM_NO_KEY};
    return (struct tam_set){room, n};
}

int tam_set_invert(struct tam_arena *arena, struct tam_set *set, tamis_error *error)
{
    struct tam_interval *room = tam_arena_alloc(arena, set->count + 1, sizeof *room);

    if (!room)
        return tam_out_of_memory(error);
    *set = tam_set_invert_into(*set, room);
    return 0;
}

const struct tam_interval *tam_set_seek(struct tam_set set, struct tam_bytes key)
{
    size_t low = 0, high = set.count;

    while (low < high) {
        const size_t middle = low + (high - low) / 2;

        if (tam_bound_compare(set.intervals[middle].end, key) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < set.count ? &set.intervals[low] : NULL;
}

bool tam_set_contains(struct tam_set set, struct tam_bytes key)
{
    const struct tam_interval *interval = tam_set_seek(set, key);

    return interval && tam_bytes_compare(interval->start, key) <= 0;
}

/* The end of a prefix's interval is its bytes up to the last that is not 0xff, that one raised. */
static size_t end_size(struct tam_bytes prefix)
{
    while (prefix.size && prefix.data[prefix.size - 1] == 0xff)
        prefix.size--;
    return prefix.size;
}

int tam_prefix_interval(struct tam_arena *arena, struct tam_bytes prefix, struct tam_interval *out,
                        tamis_error *error)
{
    const size_t size = end_size(prefix);

    *out = (struct tam_interval){prefix, TAM_NO_KEY};
    if (!size)
        return 0;

    uint8_t *end = tam_arena_copy(arena, prefix.data, size);

    if (!end)
        return tam_out_of_memory(error);
    end[size - 1]++;
    out->end = (struct tam_bytes){end, size};
    return 0;
}

bool tam_interval_is_string(const struct tam_interval *interval)
{
    const struct tam_bytes start = interval->start, end = interval->end;

    return end.size == start.size + 1 && !end.data[start.size] &&
           !memcmp(start.data, end.data, start.size);
}

bool tam_interval_is_prefix(const struct tam_interval *interval)
{
    const struct tam_bytes start = interval->start, end = interval->end;

    return end.size && end.size == end_size(start) && !memcmp(start.data, end.data, end.size - 1) &&
           end.data[end.size - 1] == start.data[end.size - 1] + 1;
}
