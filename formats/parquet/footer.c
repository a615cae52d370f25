#include "formats/parquet/footer.h"

#include <inttypes.h>
#include <stdlib.h>

#include "arrow/validate.h"
#include "formats/parquet/codec.h"

/* A file ends in the footer's size and the magic bytes. Most footers come with the first read. */
enum { TAIL_SIZE = 4 + PARQUET_MAGIC_SIZE, FIRST_READ = 16 << 10 };

/* parquet-mr before 1.2.9 left the header of the dictionary out of a chunk's size. */
enum { MOST_UNCOUNTED_BYTES = 100 };

static void destroy_footer(struct tam_ref *ref)
{
    struct tam_parquet_footer *footer = (struct tam_parquet_footer *)ref;

    tam_release(footer->stored.owner);
    tam_arena_free(&footer->arena);
    free(footer);
}

static int read_end(struct tam_file *file, struct tam_pool *pool, uint64_t size,
                    struct tam_slice *out, tamis_error *error)
{
    tam_release(out->owner);
    return tam_file_read(file, pool, (struct tam_extent){file->size - size, size}, out, error);
}

static int read_bytes(struct tam_file *file, struct tam_pool *pool,
                      struct tam_parquet_footer *footer, tamis_error *error)
{
    struct tam_bytes *bytes = &footer->stored.bytes;

    if (file->size < PARQUET_MAGIC_SIZE + TAIL_SIZE)
        return TAM_FAIL(error, EINVAL, "the Parquet file is cut short");
    TAM_TRY(read_end(file, pool, TAM_MIN(file->size, FIRST_READ), &footer->stored, error));

    const uint8_t *tail = bytes->data + bytes->size - TAIL_SIZE;
    const uint64_t size = tam_load_uint(tail, 0, 4);

    if (!memcmp(tail + 4, PARQUET_ENCRYPTED_MAGIC, PARQUET_MAGIC_SIZE))
        return TAM_FAIL(error, ENOTSUP, "an encrypted footer is not supported");
    if (memcmp(tail + 4, PARQUET_MAGIC, PARQUET_MAGIC_SIZE) != 0)
        return TAM_FAIL(error, EINVAL,
                        "it does not end as a Parquet file does: it is cut short, or of another "
                        "format");
    if (size > file->size - PARQUET_MAGIC_SIZE - TAIL_SIZE)
        return TAM_FAIL(error, EINVAL, "the footer claims to be larger than the file");
    if (size + TAIL_SIZE > bytes->size)
        TAM_TRY(read_end(file, pool, size + TAIL_SIZE, &footer->stored, error));
    *bytes = (struct tam_bytes){bytes->data + bytes->size - TAIL_SIZE - size, size};
    footer->start = file->size - TAIL_SIZE - size;
    return 0;
}

static int add_group(struct tam_parquet_footer *footer, const struct tam_thrift_struct *group,
                     size_t number, tamis_error *error)
{
    struct tam_thrift_list list = tam_thrift_items(group->fields[GROUP_CHUNKS]);
    const int64_t rows = tam_thrift_int(group->fields[GROUP_ROWS], -1);

    if (rows < 0 || rows > (int64_t)TAM_MAX_ROWS - footer->rows)
        return TAM_FAIL(error, EINVAL, "row group %zu claims %" PRId64 " rows", number, rows);
    if (list.count != footer->schema.n_leaves)
        return TAM_FAIL(error, EINVAL, "row group %zu has %zu columns, but the schema has %zu",
                        number, list.count, footer->schema.n_leaves);
    if (!rows)
        return 0;

    uint32_t *chunks = tam_arena_alloc(&footer->arena, list.count, sizeof *chunks);

    footer->groups =
        tam_arena_grow(&footer->arena, footer->groups, footer->n_groups, sizeof *footer->groups);
    if (!chunks || !footer->groups)
        return tam_out_of_memory(error);
    for (size_t i = 0; list.count; i++) {
        chunks[i] = (uint32_t)(list.items.rest.data - footer->stored.bytes.data);
        tam_thrift_next(&list);
    }
    footer->groups[footer->n_groups++] =
        (struct tam_parquet_row_group){footer->rows, rows, number, chunks};
    footer->rows += rows;
    return 0;
}

static int parse(struct tam_parquet_footer *footer, bool uses_hint, tamis_error *error)
{
    struct tam_byte_reader reader = {footer->stored.bytes, false};
    struct tam_thrift_struct file, group;

    tam_thrift_take_struct(&reader, &file);
    if (reader.broken || file.fields[FILE_GROUPS].kind != THRIFT_LIST)
        return TAM_FAIL(error, EINVAL, "the footer is malformed");
    footer->writer = tam_parquet_writer_of(tam_thrift_binary(file.fields[FILE_CREATED_BY]));
    TAM_TRY(tam_parquet_schema_read(&footer->arena, &file, uses_hint, &footer->schema, error));

    /* The rows are those of the groups, as some writers gave the file a wrong number. */
    struct tam_thrift_list groups = tam_thrift_items(file.fields[FILE_GROUPS]);

    for (size_t number = 0; groups.count; number++) {
        tam_thrift_next_struct(&groups, &group);
        TAM_TRY(add_group(footer, &group, number, error));
    }
    return 0;
}

int tam_parquet_footer_read(struct tam_file *file, struct tam_pool *pool, bool uses_hint,
                            struct tam_parquet_footer **out, tamis_error *error)
{
    struct tam_parquet_footer *footer = calloc(1, sizeof *footer);
    int status;

