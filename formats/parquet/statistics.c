#include "formats/parquet/statistics.h"

#include "formats/parquet/convert.h"

/* What a file says of some rows. A count below 0 is unknown, as is a bound without `data`. */
struct claims {
    int64_t start, rows, nulls, nans;
    struct tam_bytes min, max;
};

static bool is_before(struct tam_parquet_writer writer, unsigned program, unsigned version)
{
    return writer.program == program && writer.version < version;
}

static bool is_old_polars(struct tam_parquet_writer writer)
{
    return is_before(writer, WRITER_POLARS, TAM_VERSION_OF(2, 2));
}

/* Whether even the counts of nulls may be false. Given Arrow's dictionaries of strings, parquet-cpp
 * counted no nulls before 6, saw only the first array of a chunk before 11, and credited a whole
 * array to one page before 12. */
static bool distrusts_all(const struct tam_parquet_origin *origin)
{
    return origin->leaf->physical == PARQUET_BYTE_ARRAY && origin->chunk.has_codes &&
           is_before(origin->footer->writer, WRITER_CPP, TAM_VERSION_OF(12, 0));
}

/* Whether this writer has never been seen to bound such a column wrongly. */
static bool trusts_bounds(const struct tam_parquet_origin *origin)
{
    const struct tam_parquet_writer writer = origin->footer->writer;
    const struct tam_field *type = origin->leaf->type;
    const bool is_bytes = origin->leaf->physical >= PARQUET_BYTE_ARRAY;
    const bool sorts_all_as_signed = is_before(writer, WRITER_JAVA, TAM_VERSION_OF(1, 10)) ||
                                     is_before(writer, WRITER_CPP, TAM_VERSION_OF(1, 3));

    if (!origin->leaf->has_order ||
        (writer.program == WRITER_FASTPARQUET && origin->chunk.has_codes))
        return false;
    if (is_bytes && type->type == TAM_TYPE_DECIMAL &&
        (is_old_polars(writer) || is_before(writer, WRITER_CPP, TAM_VERSION_OF(4, 0))))
        return false;
    /* With these, a NaN could keep other values out of the bounds. */
    if (type->type == TAM_TYPE_FLOAT &&
        (is_old_polars(writer) || is_before(writer, WRITER_JAVA, TAM_VERSION_OF(1, 10))))
        return false;
    if (is_bytes)
        return !sorts_all_as_signed && writer.program != WRITER_UNNAMED;
    return type->type != TAM_TYPE_UINT || !(sorts_all_as_signed || is_old_polars(writer));
}

static struct claims claims_of(const struct tam_parquet_leaf *leaf,
                               struct tam_thrift_value statistics, int64_t start, int64_t rows)
{
    const struct tam_thrift_struct given = tam_thrift_fields(statistics);
    const struct tam_thrift_value *fields = given.fields;
    struct claims out = {start, rows, tam_thrift_int(fields[STATISTICS_NULLS], -1),
                         .nans = tam_thrift_int(fields[STATISTICS_NANS], -1)};

    if (leaf->declares_order && (fields[STATISTICS_MIN].kind || fields[STATISTICS_MAX].kind)) {
        out.min = tam_thrift_binary(fields[STATISTICS_MIN]);
        out.max = tam_thrift_binary(fields[STATISTICS_MAX]);
    } else if (leaf->physical < PARQUET_BYTE_ARRAY && leaf->type->type != TAM_TYPE_UINT) {
        /* The older bounds were found by comparing as signed. */
        out.min = tam_thrift_binary(fields[STATISTICS_LEGACY_MIN]);
        out.max = tam_thrift_binary(fields[STATISTICS_LEGACY_MAX]);
    }
    return out;
}

int64_t tam_parquet_least_integer(const struct tam_parquet_leaf *leaf,
                                  const struct tam_parquet_chunk *chunk)
{
    const struct claims claims = claims_of(leaf, chunk->statistics, 0, 0);

    if (claims.min.data && claims.min.size == leaf->width)
        return tam_load_int(claims.min.data, 0, leaf->width);
    return claims.nulls == (int64_t)chunk->n_values ? INT64_MAX : INT64_MIN;
}

