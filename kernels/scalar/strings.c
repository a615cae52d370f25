#include "kernels/slots/strings.h"
#include "kernels/string_table.h"

/* The first selected row from `row` on, or n. */
static size_t next_row(const uint64_t *mask, size_t row, size_t n)
{
    for (; row < n; row += 64 - row % 64)
        if (mask[row / 64] >> row % 64)
            return row + tam_lowest_bit(mask[row / 64] >> row % 64);
    return n;
}

static struct tam_bytes value(const struct tam_strings *s, size_t row)
{
    return tam_string_at(s, row, s->layout);
}

static int compare(struct tam_bytes a, struct tam_bytes b)
{
    const int order = memcmp(a.data, b.data, TAM_MIN(a.size, b.size));

    return order ? (order > 0) - (order < 0) : (a.size > b.size) - (a.size < b.size);
}

static void strings_equal(uint64_t *mask, const struct tam_strings *s, size_t n,
                          const struct tam_bytes *needles, size_t count)
{
    for (size_t i = next_row(mask, 0, n); i < n; i = next_row(mask, i + 1, n)) {
        const struct tam_bytes x = value(s, i);
        size_t j = 0;

        while (j < count && (x.size != needles[j].size || compare(x, needles[j])))
            j++;
        if (j == count)
            tam_clear_bit(mask, i);
    }
}

static void strings_start(uint64_t *mask, const struct tam_strings *s, size_t n,
                          struct tam_bytes needle)
{
    for (size_t i = next_row(mask, 0, n); i < n; i = next_row(mask, i + 1, n)) {
        const struct tam_bytes x = value(s, i);

        if (x.size < needle.size || memcmp(x.data, needle.data, needle.size) != 0)
            tam_clear_bit(mask, i);
    }
}

static void strings_end(uint64_t *mask, const struct tam_strings *s, size_t n,
                        struct tam_bytes needle)
{
    for (size_t i = next_row(mask, 0, n); i < n; i = next_row(mask, i + 1, n)) {
        const struct tam_bytes x = value(s, i);

        if (x.size < needle.size ||
            memcmp(x.data + x.size - needle.size, needle.data, needle.size) != 0)
            tam_clear_bit(mask, i);
    }
}

static void strings_contain(uint64_t *mask, const struct tam_strings *s, size_t n,
                            struct tam_bytes needle)
{
    for (size_t i = next_row(mask, 0, n); i < n; i = next_row(mask, i + 1, n)) {
        const struct tam_bytes x = value(s, i);

        if (!memmem(x.data, x.size, needle.data, needle.size))
            tam_clear_bit(mask, i);
    }
}

static void strings_within(uint64_t *mask, const struct tam_strings *s, size_t n,
                           const struct tam_string_range *range)
{
    for (size_t i = next_row(mask, 0, n); i < n; i = next_row(mask, i + 1, n)) {
        const struct tam_bytes x = value(s, i);

        if (compare(x, range->lo) < 0 || (range->hi.data && compare(x, range->hi) >= 0))
            tam_clear_bit(mask, i);
    }
}

static void strings_in(uint64_t *mask, const struct tam_strings *s, size_t n,
                       const struct tam_string_table *table)
{
    for (size_t row = 0; row < n; row += 64)
        mask[row / 64] = tam_string_table_find(table, s, row, mask[row / 64]);
}

static void strings_pair(uint64_t *mask, const struct tam_strings *a, const struct tam_strings *b,
                         size_t n, unsigned relations)
{
    for (size_t i = next_row(mask, 0, n); i < n; i = next_row(mask, i + 1, n))
        if (!(relations >> (compare(value(a, i), value(b, i)) + 1) & 1))
            tam_clear_bit(mask, i);
}

static void strings_minmax(struct tam_bytes *min, struct tam_bytes *max,
                           const struct tam_strings *s, const uint64_t *mask, size_t n)
{
    for (size_t i = next_row(mask, 0, n); i < n; i = next_row(mask, i + 1, n)) {
        const struct tam_bytes x = value(s, i);

        if (compare(x, *min) < 0)
            *min = x;
        if (compare(x, *max) > 0)
            *max = x;
    }
}

void tam_strings_scalar(struct tam_strings_slots *slots)
{
    slots->equal = strings_equal;
    slots->start = strings_start;
    slots->end = strings_end;
    slots->contain = strings_contain;
    slots->within = strings_within;
    slots->in = strings_in;
    slots->pair = strings_pair;
    slots->minmax = strings_minmax;
}