    if (!footer)
        return tam_out_of_memory(error);
    tam_ref_init(&footer->ref, destroy_footer);
    if ((status = read_bytes(file, pool, footer, error)) ||
        (status = parse(footer, uses_hint, error)))
        tam_release(&footer->ref);
    else
        *out = footer;
    return status;
}

int tam_parquet_check_encoding(int64_t encoding, tamis_error *error)
{
    if (encoding == PARQUET_ALP)
        return TAM_FAIL(error, ENOTSUP, "the encoding ALP is not supported");
    if (encoding < 0 || encoding == 1 || encoding > PARQUET_ALP)
        return TAM_FAIL(error, ENOTSUP, "encoding number %" PRId64 " is not supported", encoding);
    return 0;
}

/* The counts of pages by encoding tell whether all have codes. Without them, only the list of an
 * older writer does: a newer one lists PLAIN for its dictionary too. */
static int read_encodings(const struct tam_thrift_struct *column, struct tam_parquet_chunk *out,
                          tamis_error *error)
{
    struct tam_thrift_list encodings = tam_thrift_items(column->fields[COLUMN_ENCODINGS]);
    struct tam_thrift_list counts = tam_thrift_items(column->fields[COLUMN_ENCODING_COUNTS]);
    struct tam_thrift_struct count;
    bool has_others = false;

    while (encodings.count) {
        const int64_t encoding = tam_thrift_int(tam_thrift_next(&encodings), -1);

        TAM_TRY(tam_parquet_check_encoding(encoding, error));
        out->has_codes |= tam_parquet_is_coded(encoding);
        has_others |= encoding < PARQUET_PLAIN_DICTIONARY || encoding > PARQUET_BIT_PACKED;
    }
    has_others &= !counts.count;
    while (counts.count) {
        tam_thrift_next_struct(&counts, &count);
        has_others |=
            tam_thrift_int(count.fields[COUNT_PAGE_KIND], -1) != PARQUET_DICTIONARY_PAGE &&
            !tam_parquet_is_coded(tam_thrift_int(count.fields[COUNT_ENCODING], -1));
    }
    out->only_codes = out->has_codes && !has_others;
    return 0;
}

/* An index is optional, so one that is out of range counts as absent. */
static struct tam_extent index_extent(const struct tam_parquet_footer *footer,
                                      const struct tam_thrift_value place[2])
{
    const int64_t start = tam_thrift_int(place[0], 0), size = tam_thrift_int(place[1], 0);

    return tam_parquet_holds(footer, start, size)
               ? (struct tam_extent){(uint64_t)start, (uint64_t)size}
               : (struct tam_extent){0};
}

int tam_parquet_chunk_of(const struct tam_parquet_footer *footer,
                         const struct tam_parquet_row_group *group,
                         const struct tam_parquet_leaf *leaf, struct tam_parquet_chunk *out,
                         tamis_error *error)
{
    struct tam_byte_reader reader = {footer->stored.bytes, false};
    struct tam_thrift_struct chunk;

    tam_take(&reader, group->chunks[leaf - footer->schema.leaves]);
    tam_thrift_take_struct(&reader, &chunk);
    if (chunk.fields[CHUNK_CRYPTO].kind)
        return TAM_FAIL(error, ENOTSUP, "an encrypted column is not supported");
    if (tam_thrift_binary(chunk.fields[CHUNK_FILE]).size)
        return TAM_FAIL(error, ENOTSUP, "a column that lies in another file is not supported");

    const struct tam_thrift_struct column = tam_thrift_fields(chunk.fields[CHUNK_METADATA]);
    const int64_t codec = tam_thrift_int(column.fields[COLUMN_CODEC], -1);
    const int64_t n_values = tam_thrift_int(column.fields[COLUMN_VALUES], -1);
    const int64_t size = tam_thrift_int(column.fields[COLUMN_STORED_SIZE], -1);
    const int64_t data = tam_thrift_int(column.fields[COLUMN_DATA_PAGE], -1);
    const int64_t dictionary = tam_thrift_int(column.fields[COLUMN_DICTIONARY_PAGE], 0);
    const int64_t bloom_filter = tam_thrift_int(column.fields[COLUMN_BLOOM_FILTER], 0);
    const int64_t start = dictionary > 0 && dictionary < data ? dictionary : data;

    if (tam_thrift_int(column.fields[COLUMN_TYPE], -1) != leaf->physical || n_values < 0 ||
        !column.fields[COLUMN_CODEC].kind)
        return TAM_FAIL(error, EINVAL, "its metadata is missing, or does not match the schema");
    if (!tam_parquet_holds(footer, start, size))
        return TAM_FAIL(error, EINVAL, "its pages lie outside the file");
    TAM_TRY(tam_parquet_check_codec(codec, error));

    const bool is_undercounted =
        footer->writer.program == WRITER_JAVA && footer->writer.version < TAM_VERSION_OF(1, 3);
    const uint64_t claimed = (uint64_t)size + (is_undercounted ? MOST_UNCOUNTED_BYTES : 0);

    *out = (struct tam_parquet_chunk){
        .codec = (enum tam_parquet_codec)codec,
        .n_values = (uint64_t)n_values,
        .pages = {(uint64_t)start, TAM_MIN(claimed, footer->start - (uint64_t)start)},
        .offset_index = index_extent(footer, &chunk.fields[CHUNK_OFFSET_INDEX]),
        .column_index = index_extent(footer, &chunk.fields[CHUNK_COLUMN_INDEX]),
        .bloom_filter = tam_parquet_holds(footer, bloom_filter, 1) ? (uint64_t)bloom_filter : 0,
        .statistics = column.fields[COLUMN_STATISTICS],
    };
    return read_encodings(&column, out, error);
}
