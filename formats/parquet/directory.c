#include "formats/parquet/directory.h"

/* Longer statistics have bounds of long strings, which are not worth keeping for each page. */
enum { MOST_STATISTICS_BYTES = 512 };

int tam_parquet_pages_read(struct tam_decoder *decoder, const struct tam_parquet_origin *origin,
                           const struct tam_parquet_order *orders, size_t n,
                           struct tam_parquet_page **out)
{
    struct tam_parquet_body bodies[TAM_PARQUET_BATCH] = {0};
    const struct tam_budget budget = decoder->budget;
    struct tam_pool *pool = decoder->pool;

    /* A budget asks for fewer rows at a time, and that would not make a page any smaller. */
    decoder->budget = TAM_NO_BUDGET;
    decoder->pool = tam_pool_for_work(pool);

    int status = tam_parquet_bodies_read(decoder, origin, orders, n, bodies);

    for (size_t i = 0; i < n; i++) {
        if (!status)
            status = tam_parquet_page_decode(decoder, origin->leaf, &bodies[i], &out[i]);
        tam_parquet_body_free(&bodies[i]);
    }
    decoder->budget = budget;
    decoder->pool = pool;
    return status;
}

static int add_place(struct tam_parquet_directory *directory, struct tam_parquet_place place,
                     tamis_error *error)
{
    struct tam_parquet_place *places =
        tam_arena_grow(&directory->arena, directory->places, directory->count, sizeof place);

    if (!places)
        return tam_out_of_memory(error);
    directory->places = places;
    places[directory->count++] = place;
    return 0;
}

/* Each page lasts to the end of the row group, until the next one is met. */
static int parse_index(struct tam_parquet_directory *directory,
                       const struct tam_parquet_origin *origin, struct tam_bytes bytes,
                       tamis_error *error)
{
    const uint64_t rows = (uint64_t)origin->group->rows;
    struct tam_thrift_struct fields;
    uint64_t free_from = origin->chunk.pages.start;

    tam_thrift_take_struct(&(struct tam_byte_reader){bytes, false}, &fields);
    for (struct tam_thrift_list list = tam_thrift_items(fields.fields[OFFSET_INDEX_PAGES]);
         list.count;) {
        struct tam_parquet_place *last =
            directory->count ? &directory->places[directory->count - 1] : NULL;

        tam_thrift_next_struct(&list, &fields);

        const int64_t start = tam_thrift_int(fields.fields[LOCATION_OFFSET], -1);
        const int64_t size = tam_thrift_int(fields.fields[LOCATION_SIZE], -1);
        const uint64_t row = (uint64_t)tam_thrift_int(fields.fields[LOCATION_FIRST_ROW], -1);

        if (!tam_parquet_holds(origin->footer, start, size) || (uint64_t)start < free_from ||
            (uint64_t)(start + size) > origin->chunk.pages.start + origin->chunk.pages.size ||
            (last ? row <= last->first_row || row >= rows : row != 0))
            return 0;
        if (last)
            last->rows = row - last->first_row;
        free_from = (uint64_t)(start + size);
        TAM_TRY(add_place(directory,
                          (struct tam_parquet_place){{(uint64_t)start, (uint64_t)size},
                                                     row,
                                                     rows - row,
                                                     .is_coded = origin->chunk.only_codes},
                          error));
    }
    directory->is_indexed = directory->count;
    return 0;
}

static int read_index(struct tam_parquet_directory *directory, const struct tam_decoder *decoder,
                      const struct tam_parquet_origin *origin)
{
    struct tam_slice index;

    TAM_TRY(tam_file_read(origin->file, decoder->pool, origin->chunk.offset_index, &index,
                          decoder->error));

    const int status = parse_index(directory, origin, index.bytes, decoder->error);

    tam_release(index.owner);
    if (!directory->is_indexed) {
        directory->places = NULL;
        directory->count = 0;
    }
    return status;
}

static uint64_t rows_found(const struct tam_parquet_directory *directory)
{
    if (!directory->count)
        return 0;
    return directory->places[directory->count - 1].first_row +
           directory->places[directory->count - 1].rows;
}

