#include "formats/lance/index/zones.h"

#include <inttypes.h>

#include "arrow/view.h"
#include "formats/lance/dataset.h"

enum { MIN, MAX, NULL_COUNT, NAN_COUNT, FRAGMENT_ID, ZONE_START, ZONE_LENGTH, COLUMNS };

/* No two zones start at the same row, so no encoding fits more of them in a byte than this. */
enum { MOST_ZONES_A_BYTE = 64, BATCH_ROWS = 16384 };

struct column {
    struct tam_lance_column stored;
    struct tam_lance_place place;
    struct tam_arena arena;
    void *reader;
    struct ArrowArray batch;
};

struct zones {
    const struct tam_lance_context *context;
    const struct tam_field *type;
    const struct tam_lance_format *format;
    struct tam_lance_file file;
    struct tam_arena arena;
    uint64_t rows;
    struct column columns[COLUMNS];
    tamis_error *error;
};

static const uint8_t wanted = 1;

static int open_column(struct zones *z, const struct tam_field *schema, size_t index)
{
    static const char *const names[] = {"min",         "max",        "null_count", "nan_count",
                                        "fragment_id", "zone_start", "zone_length"};
    struct column *column = &z->columns[index];
    const struct tam_field *field = NULL;

    for (size_t i = 0; !field && i < schema->n_children; i++)
        if (!strcmp(schema->children[i].name, names[index]))
            field = &schema->children[i];
    if (!field)
        return TAM_FAIL(z->error, EINVAL, "it has no column \"%s\"", names[index]);
    if (field->dictionary ||
        (index > MAX ? field->type != TAM_TYPE_UINT : strcmp(field->format, z->type->format) != 0))
        return TAM_FAIL(z->error, EINVAL, "its column \"%s\" is of type %s", names[index],
                        tam_type_name(field).text);
    column->place = (struct tam_lance_place){&z->file, (uint32_t)field->position};
    column->stored = (struct tam_lance_column){z->context, field, z->rows, &column->place, &wanted};

    void *reader;

    TAM_TRY(z->format->open(&column->stored, &column->arena, &reader, z->error));
    column->reader = reader;
    return 0;
}

static int open_columns(struct zones *z, bool *is_ours)
{
    TamLance__FileDescriptor *descriptor;
    struct tam_lance_schema schema;

    TAM_TRY(tam_lance_file_describe(&z->file, &z->arena, &descriptor, z->error));
    TAM_TRY(tam_lance_schema_read(&z->arena, descriptor->schema, &schema, z->error));
    z->rows = descriptor->rows;
    z->format = tam_lance_format_of(z->file.version);
    if (z->rows / MOST_ZONES_A_BYTE > z->file.size)
        return TAM_FAIL(z->error, EINVAL, "it claims %" PRIu64 " zones", z->rows);
    if (schema.root.n_ids != schema.root.n_children + 1)
        return TAM_FAIL(z->error, ENOTSUP, "it has nested columns");

    *is_ours = false;
    for (size_t i = 0; i < descriptor->schema->n_metadata; i++) {
        const struct tam_bytes key = tam_lance_bytes(descriptor->schema->metadata[i]->key);

        *is_ours |= key.size && !tam_bytes_compare(key, tam_bytes_of("tamis"));
    }
    for (size_t i = 0; z->rows && i < COLUMNS; i++)
        TAM_TRY(open_column(z, &schema.root, i));
    return 0;
}

static bool find_cell(const struct column *column, size_t row, struct tam_cell *cell)
{
    return tam_cell_find(column->stored.field, &column->batch, row, cell);
}

static struct tam_bytes bound_at(const struct column *column, size_t row)
{
    static const uint8_t truths[] = {0, 1};
    struct tam_cell cell;

    if (!find_cell(column, row, &cell))
        return TAM_NO_KEY;
    if (cell.field->layout == TAM_LAYOUT_BITS)
        return (struct tam_bytes){&truths[tam_bit(cell.array->buffers[1], cell.slot)], 1};
    return tam_bytes_at(cell.field, cell.array, cell.slot);
}

static struct tam_bytes infinity(size_t width, bool is_negative)
{
    static const uint64_t bits[][2] = {[TAM_W16] = {0x7c00, 0xfc00},
                                       [TAM_W32] = {0x7f800000, 0xff800000},
                                       [TAM_W64] = {0x7ff0000000000000, 0xfff0000000000000}};

    return (struct tam_bytes){(const uint8_t *)&bits[tam_width_of(width)][is_negative], width};
}

