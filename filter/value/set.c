#include "filter/value/set.h"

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

/* A bucket for the keys that end before byte `at`, one for each byte, and one for TAM_NO_KEY. */
enum { BUCKETS = 258, FEW_INTERVALS = 64, MOST_SPLITS = 5 };

static size_t bucket_of(const struct tam_interval *interval, size_t at)
{
    const struct tam_bytes key = interval->start;

    return !key.data ? BUCKETS - 1 : at < key.size ? 1 + (size_t)key.data[at] : 0;
}

/* Orders the intervals by one byte of their starts, in place. */
static TAM_NOINLINE void distribute(struct tam_interval *intervals, size_t count, size_t at)
{
    size_t next[BUCKETS], ends[BUCKETS] = {0};

    for (size_t i = 0; i < count; i++)
        ends[bucket_of(&intervals[i], at)]++;
    for (size_t b = 0, start = 0; b < BUCKETS; b++) {
        next[b] = start;
        ends[b] = start += ends[b];
    }
    /* Each swap puts one interval in its bucket. Sweeps, unlike cycles, let their loads overlap. */
    for (size_t left = count; left;) {
        for (size_t b = 0; b < BUCKETS; b++) {
            for (size_t i = next[b]; i < ends[b]; i++, left--) {
                const struct tam_interval moved = intervals[i];
                struct tam_interval *place = &intervals[next[bucket_of(&moved, at)]++];

                intervals[i] = *place;
                *place = moved;
            }
        }
    }
}

/* How many bytes all the starts share, given that they share `at`. */
static size_t shared_bytes(const struct tam_interval *intervals, size_t count, size_t at)
{
    size_t shared = intervals->start.size;

    for (size_t i = 1; i < count && shared > at; i++) {
        const struct tam_bytes key = intervals[i].start;
        size_t same = at;

        while (same < TAM_MIN(shared, key.size) && key.data[same] == intervals->start.data[same])
            same++;
        shared = same;
    }
    return TAM_MAX(shared, at);
}

/* A long list is first split by bytes, as qsort() misses the cache on nearly every key. */
static void sort_starts(struct tam_interval *intervals, size_t count, size_t at, size_t splits)
{
    if (count <= FEW_INTERVALS || splits == MOST_SPLITS) {
        if (count > 1)
            qsort(intervals, count, sizeof *intervals, compare_starts);
        return;
    }
    at = shared_bytes(intervals, count, at);
    distribute(intervals, count, at);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && bucket_of(&intervals[end], at) == bucket_of(&intervals[first], at))
            end++;
        sort_starts(intervals + first, end - first, at + 1, splits + 1);
    }
}

struct tam_set tam_set_unite(struct tam_interval *intervals, size_t count)
{
    size_t n = 0;

    sort_starts(intervals, count, 0, 0);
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

/* The string after any string is that string and a NUL, which the arena puts there. */
int tam_string_interval(struct tam_arena *arena, struct tam_bytes string, struct tam_interval *out,
                        tamis_error *error)
{
    const uint8_t *copy = tam_arena_copy(arena, string.data, string.size);

    *out = (struct tam_interval){{copy, string.size}, {copy, string.size + 1}};
    return copy ? 0 : tam_out_of_memory(error);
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
