#include "scan/ranges.h"

#include <inttypes.h>

#include "base/ids.h"
#include "base/mask.h"

static int compare_ranges(const void *a, const void *b)
{
    const struct tam_row_range *x = a, *y = b;

    return x->position != y->position ? tam_compare_ids(&x->position, &y->position)
                                      : tam_compare_ids(&x->start, &y->start);
}

int tam_ranges_normalize(struct tam_arena *arena, struct tam_ranges *ranges,
                         struct tam_positions *fragments, tamis_error *error)
{
    struct tam_row_range *items = ranges->items, *last = NULL;
    const size_t n = ranges->count;

    qsort(items, n, sizeof *items, compare_ranges);
    ranges->count = 0;
    *fragments = (struct tam_positions){0};
    for (size_t i = 0; i < n; i++) {
        const bool is_same_fragment = last && last->position == items[i].position;

        if (is_same_fragment && items[i].start <= last->end) {
            last->end = TAM_MAX(last->end, items[i].end);
        } else if (items[i].start < items[i].end) {
            fragments->count += !is_same_fragment;
            *(last = &items[ranges->count++]) = items[i];
        }
    }
    fragments->items = tam_arena_alloc(arena, (size_t)fragments->count, sizeof *fragments->items);
    if (!fragments->items)
        return tam_out_of_memory(error);
    for (size_t i = 0, listed = 0; i < ranges->count; i++)
        if (!i || items[i].position != items[i - 1].position)
            fragments->items[listed++] = items[i].position;
    return 0;
}

static int check_listed(const tamis_source *source, tamis_error *error)
{
    if (!tam_source_is_listed(source))
        return TAM_FAIL(error, EINVAL, "the rows of a stream cannot be chosen by range");
    return 0;
}

int tam_range_import(tamis_source *source, tamis_row_range given, struct tam_row_range *out,
                     tamis_error *error)
{
    TAM_TRY(check_listed(source, error));
    if (given.start < 0 || given.end < given.start)
        return TAM_FAIL(error, EINVAL,
                        "fragment %" PRId64 " can have no rows from %" PRId64 " to %" PRId64,
                        given.fragment_id, given.start, given.end);
    *out = (struct tam_row_range){.start = given.start, .end = given.end};
    return tam_source_position(source, given.fragment_id, &out->position, error);
}

int tam_ranges_import(struct tam_arena *arena, tamis_source *source, const tamis_row_range *given,
                      size_t n, struct tam_ranges *out, struct tam_positions *fragments,
                      tamis_error *error)
{
    if (!given)
        return TAM_FAIL(error, EINVAL, "the %zu row ranges are NULL", n);
    TAM_TRY(check_listed(source, error));
    *out = (struct tam_ranges){tam_arena_alloc(arena, n, sizeof *out->items), n};
    if (!out->items)
        return tam_out_of_memory(error);
    for (size_t i = 0; i < n; i++)
        TAM_TRY(tam_range_import(source, given[i], &out->items[i], error));
    return tam_ranges_normalize(arena, out, fragments, error);
}

/* How many ranges lie wholly before a row of a fragment. */
static size_t count_before(struct tam_ranges ranges, int64_t position, int64_t row)
{
    size_t low = 0, high = ranges.count;

    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        const struct tam_row_range *range = &ranges.items[middle];

        if (range->position < position || (range->position == position && range->end <= row))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct tam_row_range *tam_ranges_seek(struct tam_ranges ranges, int64_t position, int64_t row)
{
    const size_t i = count_before(ranges, position, row);

    return i < ranges.count && ranges.items[i].position == position ? &ranges.items[i] : NULL;
}

const struct tam_row_range *tam_ranges_last_before(struct tam_ranges ranges, int64_t position,
                                                   int64_t row)
{
    const struct tam_row_range *range = tam_ranges_seek(ranges, position, row);

    return range && range->start < row ? range
                                       : &ranges.items[count_before(ranges, position, row) - 1];
}

void tam_ranges_narrow(struct tam_ranges ranges, int64_t position, int64_t start, size_t rows,
                       uint64_t *mask)
{
    size_t done = 0;

    for (size_t i = count_before(ranges, position, start);
         done < rows && i < ranges.count && ranges.items[i].position == position; i++) {
        const size_t first = (size_t)TAM_MAX(ranges.items[i].start - start, 0);

        tam_mask_assign(mask, done, TAM_MIN(first, rows), false);
        done = (size_t)(ranges.items[i].end - start);
    }
    tam_mask_assign(mask, done, rows, false);
}