static bool is_nan(struct tam_bytes value)
{
    return value.data &&
           (tam_load_uint(value.data, 0, value.size) & tam_low_bits(8 * value.size - 1)) >
               tam_load_uint(infinity(value.size, false).data, 0, value.size);
}

/* A bound that is null, or in version 0 a NaN, is unknown unless the zone has no other values.
 * Counts may leave out deleted rows. Returns whether anything is known. */
static bool settle_bounds(const struct tam_field *type, struct tam_zone *zone)
{
    const bool has_values = zone->null_count + zone->nan_count != zone->length;

    if (type->type == TAM_TYPE_FLOAT) {
        if (!zone->nan_count && (is_nan(zone->min) || is_nan(zone->max)))
            return false;
        zone->min = is_nan(zone->min) ? TAM_NO_KEY : zone->min;
        zone->max = is_nan(zone->max) ? TAM_NO_KEY : zone->max;
        if (has_values || zone->min.data || zone->max.data) {
            zone->min = zone->min.data ? zone->min : infinity(type->width, true);
            zone->max = zone->max.data ? zone->max : infinity(type->width, false);
        }
    } else if (zone->nan_count) {
        return false;
    }
    if (!zone->min.data || !zone->max.data)
        return !has_values && !zone->min.data && !zone->max.data;
    return !tam_bound_less(type, zone->max, zone->min);
}

static int zone_at(const struct zones *z, size_t row, struct tam_lance_zone *out)
{
    int64_t numbers[COLUMNS];
    struct tam_cell cell;

    for (size_t i = NULL_COUNT; i < COLUMNS; i++)
        if (!find_cell(&z->columns[i], row, &cell) ||
            (numbers[i] = tam_int_at(cell.field, cell.array, cell.slot)) < 0 ||
            numbers[i] > TAM_LANCE_MOST_ROWS)
            return TAM_FAIL(z->error, EINVAL, "a zone has an impossible %s",
                            z->columns[i].stored.field->name);
    out->fragment_id = (uint64_t)numbers[FRAGMENT_ID];
    out->zone = (struct tam_zone){.start = numbers[ZONE_START],
                                  .length = numbers[ZONE_LENGTH],
                                  .null_count = numbers[NULL_COUNT],
                                  .nan_count = numbers[NAN_COUNT],
                                  .min = bound_at(&z->columns[MIN], row),
                                  .max = bound_at(&z->columns[MAX], row)};
    out->tells = out->zone.length && settle_bounds(z->type, &out->zone);
    return 0;
}

static int read_batch(struct zones *z, uint64_t start, size_t rows)
{
    const tamis_read_request request = {.size = sizeof request,
                                        .start = (int64_t)start,
                                        .rows = (int64_t)rows,
                                        .wanted = &wanted,
                                        .selected = (int64_t)rows};

    for (struct column *column = z->columns; column < z->columns + COLUMNS; column++) {
        tam_array_release(&column->batch);
        column->batch = (struct ArrowArray){0};
        TAM_TRY(z->format->read(column->reader, &request, &column->batch, z->error));
    }
    return 0;
}

static int visit_zones(struct zones *z, tam_lance_zone_visitor *visit, void *state)
{
    for (uint64_t row = 0; row < z->rows; row++) {
        struct tam_lance_zone zone;

        if (row % BATCH_ROWS == 0)
            TAM_TRY(read_batch(z, row, TAM_MIN(z->rows - row, BATCH_ROWS)));
        TAM_TRY(zone_at(z, row % BATCH_ROWS, &zone));
        TAM_TRY(visit(state, &zone, z->error));
    }
    return 0;
}

int tam_lance_zones_read(const struct tam_lance_context *context, const char *path,
                         const struct tam_field *type, tam_lance_zone_visitor *visit, void *state,
                         bool *is_ours, tamis_error *error)
{
    struct zones z = {.context = context, .type = type, .error = error};
    struct tam_file *stored;
    int status;

    TAM_TRY(tam_storage_open(context->storage, path, NULL, &stored, error));
    if ((status = tam_lance_file_open(&z.file, stored, context->pool, error)) ||
        (status = open_columns(&z, is_ours)) || (status = visit_zones(&z, visit, state)))
        tam_error_prefix(error, "%s", path);

    for (struct column *column = z.columns; column < z.columns + COLUMNS; column++) {
        tam_array_release(&column->batch);
        if (column->reader)
            z.format->forget(column->reader);
        tam_arena_free(&column->arena);
    }
    tam_arena_free(&z.arena);
    tam_lance_file_close(&z.file);
    return status;
}
