#include "formats/lance/row_ids.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/bits.h"

/* Each is `base` plus an unsigned integer of `width` bytes. */
struct numbers {
    uint64_t base;
    const uint8_t *data;
    size_t count, width;
};

struct segment {
    enum { RANGE, BITMAP, ARRAY } kind;
    uint64_t first_row, rows;
    uint64_t min, max;      /* enclose the ids */
    struct numbers numbers; /* the holes of a range, which rise, or the ids of an array */
    const uint8_t *bitmap;  /* a bit for each number from `min` to `max`, the lowest first */
};

struct tam_lance_row_ids {
    struct tam_arena arena;
    struct segment *segments; /* none is empty */
    size_t count;
    uint64_t rows;
};

static uint64_t number_at(const struct numbers *numbers, size_t i)
{
    return numbers->base + tam_load_uint(numbers->data, i, numbers->width);
}

static int malformed(tamis_error *error)
{
    return TAM_FAIL(error, EINVAL, "its row ids are malformed");
}

static int unknown_encoding(tamis_error *error)
{
    return TAM_FAIL(error, ENOTSUP, "the encoding of its row ids is not supported");
}

static int parse_numbers(const TamLance__Numbers *stored, struct numbers *out, tamis_error *error)
{
    if (!stored)
        return malformed(error);

    const TamLance__Numbers__Packed *packed = stored->of_16   ? stored->of_16
                                              : stored->of_32 ? stored->of_32
                                                              : stored->of_64;
    const size_t width = stored->of_16 ? 2 : stored->of_32 ? 4 : 8;

    if (!packed)
        return unknown_encoding(error);
    *out = (struct numbers){packed->least, packed->values.data, packed->values.len / width, width};
    return packed->values.len % width ? malformed(error) : 0;
}

static int parse_array(const TamLance__Numbers *stored, struct segment *out, tamis_error *error)
{
    *out = (struct segment){ARRAY, .min = UINT64_MAX};
    TAM_TRY(parse_numbers(stored, &out->numbers, error));
    out->rows = out->numbers.count;
    for (size_t i = 0; i < out->rows; i++) {
        out->min = TAM_MIN(out->min, number_at(&out->numbers, i));
        out->max = TAM_MAX(out->max, number_at(&out->numbers, i));
    }
    return 0;
}

static int parse_range(uint64_t start, uint64_t end, struct segment *out, tamis_error *error)
{
    *out = (struct segment){RANGE, .rows = end - start, .min = start, .max = end - 1};
    return end < start ? malformed(error) : 0;
}

static int parse_holes(const TamLance__IdSegment__WithHoles *stored, struct segment *out,
                       tamis_error *error)
{
    uint64_t least = stored->start;

    TAM_TRY(parse_range(stored->start, stored->end, out, error));
    TAM_TRY(parse_numbers(stored->holes, &out->numbers, error));
    for (size_t i = 0; i < out->numbers.count; i++) {
        const uint64_t hole = number_at(&out->numbers, i);

        if (hole < least || hole >= stored->end)
            return malformed(error);
        least = hole + 1;
    }
    out->rows -= out->numbers.count;
    return 0;
}

/* The bits of a bitmap from `bit`, which is a multiple of 64. */
static uint64_t word_at(const struct segment *segment, uint64_t bit)
{
    return tam_load_bits(segment->bitmap, bit, TAM_MIN(segment->max - segment->min + 1 - bit, 64));
}

static int parse_bitmap(const TamLance__IdSegment__WithBitmap *stored, struct segment *out,
                        tamis_error *error)
{
    const uint64_t bits = stored->end - stored->start;

    TAM_TRY(parse_range(stored->start, stored->end, out, error));
    if (bits > 8 * (uint64_t)stored->bitmap.len)
        return malformed(error);
    out->kind = BITMAP;
    out->bitmap = stored->bitmap.data;
    out->rows = 0;
    for (uint64_t bit = 0; bit < bits; bit += 64)
        out->rows += tam_popcount(word_at(out, bit));
    return 0;
}

static int parse_segment(const TamLance__IdSegment *stored, struct segment *out, tamis_error *error)
{
    if (stored->range)
        return parse_range(stored->range->start, stored->range->end, out, error);
    if (stored->with_holes)
        return parse_holes(stored->with_holes, out, error);
    if (stored->with_bitmap)
        return parse_bitmap(stored->with_bitmap, out, error);
    if (stored->sorted || stored->array)
        return parse_array(stored->sorted ? stored->sorted : stored->array, out, error);
    return unknown_encoding(error);
}

static int parse(const struct tam_lance_fragment *fragment, struct tam_lance_row_ids *ids,
                 tamis_error *error)
{
    TamLance__IdSequence *stored;

    if (!fragment->row_ids.data)
        return TAM_FAIL(error, ENOTSUP, "its row ids are in neither the manifest nor a data file");
    TAM_TRY(tam_lance_unpack(&ids->arena, &tam_lance__id_sequence__descriptor, fragment->row_ids,
                             &stored, error));
    if (!(ids->segments = tam_arena_alloc(&ids->arena, stored->n_segments, sizeof *ids->segments)))
        return tam_out_of_memory(error);
    for (size_t i = 0; i < stored->n_segments; i++) {
        struct segment *segment = &ids->segments[ids->count];

        TAM_TRY(parse_segment(stored->segments[i], segment, error));
        if (segment->rows > (uint64_t)TAM_LANCE_MOST_ROWS - ids->rows)
            return malformed(error);
        segment->first_row = ids->rows;
        ids->rows += segment->rows;
        ids->count += segment->rows > 0;
    }
    if (fragment->rows != TAMIS_UNKNOWN && ids->rows != (uint64_t)fragment->rows)
        return TAM_FAIL(error, EINVAL, "it has %" PRId64 " rows, but %" PRIu64 " row ids",
                        fragment->rows, ids->rows);
    return 0;
}

