#include "zonemap/zone.h"

#include <stdlib.h>

#include "kernels/value.h"

/* A zone in a list. Room for the two bounds follows. */
struct record {
    int64_t start, length, null_count, nan_count;
    bool has_bounds;
    uint8_t min_size, max_size;
    uint8_t bounds[];
};

static size_t bound_room(const struct tam_field *type)
{
    return tam_type_is_bytes(type->type) ? TAM_BOUND_BYTES : tam_value_width(type);
}

static size_t record_size(const struct tam_field *type)
{
    return (offsetof(struct record, bounds) + 2 * bound_room(type) + 7) / 8 * 8;
}

static struct record *record_at(const struct tam_zone_list *list, size_t i)
{
    return (struct record *)(void *)(list->records + i * record_size(list->type));
}

bool tam_bound_less(const struct tam_field *type, struct tam_bytes a, struct tam_bytes b)
{
    if (tam_type_is_bytes(type->type))
        return tam_bytes_compare(a, b) < 0;
    if (tam_order_of(type) == TAM_UNSIGNED)
        return tam_load_uint(a.data, 0, a.size) < tam_load_uint(b.data, 0, b.size);
    return tam_value_less(a.data, b.data, tam_order_of(type), a.size);
}

/* A zero stands for both zeros. Returns false for a NaN. */
static bool widen_float(uint8_t *bound, size_t width, bool is_min)
{
    const uint64_t sign = tam_sign_bit(width), bits = tam_load_uint(bound, 0, width);

    if (!(bits & ~sign))
        tam_store_int(bound, 0, width, is_min ? (int64_t)sign : 0);
    return !tam_bits_are_nan(bits, width);
}

bool tam_bounds_accept(const struct tam_field *type, const struct tam_zone *zone, uint8_t *min,
                       uint8_t *max)
{
    if (type->type == TAM_TYPE_FLOAT &&
        !(widen_float(min, type->width, true) && widen_float(max, type->width, false)))
        return false;
    return !tam_bound_less(type, zone->max, zone->min);
}

void tam_zone_widen(const struct tam_field *type, struct tam_zone *zone, struct tam_bytes min,
                    struct tam_bytes max)
{
    if (!zone->min.data || tam_bound_less(type, tam_bound_cut(min), zone->min))
        zone->min = tam_bound_cut(min);
    if (!zone->max.data || tam_bound_less(type, zone->max, tam_bound_cut(max)))
        zone->max = tam_bound_cut(max);
}

struct tam_zone tam_zone_at(const struct tam_zone_list *list, size_t i)
{
    const struct record *record = record_at(list, i);
    struct tam_zone zone = {.start = record->start,
                            .length = record->length,
                            .null_count = record->null_count,
                            .nan_count = record->nan_count};

    if (record->has_bounds) {
        zone.min = (struct tam_bytes){record->bounds, record->min_size};
        zone.max = (struct tam_bytes){record->bounds + bound_room(list->type), record->max_size};
    }
    return zone;
}

size_t tam_zone_seek(const struct tam_zone_list *list, int64_t row)
{
    size_t low = 0, high = list->count;

    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        const struct record *record = record_at(list, middle);

        if (record->start + record->length <= row)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The bounds may be those that the record holds already. */
static void store(const struct tam_zone_list *list, size_t i, const struct tam_zone *zone)
{
    struct record *record = record_at(list, i);

    record->start = zone->start;
    record->length = zone->length;
    record->null_count = zone->null_count;
    record->nan_count = zone->nan_count;
    record->has_bounds = zone->min.data;
    if (!zone->min.data)
        return;
    record->min_size = (uint8_t)tam_bound_cut(zone->min).size;
    record->max_size = (uint8_t)tam_bound_cut(zone->max).size;
    memmove(record->bounds, zone->min.data, record->min_size);
    memmove(record->bounds + bound_room(list->type), zone->max.data, record->max_size);
}

int tam_zone_append(struct tam_zone_list *list, const struct tam_zone *zone, tamis_error *error)
{
    if (list->count == list->capacity) {
        const size_t capacity = list->capacity + list->capacity / 2 + 1;
        uint8_t *records = realloc(list->records, capacity * record_size(list->type));

        if (!records)
            return tam_out_of_memory(error);
        list->records = records;
        list->capacity = capacity;
    }
    store(list, list->count++, zone);
    return 0;
}

int tam_zone_extend(struct tam_zone_list *list, const struct tam_zone *rows, int64_t rows_per_zone,
                    tamis_error *error)
{
    if (!list->count || rows->start % rows_per_zone == 0)
        return tam_zone_append(list, rows, error);

    struct tam_zone last = tam_zone_at(list, list->count - 1);

    last.length += rows->length;
    last.null_count += rows->null_count;
    last.nan_count += rows->nan_count;
    if (rows->min.data)
        tam_zone_widen(list->type, &last, rows->min, rows->max);
    store(list, list->count - 1, &last);
    return 0;
}

int tam_zone_list_copy(struct tam_zone_list *list, const struct tam_zone_list *from,
                       tamis_error *error)
{
    const size_t size = from->count * record_size(list->type);

    if (!size)
        return 0;
    if (!(list->records = malloc(size)))
        return tam_out_of_memory(error);
    memcpy(list->records, from->records, size);
    list->count = list->capacity = from->count;
    return 0;
}

void tam_zone_list_free(struct tam_zone_list *list)
{
    free(list->records);
    *list = (struct tam_zone_list){.type = list->type};
}
