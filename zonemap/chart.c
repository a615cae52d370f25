/* Draws the zones of a column as bars over its range of values, to show whether it is clustered. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "arrow/print.h"
#include "base/float16.h"
#include "zonemap/zonemap.h"

enum {
    BAR_CELLS = 40,
    /* A string's place on the bar depends on this many bytes, which a double holds exactly. */
    STRING_BYTES_DRAWN = 6,
};

struct chart {
    struct tam_text *text;
    const struct tam_index *index;
    const struct tam_field *type;
    struct tam_zone whole;
    size_t common; /* bytes that all strings start with */
    double low, high;
    struct tam_powers powers;
};

/* Goes through the zones of an index. Starts zeroed. */
struct zone_iterator {
    size_t fragment, next;
    struct tam_zone zone;
};

static bool next_zone(const struct tam_index *index, struct zone_iterator *at)
{
    for (; at->fragment < index->n_fragments; at->fragment++, at->next = 0) {
        if (at->next < index->fragments[at->fragment].zones.count) {
            at->zone = tam_zone_at(&index->fragments[at->fragment].zones, at->next++);
            return true;
        }
    }
    return false;
}

static double float_value(struct tam_bytes value)
{
    float single;
    double wide;

    if (value.size == 2)
        return tam_float16_value((uint16_t)tam_load_uint(value.data, 0, 2));
    if (value.size == 4) {
        memcpy(&single, value.data, sizeof single);
        return single;
    }
    memcpy(&wide, value.data, sizeof wide);
    return wide;
}

/* Maps a value of any type to a double, keeping the order. Close values may map to the same. */
static double to_axis(const struct chart *c, struct tam_bytes value)
{
    double sum = 0;

    if (tam_type_is_bytes(c->type->type)) {
        for (size_t i = c->common; i < c->common + STRING_BYTES_DRAWN; i++)
            sum = 256 * sum + (i < value.size ? value.data[i] : 0);
        return sum;
    }
    if (c->type->type == TAM_TYPE_FLOAT)
        return float_value(value) / 2; /* so that no difference overflows */
    for (size_t i = value.size; i--;)
        sum = 256 * sum + (i + 1 == value.size && tam_order_of(c->type) == TAM_SIGNED
                               ? (int8_t)value.data[i]
                               : value.data[i]);
    return sum;
}

static void find_range(struct chart *c)
{
    struct tam_zone *whole = &c->whole;

    for (struct zone_iterator at = {0}; next_zone(c->index, &at);)
        if (at.zone.min.data)
            tam_zone_widen(c->type, whole, at.zone.min, at.zone.max);
    while (c->common < TAM_MIN(whole->min.size, whole->max.size) &&
           whole->min.data[c->common] == whole->max.data[c->common])
        c->common++;

    c->low = INFINITY;
    c->high = -INFINITY;
    for (struct zone_iterator at = {0}; next_zone(c->index, &at);) {
        for (int end = 0; at.zone.min.data && end < 2; end++) {
            const double value = to_axis(c, end ? at.zone.max : at.zone.min);

            c->low = isfinite(value) ? TAM_MIN(c->low, value) : c->low;
            c->high = isfinite(value) ? TAM_MAX(c->high, value) : c->high;
        }
    }
}

/* Where a value lies on the bar, from 0 to 1. */
static double position(const struct chart *c, struct tam_bytes value)
{
    const double at = to_axis(c, value);

    return at <= c->low ? 0 : at >= c->high ? 1 : (at - c->low) / (c->high - c->low);
}

static void print_value(struct chart *c, struct tam_bytes value)
{
    char digits[TAM_SCALAR_MAX];

    if (tam_type_is_bytes(c->type->type))
        tam_quote(c->text, value, '\'');
    else if (c->type->type == TAM_TYPE_BOOL)
        tam_text_puts(c->text, *value.data ? "true" : "false");
    else
        tam_text_append(
            c->text, digits,
            (size_t)(tam_print_scalar(digits, &c->powers, c->type, value.data) - digits));
}

static void print_range(struct chart *c, const struct tam_zone *zone)
{
    if (!zone->min.data) {
        tam_text_puts(c->text, "no values");
        return;
    }
    print_value(c, zone->min);
    if (tam_bytes_compare(zone->min, zone->max)) {
        tam_text_puts(c->text, " to ");
        print_value(c, zone->max);
    }
}

static int cell_of(const struct chart *c, struct tam_bytes value)
{
    const int cell = (int)(position(c, value) * BAR_CELLS);

    return TAM_MIN(cell, BAR_CELLS - 1);
}

static void print_zone(struct chart *c, const struct zone_iterator *at)
{
    const struct tam_zone *zone = &at->zone;
    const int first = zone->min.data ? cell_of(c, zone->min) : BAR_CELLS;
    const int last = zone->min.data ? cell_of(c, zone->max) : 0;

    tam_text_printf(c->text, "%8" PRId64 " %11" PRId64 "  ", c->index->fragments[at->fragment].id,
                    zone->start);
    for (int cell = 0; cell < BAR_CELLS; cell++)
        tam_text_puts(c->text, cell >= first && cell <= last ? "█" : "·");
    tam_text_puts(c->text, "  ");
    print_range(c, zone);
    if (zone->null_count)
        tam_text_printf(c->text, ", %" PRId64 " null", zone->null_count);
    if (zone->nan_count)
        tam_text_printf(c->text, ", %" PRId64 " NaN", zone->nan_count);
    tam_text_puts(c->text, "\n");
}