/* Fills in the place of a data page. If it sets place->page, the caller has that reference. */
static int measure_page(struct tam_parquet_directory *directory, struct tam_decoder *decoder,
                        const struct tam_parquet_origin *origin,
                        const struct tam_parquet_header *header, struct tam_parquet_place *place)
{
    const struct tam_bytes statistics = header->statistics.bytes;

    place->first_row = rows_found(directory);
    place->rows = header->n_values;
    place->is_coded = tam_parquet_is_coded(header->encoding);
    if (origin->leaf->nesting.max_rep) {
        TAM_TRY(tam_parquet_pages_read(
            decoder, origin, &(struct tam_parquet_order){place->extent, 0}, 1, &place->page));
        if (place->page->continues && !directory->count)
            return tam_corrupt(decoder, "it starts in the middle of a row");
        place->first_row -= place->page->continues;
        place->rows = place->page->rows;
    } else if (statistics.size && statistics.size <= MOST_STATISTICS_BYTES) {
        place->statistics = header->statistics;
        place->statistics.bytes.data =
            tam_arena_copy(&directory->arena, statistics.data, statistics.size);
        if (!place->statistics.bytes.data)
            return tam_out_of_memory(decoder->error);
    }
    if (place->rows > (uint64_t)origin->group->rows - place->first_row)
        return tam_corrupt(decoder, "it has more rows than its row group");
    return add_place(directory, *place, decoder->error);
}

static int walk_page(struct tam_parquet_directory *directory, struct tam_decoder *decoder,
                     const struct tam_parquet_origin *origin)
{
    const struct tam_extent rest = {origin->chunk.pages.start + directory->bytes_walked,
                                    origin->chunk.pages.size - directory->bytes_walked};
    struct tam_parquet_place place = {0};
    struct tam_parquet_header header;
    struct tam_slice bytes;

    if (!rest.size)
        return tam_corrupt(decoder, "the column has fewer rows than its row group");

    int status = tam_parquet_header_read(decoder, origin->file, rest, &header, &bytes);

    if (!status)
        place.extent = (struct tam_extent){rest.start, header.size + header.stored_size};
    if (!status && tam_parquet_has_rows(&header) && header.n_values &&
        !(status = measure_page(directory, decoder, origin, &header, &place)))
        directory->values_walked += header.n_values;
    tam_release(bytes.owner);
    if (status)
        tam_parquet_page_release(place.page);
    else
        directory->bytes_walked += place.extent.size;
    return status;
}

/* A row of lists is known to be whole only once the next has begun, or the values have run out. */
static bool has_reached(const struct tam_parquet_directory *directory,
                        const struct tam_parquet_origin *origin, uint64_t end)
{
    const bool may_go_on = origin->leaf->nesting.max_rep && !directory->is_indexed &&
                           directory->values_walked < origin->chunk.n_values;

    return rows_found(directory) >= end + may_go_on;
}

int tam_parquet_directory_reach(struct tam_parquet_directory *directory,
                                struct tam_decoder *decoder,
                                const struct tam_parquet_origin *origin, uint64_t start,
                                uint64_t end)
{
    struct tam_budget room = decoder->budget;

    if (!directory->is_begun && origin->chunk.offset_index.size)
        TAM_TRY(read_index(directory, decoder, origin));
    directory->is_begun = true;
    while (!has_reached(directory, origin, end)) {
        const size_t number = directory->count;
        const int status = walk_page(directory, decoder, origin);

        if (status) {
            tam_error_prefix(decoder->error, "page %zu", number);
            return status;
        }

        struct tam_parquet_place *place =
            number < directory->count ? &directory->places[number] : NULL;

        if (place && place->page &&
            (rows_found(directory) <= start ||
             (rows_found(directory) < end && tam_budget_spend(&room, place->page->bytes, NULL)))) {
            tam_parquet_page_release(place->page);
            place->page = NULL;
        }
    }
    return 0;
}

size_t tam_parquet_directory_seek(const struct tam_parquet_directory *directory, uint64_t row)
{
    size_t low = 0, high = directory->count;

    while (low < high) {
        const size_t middle = low + (high - low) / 2;

        if (directory->places[middle].first_row + directory->places[middle].rows <= row)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void tam_parquet_directory_free(struct tam_parquet_directory *directory)
{
    for (size_t i = 0; i < directory->count; i++)
        tam_parquet_page_release(directory->places[i].page);
    tam_arena_free(&directory->arena);
}
