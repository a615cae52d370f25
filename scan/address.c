#include "scan/address.h"

#include <inttypes.h>

#include "arrow/name.h"
#include "base/mask.h"
#include "zonemap/zone.h"

#define ADDRESS_NAME "_rowaddr"
#define ID_NAME      "_rowid"

#define ADDRESSES_IN_A_FRAGMENT (INT64_C(1) << 32)

enum {
    /* Shorter zones would make more morsels, to save tests that cost less than a morsel does. */
    LEAST_ZONE_ROWS = 1024,
    MOST_ZONES = 1024,
    /* Addresses are made one by one if under one row in this many is selected. */
    SPARSE_SHARE = 16,
};

static void add_column(struct tam_field *schema, const struct tam_field *stored, const char *name)
{
    if (tam_next_child_ignoring_case(stored, tam_bytes_of(name), NULL))
        return;
    schema->children[schema->n_children] = tam_row_id_field(name);
    schema->children[schema->n_children].position = schema->n_children;
    schema->children[schema->n_children++].id = schema->n_ids++;
}

int tam_add_virtual_columns(struct tam_arena *arena, const tamis_source *source,
                            const struct tam_field **out, tamis_error *error)
{
    const struct tam_field *stored = source->schema;
    struct tam_field *schema = tam_arena_copy(arena, stored, sizeof *stored);
    struct tam_field *columns =
        tam_arena_alloc(arena, stored->n_children + TAM_MOST_VIRTUAL_COLUMNS, sizeof *columns);

    if (!schema || !columns)
        return tam_out_of_memory(error);
    for (size_t i = 0; i < stored->n_children; i++)
        columns[i] = stored->children[i];
    schema->children = columns;
    schema->names = NULL;
    add_column(schema, stored, ADDRESS_NAME);
    if (source->reader.has_row_ids)
        add_column(schema, stored, ID_NAME);
    *out = schema;
    return tam_index_names(arena, schema, error);
}

bool tam_holds_addresses(const tamis_source *source, const struct tam_field *column)
{
    return !source->reader.read_row_ids || !strcmp(column->name, ADDRESS_NAME);
}

int tam_check_addresses(const tamis_fragment_info *info, int64_t end, tamis_error *error)
{
    if (info->id < 0 || info->id > UINT32_MAX)
        tam_error_set(error, "its id, %" PRId64 ", does not fit the 32 bits that a row address has",
                      info->id);
    else if (end > ADDRESSES_IN_A_FRAGMENT)
        tam_error_set(error, "its row %" PRId64 " does not fit the 32 bits that a row address has",
                      end - 1);
    else
        return 0;
    tam_fragment_blame(info, error);
    return EINVAL;
}

static uint64_t address_of(const tamis_fragment_info *info, int64_t row)
{
    return (uint64_t)info->id << 32 | (uint64_t)TAM_MIN(row, ADDRESSES_IN_A_FRAGMENT - 1);
}

static int add_zone(const tamis_fragment_info *info, int64_t start, int64_t end,
                    struct tam_zone_list *out, tamis_error *error)
{
    const uint64_t min = address_of(info, start), max = address_of(info, end - 1);
    const struct tam_zone zone = {start, end - start, .min = {(const uint8_t *)&min, sizeof min},
                                  .max = {(const uint8_t *)&max, sizeof max}};

    return tam_zone_append(out, &zone, error);
}

int tam_address_zones(const tamis_fragment_info *info, int64_t start, int64_t end,
                      struct tam_zone_list *out, tamis_error *error)
{
    const int64_t rows = info->rows == TAMIS_UNKNOWN ? INT64_MAX : info->rows;
    const int64_t step = LEAST_ZONE_ROWS * (1 + (end - start) / LEAST_ZONE_ROWS / MOST_ZONES);

    TAM_TRY(tam_check_addresses(info, TAM_MAX(end, info->rows), error));
    out->count = 0;
    for (; start < end; start += step)
        TAM_TRY(add_zone(info, start, TAM_MIN(start + step, end), out, error));
    return end < rows ? add_zone(info, end, rows, out, error) : 0;
}

static int make_addresses(const struct tam_morsel *morsel, const struct tam_field *column,
                          const tamis_read_request *request, struct tam_pool *pool,
                          struct ArrowArray *out, tamis_error *error)
{
    const tamis_fragment_info *info = &morsel->chunk->fragment->info;
    const size_t rows = morsel->rows;
    const bool is_sparse = (size_t)request->selected < rows / SPARSE_SHARE;
    const size_t length = is_sparse ? (size_t)request->selected : rows;

    TAM_TRY(tam_check_addresses(info, morsel->fragment_row + (int64_t)rows, error));
    TAM_TRY(tam_array_new(column, length, 0, out, error));

    const uint64_t first = address_of(info, morsel->fragment_row);
    uint64_t *values = tam_array_alloc(out, 1, pool, length * sizeof *values);

    if (!values) {
        tam_array_release(out);
        return tam_out_of_memory(error);
    }
    if (is_sparse) {
        for (size_t row = 0; (row = tam_next_set(request->selection, row, rows)) < rows; row++)
            *values++ = first + row;
    } else {
        for (size_t row = 0; row < rows; row++)
            values[row] = first + row;
    }
    return 0;
}

int tam_read_virtual(const struct tam_morsel *morsel, const struct tam_field *column,
                     tamis_read_request request, struct tam_pool *pool, struct tam_held **out,
                     tamis_error *error)
{
    const tamis_source *source = morsel->chunk->fragment->source;
    struct ArrowArray array = {0};

    tam_morsel_complete_request(morsel, column, (struct tam_span){0, morsel->rows}, &request);
    morsel->chunk->load_state[column->position] = TAM_LOADED;
    TAM_TRY(tam_holds_addresses(source, column)
                ? make_addresses(morsel, column, &request, pool, &array, error)
                : source->reader.read_row_ids(morsel->chunk, &request, &array, error));
    return tam_array_hold(&array, out, error);
}
