#include "formats/lance/file.h"

#include <inttypes.h>

#define FOOTER_SIZE 40

struct footer {
    uint64_t first_column, column_table, global_table;
    uint32_t n_global_buffers, n_columns;
    uint16_t major, minor;
    char magic[4];
};

/* An entry of either table. */
struct extent {
    uint64_t position, size;
};

_Static_assert(sizeof(struct footer) == FOOTER_SIZE, "the footer is copied as it lies");

static int locate(const struct tam_lance_file *file, struct extent extent, const char *what,
                  struct tam_bytes *out, tamis_error *error)
{
    const struct tam_bytes all = file->mapping->bytes;

    if (extent.position > all.size || extent.size > all.size - extent.position)
        return TAM_FAIL(error, EINVAL,
                        "%s of %" PRIu64 " bytes at %" PRIu64 " ends past the file's %zu", what,
                        extent.size, extent.position, all.size);
    *out = (struct tam_bytes){all.data + extent.position, (size_t)extent.size};
    return 0;
}

static int read_version(const struct footer *footer, enum tam_lance_version *out,
                        tamis_error *error)
{
    /* The footers of 2.0 say 0.3. */
    if (footer->major == 0 && footer->minor == 3)
        *out = TAM_LANCE_2_0;
    else if (footer->major == 2 && footer->minor <= TAM_LANCE_2_2)
        *out = (enum tam_lance_version)footer->minor;
    else if (footer->major == 0 && footer->minor < 3)
        return TAM_FAIL(error, ENOTSUP, "Lance's legacy file format is not supported");
    else
        return TAM_FAIL(error, ENOTSUP, "Lance's file format %u.%u is not supported", footer->major,
                        footer->minor);
    return 0;
}

static int read_footer(struct tam_lance_file *file, tamis_error *error)
{
    const struct tam_bytes all = file->mapping->bytes;
    struct tam_bytes columns, globals;
    struct footer footer;

    if (all.size < FOOTER_SIZE || memcmp(all.data + all.size - 4, "LANC", 4))
        return TAM_FAIL(error, EINVAL, "it is cut short, or not a Lance file");
    memcpy(&footer, all.data + all.size - FOOTER_SIZE, FOOTER_SIZE);
    TAM_TRY(read_version(&footer, &file->version, error));

    const struct extent column_table = {footer.column_table,
                                        footer.n_columns * (uint64_t)sizeof(struct extent)};
    const struct extent global_table = {footer.global_table,
                                        footer.n_global_buffers * (uint64_t)sizeof(struct extent)};

    TAM_TRY(locate(file, column_table, "the table of columns", &columns, error));
    TAM_TRY(locate(file, global_table, "the table of global buffers", &globals, error));
    file->n_columns = footer.n_columns;
    file->n_global_buffers = footer.n_global_buffers;
    file->column_table = columns.data;
    file->global_table = globals.data;
    return 0;
}

int tam_lance_file_open(struct tam_lance_file *file, const char *path, tamis_error *error)
{
    *file = (struct tam_lance_file){.path = path};
    TAM_TRY(tam_file_map(path, &file->mapping, error));

    const int status = read_footer(file, error);

    if (status) {
        tam_error_prefix(error, "%s", path);
        tam_lance_file_close(file);
    }
    return status;
}

void tam_lance_file_close(struct tam_lance_file *file)
{
    if (file->mapping)
        tam_release(&file->mapping->ref);
    file->mapping = NULL;
}

static int read_entry(const struct tam_lance_file *file, const uint8_t *table, uint32_t count,
                      uint32_t index, const char *what, struct tam_bytes *out, tamis_error *error)
{
    struct extent extent;

    if (index >= count)
        return TAM_FAIL(error, EINVAL, "there is no %s %" PRIu32 " among the file's %" PRIu32, what,
                        index, count);
    memcpy(&extent, table + index * sizeof extent, sizeof extent);
    return locate(file, extent, what, out, error);
}

