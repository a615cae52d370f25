/* The footer of a Parquet file: its schema, its row groups, and where their column chunks lie.
 *
 * A wide file has most of its footer in the metadata of chunks, and a scan needs few of those. So
 * reading a footer only notes where each starts. A footer never changes once it is shared. */
#ifndef TAMIS_FORMATS_PARQUET_FOOTER_H
#define TAMIS_FORMATS_PARQUET_FOOTER_H

#include "formats/io/file.h"
#include "formats/parquet/schema.h"
#include "formats/parquet/writer.h"

struct tam_parquet_row_group {
    int64_t first_row, rows;
    size_t number;          /* in the file, counting those without rows */
    const uint32_t *chunks; /* for each leaf, the place of its metadata in the footer */
};

struct tam_parquet_footer {
    struct tam_ref ref;
    struct tam_arena arena;
    struct tam_slice stored;
    uint64_t start; /* in the file; all pages and indexes lie before it */

    struct tam_parquet_schema schema;
    struct tam_parquet_writer writer;
    struct tam_parquet_row_group *groups; /* those that have rows */
    size_t n_groups;
    int64_t rows; /* of all groups */
};

/* The metadata of one column chunk. Its ranges lie before the footer, and are empty if absent. */
struct tam_parquet_chunk {
    enum tam_parquet_codec codec;
    uint64_t n_values; /* with nulls and empty lists */
    struct tam_extent pages, offset_index, column_index;
    uint64_t bloom_filter; /* where it starts, or 0 */
    struct tam_thrift_value statistics;
    bool has_codes;  /* a page may use a dictionary */
    bool only_codes; /* every data page is known to use it */
};

/* For the hint, see hint.h. The caller releases *out. Messages here and below do not name the file.
 */
TAM_MUST_USE int tam_parquet_footer_read(struct tam_file *file, struct tam_pool *pool,
                                         bool uses_hint, struct tam_parquet_footer **out,
                                         tamis_error *error);

/* ENOTSUP if the chunk is encrypted or in another file, or has a codec that Tamis lacks. */
TAM_MUST_USE int tam_parquet_chunk_of(const struct tam_parquet_footer *footer,
                                      const struct tam_parquet_row_group *group,
                                      const struct tam_parquet_leaf *leaf,
                                      struct tam_parquet_chunk *out, tamis_error *error);

/* ENOTSUP, by name, for an encoding that Tamis lacks. */
TAM_MUST_USE int tam_parquet_check_encoding(int64_t encoding, tamis_error *error);

static inline bool tam_parquet_is_coded(int64_t encoding)
{
    return encoding == PARQUET_PLAIN_DICTIONARY || encoding == PARQUET_RLE_DICTIONARY;
}

/* Whether a range lies before the footer. */
static inline bool tam_parquet_holds(const struct tam_parquet_footer *footer, int64_t start,
                                     int64_t size)
{
    return start >= PARQUET_MAGIC_SIZE && (uint64_t)start <= footer->start && size >= 0 &&
           (uint64_t)size <= footer->start - (uint64_t)start;
}

#endif
