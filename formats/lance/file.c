#include "formats/lance/file.h"

#include <inttypes.h>

/* The first read takes the footer and TAIL_GAPS times the file's `gap` bytes before it, which often
 * hold the metadata. */
enum { FOOTER_SIZE = 40, TAIL_GAPS = 4 };

struct footer {
    uint64_t first_column, column_table, global_table;
    uint32_t n_global_buffers, n_columns;
    uint16_t major, minor;
    char magic[4];
};

_Static_assert(sizeof(struct footer) == FOOTER_SIZE, "the footer is copied as it lies");
_Static_assert(sizeof(struct tam_extent) == 16, "so is an entry of either table");

static int check_extent(const struct tam_lance_file *file, struct tam_extent extent,
                        const char *what, tamis_error *error)
{
    if (extent.start > file->size || extent.size > file->size - extent.start)
        return TAM_FAIL(error, EINVAL,
                        "%s of %" PRIu64 " bytes at %" PRIu64 " ends past the file's %" PRIu64,
                        what, extent.size, extent.start, file->size);
    return 0;
}

int tam_lance_file_read(const struct tam_lance_file *file, struct tam_extent extent,
                        struct tam_slice *out, tamis_error *error)
{
    const uint64_t tail_start = file->size - file->tail.bytes.size;

    if (!file->tail.owner || extent.start < tail_start)
        return tam_file_read(file->stored, file->pool, extent, out, error);
    tam_retain(file->tail.owner);
    *out = (struct tam_slice){{file->tail.bytes.data + (extent.start - tail_start), extent.size},
                              file->tail.owner};
    return 0;
}

