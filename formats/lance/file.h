/* A Lance data file: its footer, and the pages of its columns. Every range of bytes that is handed
 * out lies in the file, at any alignment. Thread-safe once open. Only tam_lance_file_open() puts
 * the path in its messages. */
#ifndef TAMIS_FORMATS_LANCE_FILE_H
#define TAMIS_FORMATS_LANCE_FILE_H

#include "formats/file.h"
#include "formats/lance/lance.pb-c.h"
#include "formats/lance/message.h"

enum tam_lance_version { TAM_LANCE_2_0, TAM_LANCE_2_1, TAM_LANCE_2_2 };

struct tam_lance_file {
    const char *path;            /* borrowed */
    struct tam_mapping *mapping; /* an array that points into the file keeps mapping->ref */
    enum tam_lance_version version;
    uint32_t n_columns, n_global_buffers;
    const uint8_t *column_table, *global_table;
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
    const struct tam_bytes *buffers;
    size_t n_buffers;
};

struct tam_lance_pages {
    const struct tam_lance_page *pages; /* none has 0 rows */
    size_t count;
    uint64_t rows; /* of all of them: at most INT64_MAX */
    /* The column's own. */
    struct tam_lance_encoding encoding;
    const struct tam_bytes *buffers;
    size_t n_buffers;
};

/* Reads the footer. ENOTSUP for the legacy format or an unknown one. */
TAM_MUST_USE int tam_lance_file_open(struct tam_lance_file *file, const char *path,
                                     tamis_error *error);

/* Safe on a file that is zeroed or failed to open. */
void tam_lance_file_close(struct tam_lance_file *file);

/* The pages of a column, which last as long as the arena and the file. */
TAM_MUST_USE int tam_lance_file_pages(const struct tam_lance_file *file, uint32_t column,
                                      struct tam_arena *arena, struct tam_lance_pages *out,
                                      tamis_error *error);

/* The index of the page that holds a row below pages->rows. */
size_t tam_lance_page_of(const struct tam_lance_pages *pages, uint64_t row);

TAM_MUST_USE int tam_lance_file_global(const struct tam_lance_file *file, uint32_t index,
                                       struct tam_bytes *out, tamis_error *error);

/* The file's own schema, never NULL, and its number of rows. */
TAM_MUST_USE int tam_lance_file_describe(const struct tam_lance_file *file, struct tam_arena *arena,
                                         TamLance__FileDescriptor **out, tamis_error *error);

#endif