static int read_encoding(const struct tam_lance_file *file, const TamLance__Encoding *where,
                         struct tam_arena *arena, struct tam_lance_encoding *out,
                         tamis_error *error)
{
    struct tam_bytes packed = {0};
    TamLance__Any *any;

    if (where && where->here) {
        packed = tam_lance_bytes(where->here->any);
    } else if (where && where->elsewhere) {
        const struct extent extent = {where->elsewhere->position, where->elsewhere->size};

        TAM_TRY(locate(file, extent, "an encoding", &packed, error));
    }
    TAM_TRY(tam_lance_unpack(arena, &tam_lance__any__descriptor, packed, &any, error));
    TAM_TRY(tam_lance_string(arena, any->type, "the type of an encoding", &out->type, error));

    const char *slash = strrchr(out->type, '/');

    if (slash)
        out->type = slash + 1;
    out->message = tam_lance_bytes(any->value);
    return 0;
}

static int read_buffers(const struct tam_lance_file *file, const uint64_t *positions, size_t count,
                        const uint64_t *sizes, size_t n_sizes, struct tam_arena *arena,
                        const struct tam_bytes **out, tamis_error *error)
{
    struct tam_bytes *buffers = tam_arena_alloc(arena, count, sizeof *buffers);

    if (!buffers)
        return tam_out_of_memory(error);
    if (count != n_sizes)
        return TAM_FAIL(error, EINVAL, "%zu buffers have %zu sizes", count, n_sizes);
    for (size_t i = 0; i < count; i++) {
        const struct extent extent = {positions[i], sizes[i]};

        TAM_TRY(locate(file, extent, "a buffer", &buffers[i], error));
    }
    *out = buffers;
    return 0;
}

int tam_lance_file_pages(const struct tam_lance_file *file, uint32_t column,
                         struct tam_arena *arena, struct tam_lance_pages *out, tamis_error *error)
{
    struct tam_lance_page *pages;
    TamLance__Column *stored;
    struct tam_bytes packed;

    TAM_TRY(
        read_entry(file, file->column_table, file->n_columns, column, "column", &packed, error));
    TAM_TRY(tam_lance_unpack(arena, &tam_lance__column__descriptor, packed, &stored, error));
    if (!(pages = tam_arena_alloc(arena, stored->n_pages, sizeof *pages)))
        return tam_out_of_memory(error);
    *out = (struct tam_lance_pages){.pages = pages, .n_buffers = stored->n_buffer_positions};
    TAM_TRY(read_encoding(file, stored->encoding, arena, &out->encoding, error));
    TAM_TRY(read_buffers(file, stored->buffer_positions, out->n_buffers, stored->buffer_sizes,
                         stored->n_buffer_sizes, arena, &out->buffers, error));

    for (size_t i = 0; i < stored->n_pages; i++) {
        const TamLance__Page *from = stored->pages[i];
        struct tam_lance_page *page = &pages[out->count];

        if (!from->rows)
            continue;
        if (from->rows > INT64_MAX - out->rows)
            return TAM_FAIL(error, EINVAL, "page %zu claims %" PRIu64 " rows", i, from->rows);
        *page = (struct tam_lance_page){
            .start = out->rows, .rows = from->rows, .n_buffers = from->n_buffer_positions};
        TAM_TRY(read_encoding(file, from->encoding, arena, &page->encoding, error));
        TAM_TRY(read_buffers(file, from->buffer_positions, page->n_buffers, from->buffer_sizes,
                             from->n_buffer_sizes, arena, &page->buffers, error));
        out->rows += page->rows;
        out->count++;
    }
    return 0;
}

size_t tam_lance_page_of(const struct tam_lance_pages *pages, uint64_t row)
{
    size_t low = 0, high = pages->count;

    while (high - low > 1) {
        const size_t middle = low + (high - low) / 2;

        if (pages->pages[middle].start <= row)
            low = middle;
        else
            high = middle;
    }
    return low;
}

int tam_lance_file_global(const struct tam_lance_file *file, uint32_t index, struct tam_bytes *out,
                          tamis_error *error)
{
    return read_entry(file, file->global_table, file->n_global_buffers, index, "global buffer", out,
                      error);
}

int tam_lance_file_describe(const struct tam_lance_file *file, struct tam_arena *arena,
                            TamLance__FileDescriptor **out, tamis_error *error)
{
    struct tam_bytes packed;

    TAM_TRY(tam_lance_file_global(file, 0, &packed, error));
    TAM_TRY(tam_lance_unpack(arena, &tam_lance__file_descriptor__descriptor, packed, out, error));
    return (*out)->schema ? 0 : TAM_FAIL(error, EINVAL, "the file has no schema");
}