/* A value as a big-endian number, for counting overlaps exactly. Positions on the bar would not do:
 * one far outlier rounds all the others to the same position. */
struct point {
    uint8_t digits[TAM_BOUND_BYTES];
};

static struct point point_of_float(double value)
{
    struct point point = {0};
    uint64_t bits;

    value += 0; /* -0 becomes 0 */
    memcpy(&bits, &value, sizeof bits);
    bits = __builtin_bswap64(value < 0 ? ~bits : bits | UINT64_C(1) << 63);
    memcpy(point.digits, &bits, sizeof bits);
    return point;
}

static struct point point_of(const struct chart *c, struct tam_bytes value)
{
    const bool is_string = tam_type_is_bytes(c->type->type);
    struct point point = {0};

    if (c->type->type == TAM_TYPE_FLOAT)
        return point_of_float(float_value(value));
    for (size_t i = 0; i < value.size; i++)
        point.digits[i] = value.data[is_string ? i : value.size - 1 - i];
    if (!is_string && tam_order_of(c->type) == TAM_SIGNED)
        point.digits[0] ^= 0x80;
    return point;
}

static struct point middle_of(struct point a, const struct point *b)
{
    unsigned carry = 0;

    for (size_t i = TAM_BOUND_BYTES; i--; carry >>= 8)
        a.digits[i] = (uint8_t)(carry += a.digits[i] + b->digits[i]);
    for (size_t i = 0; i < TAM_BOUND_BYTES; i++, carry &= 1)
        a.digits[i] = (uint8_t)((carry = carry << 8 | a.digits[i]) >> 1);
    return a;
}

static struct point middle_of_floats(const struct tam_zone *zone)
{
    const double min = float_value(zone->min), max = float_value(zone->max);

    return point_of_float(min == max ? min : min == -max ? 0 : min / 2 + max / 2);
}

static int compare_points(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct point));
}

/* Returns how many zones' ranges contain the middle of a zone, on average. `room` is scratch space
 * for 3 * n_zones points. */
static double mean_overlap(const struct chart *c, struct point *room, size_t n_zones)
{
    struct point *ends = room, *starts = ends + n_zones, *middles = starts + n_zones;
    double sum = 0;
    size_t n = 0;

    for (struct zone_iterator at = {0}; next_zone(c->index, &at);) {
        if (at.zone.min.data) {
            starts[n] = point_of(c, at.zone.min);
            ends[n] = point_of(c, at.zone.max);
            middles[n] = c->type->type == TAM_TYPE_FLOAT ? middle_of_floats(&at.zone)
                                                         : middle_of(starts[n], &ends[n]);
            n++;
        }
    }
    for (size_t i = 0; i < 3; i++)
        qsort(room + i * n_zones, n, sizeof *room, compare_points);
    for (size_t i = 0, begun = 0, ended = 0; i < n; i++) {
        while (begun < n && compare_points(&starts[begun], &middles[i]) <= 0)
            begun++;
        while (ended < n && compare_points(&ends[ended], &middles[i]) < 0)
            ended++;
        sum += (double)(begun - ended);
    }
    return n ? sum / (double)n : 0;
}

static void print_summary(const struct chart *c, size_t n_zones)
{
    struct point *room = malloc((3 * n_zones + 1) * sizeof *room);

    c->text->failed |= !room;
    if (room && c->whole.min.data)
        tam_text_printf(c->text, "A test for one value leaves about %.0f of %zu zone%s to read.\n",
                        mean_overlap(c, room, n_zones), n_zones, n_zones == 1 ? "" : "s");
    free(room);
}

static void print_index(struct tam_text *text, const struct tam_index *index, size_t most_zones)
{
    struct chart c = {.text = text, .index = index, .type = tam_column_values(&index->column)};
    const size_t n_zones = tam_index_count_zones(index);
    const size_t step = most_zones && n_zones > most_zones ? (n_zones - 1) / most_zones + 1 : 1;
    size_t number = 0;

    find_range(&c);
    tam_column_print(text, &index->column);
    tam_text_puts(text, " (");
    tam_type_print(text, c.type);
    tam_text_puts(text, "): ");
    print_range(&c, &c.whole);
    if (step > 1)
        tam_text_printf(text, "; one zone in %zu is drawn", step);
    tam_text_puts(text, "\nfragment   first row  range\n");
    for (struct zone_iterator at = {0}; next_zone(index, &at);)
        if (number++ % step == 0)
            print_zone(&c, &at);
    print_summary(&c, n_zones);
}

int tamis_zonemap_chart(const tamis_zonemap *zonemap, const char *column, size_t most_zones,
                        char **out, tamis_error *error)
{
    const struct tam_index *first = zonemap->indexes;
    struct tam_text text = {0};

    *out = NULL;
    if (column)
        TAM_TRY(tam_zonemap_index(zonemap, column, &first, error));
    for (size_t i = 0; i < (column ? 1 : zonemap->n_indexes); i++) {
        tam_text_puts(&text, i ? "\n" : "");
        print_index(&text, first + i, most_zones);
    }
    return tam_text_finish(&text, out, error);
}