/* Turns a stored bound into a value as Arrow has it. Returns false if it is none of the type. */
static bool decode_bound(const struct tam_parquet_leaf *leaf, struct tam_bytes *bound,
                         uint8_t room[TAM_MAX_KEY])
{
    const struct tam_field *type = leaf->type;
    const struct tam_bytes stored = *bound;
    const size_t width = tam_value_width(type);
    uint8_t reversed[TAM_MAX_KEY];

    if (!stored.data)
        return false;
    if (tam_type_is_bytes(type->type)) {
        *bound = tam_bound_cut(stored);
        return true;
    }
    if (leaf->physical != PARQUET_BYTE_ARRAY && stored.size != TAM_MAX(leaf->width, 1))
        return false;
    *bound = (struct tam_bytes){room, width};
    if (leaf->conversion == PARQUET_AS_STORED) {
        memcpy(room, stored.data, width);
        return type->type != TAM_TYPE_BOOL || *room <= 1;
    }
    if (leaf->conversion == PARQUET_RESIZED) {
        tam_parquet_convert(leaf, room, stored.data, NULL, 1);
        return width > stored.size ||
               tam_load_int(stored.data, 0, stored.size) ==
                   (type->type == TAM_TYPE_UINT ? (int64_t)tam_load_uint(room, 0, width)
                                                : tam_load_int(room, 0, width));
    }
    if (!tam_parquet_resize_decimal(reversed, width, stored))
        return false;
    for (size_t i = 0; i < width; i++)
        room[i] = reversed[width - 1 - i];
    return true;
}

static int add_zone(const struct tam_parquet_origin *origin, struct claims claims,
                    struct tam_zone_list *out, tamis_error *error)
{
    const struct tam_parquet_leaf *leaf = origin->leaf;
    const bool is_float = leaf->type->type == TAM_TYPE_FLOAT;
    struct tam_zone zone = {claims.start, claims.rows, .min = claims.min, .max = claims.max};
    uint8_t min[TAM_MAX_KEY], max[TAM_BOUND_BYTES];

    if (distrusts_all(origin) || claims.nulls > claims.rows || (claims.nulls > 0 && !leaf->max_def))
        return 0;
    if (claims.nulls == claims.rows) {
        /* Polars used to multiply the count. */
        if (claims.min.data || claims.max.data || is_old_polars(origin->footer->writer))
            return 0;
        zone.null_count = claims.rows;
        return tam_zone_append(out, &zone, error);
    }
    /* pyarrow leaves out a bound that is long. One that is cut stands for all that it begins. */
    if (tam_type_is_bytes(leaf->type->type) && !zone.min.data && zone.max.data)
        zone.min = (struct tam_bytes){min, 0};
    else if (tam_type_is_bytes(leaf->type->type) && zone.min.data && !zone.max.data)
        zone.max = (struct tam_bytes){memset(max, UINT8_MAX, sizeof max), sizeof max};
    if (!trusts_bounds(origin) || !decode_bound(leaf, &zone.min, min) ||
        !decode_bound(leaf, &zone.max, max))
        return 0;
    if (!tam_bounds_accept(leaf->type, &zone, min, max))
        return 0;
    zone.null_count = claims.nulls && leaf->max_def;
    zone.nan_count = claims.nans && is_float;
    return tam_zone_append(out, &zone, error);
}
_Static_assert(TAM_BOUND_BYTES >= TAM_MAX_KEY, "a maximum of any type has room");

int tam_parquet_group_zones(const struct tam_parquet_footer *footer,
                            const struct tam_parquet_leaf *leaf, struct tam_zone_list *out,
                            tamis_error *error)
{
    /* In joining the bounds of pages, Polars took a string to equal its prefixes. */
    if (leaf->physical >= PARQUET_BYTE_ARRAY && is_old_polars(footer->writer))
        return 0;
    for (size_t i = 0; i < footer->n_groups; i++) {
        const struct tam_parquet_row_group *group = &footer->groups[i];
        struct tam_parquet_origin origin = {.footer = footer, .group = group, .leaf = leaf};

        if (out->wanted_end && (group->first_row >= out->wanted_end ||
                                group->first_row + group->rows <= out->wanted_start))
            continue;
        if (tam_parquet_chunk_of(footer, group, leaf, &origin.chunk, NULL))
            continue;
        TAM_TRY(add_zone(&origin,
                         claims_of(leaf, origin.chunk.statistics, group->first_row, group->rows),
                         out, error));
    }
    return 0;
}