static void free_ids(struct tam_lance_row_ids *ids)
{
    if (ids)
        tam_arena_free(&ids->arena);
    free(ids);
}

static int blame(const struct tam_lance_fragment *fragment, int status, tamis_error *error)
{
    return tam_file_status(tam_blame(status, fragment->name, error), error);
}

/* Several threads may get here at once. The memo keeps the result of the first to finish. */
static int load(const struct tam_lance_fragment *fragment, tamis_error *error)
{
    if (fragment->memo->row_ids)
        return 0;

    struct tam_lance_row_ids *ids = calloc(1, sizeof *ids), *none = NULL;
    const int status = ids ? parse(fragment, ids, error) : tam_out_of_memory(error);

    if (status || !atomic_compare_exchange_strong(&fragment->memo->row_ids, &none, ids))
        free_ids(ids);
    return blame(fragment, status, error);
}

/* These write the ids of n rows of a segment, from its row `first`. */

static void write_range(const struct segment *segment, uint64_t first, size_t n, uint64_t *out)
{
    const struct numbers *holes = &segment->numbers;
    size_t passed = 0;

    /* A hole comes before the row if no more than `first` ids come before the hole. */
    for (size_t high = holes->count; passed < high;) {
        const size_t middle = passed + (high - passed) / 2;

        if (number_at(holes, middle) - segment->min - middle <= first)
            passed = middle + 1;
        else
            high = middle;
    }
    for (uint64_t id = segment->min + first + passed; n; id++) {
        if (passed < holes->count && number_at(holes, passed) == id) {
            passed++;
        } else {
            *out++ = id;
            n--;
        }
    }
}

static void write_bitmap(const struct segment *segment, uint64_t first, size_t n, uint64_t *out)
{
    for (uint64_t bit = 0; n; bit += 64) {
        uint64_t word = word_at(segment, bit);

        if (tam_popcount(word) <= first) {
            first -= tam_popcount(word);
            continue;
        }
        for (; first; first--)
            word &= word - 1;
        for (; word && n; word &= word - 1, n--)
            *out++ = segment->min + bit + tam_lowest_bit(word);
    }
}

static void write_ids(const struct segment *segment, uint64_t first, size_t n, uint64_t *out)
{
    if (segment->kind == RANGE)
        write_range(segment, first, n, out);
    else if (segment->kind == BITMAP)
        write_bitmap(segment, first, n, out);
    else
        for (size_t i = 0; i < n; i++)
            out[i] = number_at(&segment->numbers, first + i);
}

static const struct segment *segment_of(const struct tam_lance_row_ids *ids, uint64_t row)
{
    size_t low = 0;

    for (size_t high = ids->count; high - low > 1;) {
        const size_t middle = low + (high - low) / 2;

        if (ids->segments[middle].first_row <= row)
            low = middle;
        else
            high = middle;
    }
    return &ids->segments[low];
}

int tam_lance_row_ids_read(const struct tam_lance_fragment *fragment,
                           const tamis_read_request *request, struct ArrowArray *out,
                           tamis_error *error)
{
    const struct tam_lance_dataset *dataset = fragment->dataset;
    const uint64_t start = (uint64_t)request->start, end = start + (uint64_t)request->rows;

    TAM_TRY(load(fragment, error));

    const struct tam_lance_row_ids *ids = fragment->memo->row_ids;

    if (end > ids->rows)
        return blame(fragment, TAM_FAIL(error, EINVAL, "it has more rows than row ids"), error);
    TAM_TRY(tam_array_new(&dataset->schema.row_ids, end - start, 0, out, error));

    uint64_t *values = tam_array_alloc(out, 1, dataset->context.pool, (end - start) * 8);
    const struct segment *segment = segment_of(ids, start);

    if (!values) {
        tam_array_release(out);
        return tam_out_of_memory(error);
    }
    for (uint64_t row = start, n; row < end; row += n, segment++) {
        n = TAM_MIN(end, segment->first_row + segment->rows) - row;
        write_ids(segment, row - segment->first_row, n, values + (row - start));
    }
    return 0;
}

int tam_lance_row_id_zones(const struct tam_lance_fragment *fragment, struct tam_zone_list *out,
                           tamis_error *error)
{
    TAM_TRY(load(fragment, error));

    const struct tam_lance_row_ids *ids = fragment->memo->row_ids;

    for (const struct segment *at = ids->segments; at < ids->segments + ids->count; at++) {
        const struct tam_zone zone = {(int64_t)at->first_row, (int64_t)at->rows,
                                      .min = {(const uint8_t *)&at->min, sizeof at->min},
                                      .max = {(const uint8_t *)&at->max, sizeof at->max}};

        TAM_TRY(tam_zone_append(out, &zone, error));
    }
    return 0;
}

void tam_lance_free_row_ids(const struct tam_lance_dataset *dataset)
{
    for (size_t i = 0; dataset->has_stable_row_ids && i < dataset->n_fragments; i++)
        free_ids(dataset->fragments[i].memo->row_ids);
}
