/* A Lance data file: parses its footer, and locates the pages of its columns. Every extent returned
 * is checked to lie within the file, but may have any alignment. An open file is thread-safe. Error
 * messages do not name the file. */
#ifndef TAMIS_FORMATS_LANCE_FILE_H
#define TAMIS_FORMATS_LANCE_FILE_H

#include "formats/io/file.h"
#include "formats/lance/lance.pb-c.h"
#include "formats/lance/message.h"

enum tam_lance_version { TAM_LANCE_2_0, TAM_LANCE_2_1, TAM_LANCE_2_2 };

struct tam_lance_file {
    struct tam_file *stored; /* NULL while it is closed */
    struct tam_pool *pool;
    struct tam_slice tail; /* the end of the file, which has most of the metadata */

    /* What the footer says, which outlasts closing. */
    uint64_t size;
    enum tam_lance_version version;
    uint32_t n_columns, n_global_buffers;
    uint64_t column_table, global_table;
};

/* A message of the format's own, still packed. */
struct tam_lance_encoding {
    const char *type; /* such as "lance.encodings21.PageLayout"; empty if there is none */
    struct tam_bytes message;
};

struct tam_lance_page {
    /* `start` is the sum of the rows before. In 2.0, those of a list's child are its items. */
    uint64_t start, rows;
    struct tam_lance_encoding encoding;
    const struct tam_extent *buffers;
    size_t n_buffers;
};

struct tam_lance_pages {
    const struct tam_lance_page *pages; /* none has 0 rows */
    size_t count;
    uint64_t rows; /* of all of them: at most INT64_MAX */
    /* The column's own. */
    struct tam_lance_encoding encoding;
    const struct tam_extent *buffers;
    size_t n_buffers;
};

/* Whether a file ends in the footer of a Lance file, of any version. */
TAM_MUST_USE int tam_lance_is_file(struct tam_file *stored, bool *out, tamis_error *error);

/* Reads the footer. ENOTSUP for the legacy format or an unknown one. Takes `stored`, and the caller
 * closes the file, also after a failure. */
TAM_MUST_USE int tam_lance_file_open(struct tam_lance_file *file, struct tam_file *stored,
                                     struct tam_pool *pool, tamis_error *error);

/* Safe on a file that is zeroed or closed. Setting `stored` to the same version opens it again. */
void tam_lance_file_close(struct tam_lance_file *file);

/* After a failure *out is zeroed. */
TAM_MUST_USE int tam_lance_file_read(const struct tam_lance_file *file, struct tam_extent extent,
                                     struct tam_slice *out, tamis_error *error);

/* The pages of a column, which last as long as the arena. */
TAM_MUST_USE int tam_lance_file_pages(const struct tam_lance_file *file, uint32_t column,
                                      struct tam_arena *arena, struct tam_lance_pages *out,
                                      tamis_error *error);

/* The index of the page that holds a row below pages->rows. */
size_t tam_lance_page_of(const struct tam_lance_pages *pages, uint64_t row);

TAM_MUST_USE int tam_lance_file_global(const struct tam_lance_file *file, uint32_t index,
                                       struct tam_extent *out, tamis_error *error);

/* The file's own schema, never NULL, and its number of rows. */
TAM_MUST_USE int tam_lance_file_describe(const struct tam_lance_file *file, struct tam_arena *arena,
                                         TamLance__FileDescriptor **out, tamis_error *error);

#endif