static int add_indexed_zones(const struct tam_parquet_column *column, struct tam_bytes bytes,
                             struct tam_zone_list *out, tamis_error *error)
{
    const struct tam_parquet_directory *directory = &column->directory;
    const size_t n = directory->count;
    struct tam_thrift_struct index;

    tam_thrift_take_struct(&(struct tam_byte_reader){bytes, false}, &index);

    struct tam_thrift_list null_pages = tam_thrift_items(index.fields[INDEX_NULL_PAGES]),
                           mins = tam_thrift_items(index.fields[INDEX_MINS]),
                           maxes = tam_thrift_items(index.fields[INDEX_MAXES]),
                           nulls = tam_thrift_items(index.fields[INDEX_NULLS]),
                           nans = tam_thrift_items(index.fields[INDEX_NANS]);

    if (null_pages.count != n || mins.count != n || maxes.count != n ||
        (nulls.count && nulls.count != n) || (nans.count && nans.count != n))
        return 0;
    for (const struct tam_parquet_place *place = directory->places; null_pages.count; place++) {
        struct claims claims = {column->origin.group->first_row + (int64_t)place->first_row,
                                (int64_t)place->rows,
                                tam_thrift_int(tam_thrift_next(&nulls), -1),
                                tam_thrift_int(tam_thrift_next(&nans), -1),
                                tam_thrift_binary(tam_thrift_next(&mins)),
                                tam_thrift_binary(tam_thrift_next(&maxes))};

        if (tam_thrift_int(tam_thrift_next(&null_pages), false)) {
            /* Writers have called a page null when they merely had no bounds for it. */
            if (!claims.nulls || !column->origin.leaf->max_def) {
                out->count = 0;
                return 0;
            }
            if (claims.nulls != claims.rows)
                continue;
            claims.min = claims.max = (struct tam_bytes){0};
        }
        TAM_TRY(add_zone(&column->origin, claims, out, error));
    }
    return 0;
}

static int add_page_zones(struct tam_parquet_column *column, struct tam_decoder *decoder,
                          struct tam_zone_list *out)
{
    const struct tam_parquet_origin *origin = &column->origin;
    const struct tam_parquet_directory *directory = &column->directory;
    struct tam_slice index;

    /* Without an index, finding the pages takes a read for each. */
    if (origin->file->is_remote && !origin->chunk.offset_index.size)
        return 0;
    TAM_TRY(tam_parquet_directory_reach(&column->directory, decoder, origin, 0,
                                        (uint64_t)origin->group->rows));
    for (size_t i = 0; !directory->is_indexed && i < directory->count; i++) {
        const struct tam_parquet_place *place = &directory->places[i];
        const int64_t start = origin->group->first_row + (int64_t)place->first_row;

        TAM_TRY(add_zone(origin,
                         claims_of(origin->leaf, place->statistics, start, (int64_t)place->rows),
                         out, decoder->error));
    }
    if (!directory->is_indexed || !origin->chunk.column_index.size || !origin->leaf->declares_order)
        return 0;
    TAM_TRY(tam_file_read(origin->file, decoder->pool, origin->chunk.column_index, &index,
                          decoder->error));

    const int status = add_indexed_zones(column, index.bytes, out, decoder->error);

    tam_release(index.owner);
    return status;
}

int tam_parquet_page_zones(struct tam_parquet_group *group, const struct tam_parquet_leaf *leaf,
                           struct tam_zone_list *out, tamis_error *error)
{
    struct tam_decoder decoder = tam_parquet_decoder(group, error);
    struct tam_parquet_column *column;
    int status = tam_parquet_group_column(group, leaf, &column, error);

    if (!status) {
        pthread_mutex_lock(&column->lock);
        status = add_page_zones(column, &decoder, out);
        pthread_mutex_unlock(&column->lock);
    }
    /* A fault of the column counts only if the scan comes to read it. */
    return status == EINVAL || status == ENOTSUP
               ? 0
               : tam_parquet_blame(status, group->rows, leaf, error);
}