static int unpack_at(const struct tam_lance_file *file, struct tam_extent extent,
                     struct tam_arena *arena, const ProtobufCMessageDescriptor *type, void *out,
                     tamis_error *error)
{
    struct tam_slice packed;

    TAM_TRY(tam_lance_file_read(file, extent, &packed, error));

    const int status = tam_lance_unpack(arena, type, packed.bytes, out, error);

    tam_release(packed.owner);
    return status;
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

static bool has_magic(const struct footer *footer)
{
    return !memcmp(footer->magic, "LANC", sizeof footer->magic);
}

/* The values of an Arrow stream could end in the magic too, but hardly in a footer that adds up.
 * The legacy format has only the version and the magic in common with the others. */
int tam_lance_is_file(struct tam_file *stored, bool *out, tamis_error *error)
{
    struct footer footer;

    *out = false;
    if (stored->size < FOOTER_SIZE)
        return 0;

    const uint64_t end = stored->size - FOOTER_SIZE;

    TAM_TRY(tam_file_copy(stored, &(struct tam_transfer){{end, FOOTER_SIZE}, &footer}, 1, error));
    *out = has_magic(&footer) &&
           ((!footer.major && footer.minor && footer.minor < 3) ||
            (footer.global_table < end && footer.column_table <= footer.global_table &&
             (end - footer.global_table) / sizeof(struct tam_extent) == footer.n_global_buffers));
    return 0;
}

int tam_lance_file_open(struct tam_lance_file *file, struct tam_file *stored, struct tam_pool *pool,
                        tamis_error *error)
{
    const size_t tail = TAM_MIN(
        stored->size, stored->is_remote ? TAM_REMOTE_TAIL : FOOTER_SIZE + TAIL_GAPS * stored->gap);
    struct footer footer = {0};

    *file = (struct tam_lance_file){.stored = stored, .pool = pool, .size = stored->size};
    TAM_TRY(tam_file_read(stored, pool, (struct tam_extent){file->size - tail, tail}, &file->tail,
                          error));
    if (tail >= FOOTER_SIZE)
        memcpy(&footer, file->tail.bytes.data + tail - FOOTER_SIZE, FOOTER_SIZE);
    if (!has_magic(&footer))
        return TAM_FAIL(error, EINVAL, "it is cut short, or not a Lance file");
    TAM_TRY(read_version(&footer, &file->version, error));
    file->n_columns = footer.n_columns;
    file->n_global_buffers = footer.n_global_buffers;
    file->column_table = footer.column_table;
    file->global_table = footer.global_table;

    const uint64_t entry = sizeof(struct tam_extent);

    TAM_TRY(check_extent(file, (struct tam_extent){file->column_table, file->n_columns * entry},
                         "the table of columns", error));
    return check_extent(file,
                        (struct tam_extent){file->global_table, file->n_global_buffers * entry},
                        "the table of global buffers", error);
}

void tam_lance_file_close(struct tam_lance_file *file)
{
    tam_release(file->tail.owner);
    tam_file_close(file->stored);
    file->tail = (struct tam_slice){0};
    file->stored = NULL;
}

static int read_entry(const struct tam_lance_file *file, uint64_t table, uint32_t count,
                      uint32_t index, const char *what, struct tam_extent *out, tamis_error *error)
{
    struct tam_slice entry;

    if (index >= count)
        return TAM_FAIL(error, EINVAL, "there is no %s %" PRIu32 " among the file's %" PRIu32, what,
                        index, count);
    TAM_TRY(tam_lance_file_read(file, (struct tam_extent){table + index * sizeof *out, sizeof *out},
                                &entry, error));
    memcpy(out, entry.bytes.data, sizeof *out);
    tam_release(entry.owner);
    return check_extent(file, *out, what, error);
}

static int read_encoding(const struct tam_lance_file *file, const TamLance__Encoding *where,
                         struct tam_arena *arena, struct tam_lance_encoding *out,
                         tamis_error *error)
{
    const ProtobufCMessageDescriptor *type = &tam_lance__any__descriptor;
    TamLance__Any *any;

    if (where && !where->here && where->elsewhere) {
        const struct tam_extent extent = {where->elsewhere->position, where->elsewhere->size};

        TAM_TRY(check_extent(file, extent, "an encoding", error));
        TAM_TRY(unpack_at(file, extent, arena, type, &any, error));
    } else {
        const struct tam_bytes none = {0};

        TAM_TRY(tam_lance_unpack(arena, type,
                                 where && where->here ? tam_lance_bytes(where->here->any) : none,
                                 &any, error));
    }
    TAM_TRY(tam_lance_string(arena, any->type, "the type of an encoding", &out->type, error));

    const char *slash = strrchr(out->type, '/');

    if (slash)
        out->type = slash + 1;
    out->message = tam_lance_bytes(any->value);
    return 0;
}

static int read_buffers(const struct tam_lance_file *file, const uint64_t *positions, size_t count,
                        const uint64_t *sizes, size_t n_sizes, struct tam_arena *arena,
                        const struct tam_extent **out, tamis_error *error)
{
    struct tam_extent *buffers = tam_arena_alloc(arena, count, sizeof *buffers);

    if (!buffers)
        return tam_out_of_memory(error);
    if (count != n_sizes)
        return TAM_FAIL(error, EINVAL, "%zu buffers have %zu sizes", count, n_sizes);
    for (size_t i = 0; i < count; i++) {
        buffers[i] = (struct tam_extent){positions[i], sizes[i]};
        TAM_TRY(check_extent(file, buffers[i], "a buffer", error));
    }
    *out = buffers;
    return 0;
}

int tam_lance_file_pages(const struct tam_lance_file *file, uint32_t column,
                         struct tam_arena *arena, struct tam_lance_pages *out, tamis_error *error)
{
    struct tam_lance_page *pages;
    TamLance__Column *stored;
    struct tam_extent packed;

    TAM_TRY(
        read_entry(file, file->column_table, file->n_columns, column, "column", &packed, error));
    TAM_TRY(unpack_at(file, packed, arena, &tam_lance__column__descriptor, &stored, error));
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

int tam_lance_file_global(const struct tam_lance_file *file, uint32_t index, struct tam_extent *out,
                          tamis_error *error)
{
    return read_entry(file, file->global_table, file->n_global_buffers, index, "global buffer", out,
                      error);
}

int tam_lance_file_describe(const struct tam_lance_file *file, struct tam_arena *arena,
                            TamLance__FileDescriptor **out, tamis_error *error)
{
    struct tam_extent packed;

    TAM_TRY(tam_lance_file_global(file, 0, &packed, error));
    TAM_TRY(unpack_at(file, packed, arena, &tam_lance__file_descriptor__descriptor, out, error));
    return (*out)->schema ? 0 : TAM_FAIL(error, EINVAL, "the file has no schema");
}
