/* An open fragment. Its files and its columns are opened when they are first asked for. The column
 * after the schema's last is that of the row ids, for a fragment whose files hold them.
 * Thread-safe. Messages name the file.
 *
 * A reader that is closed gives up its files and its pages, but may wait in its fragment's memo
 * with the metadata that it has parsed, for the next run to take. */
#ifndef TAMIS_FORMATS_LANCE_READER_H
#define TAMIS_FORMATS_LANCE_READER_H

#include "formats/lance/dataset.h"

struct tam_lance_reader;

/* The fragment must outlive it. */
TAM_MUST_USE int tam_lance_reader_open(const struct tam_lance_fragment *fragment,
                                       struct tam_lance_reader **out, tamis_error *error);

/* Counts the deleted rows too. */
int64_t tam_lance_reader_rows(const struct tam_lance_reader *reader);

/* Fails if the wanted fields of a top-level column cannot be read, as far as metadata tells. */
TAM_MUST_USE int tam_lance_reader_check(struct tam_lance_reader *reader, size_t column,
                                        const uint8_t *wanted, tamis_error *error);

/* Tells where those fields are stored, for as long as the reader is open. NULL if the check fails.
 */
const struct tam_lance_column *tam_lance_reader_column(struct tam_lance_reader *reader,
                                                       size_t column, const uint8_t *wanted);

TAM_MUST_USE int tam_lance_reader_read(struct tam_lance_reader *reader,
                                       const tamis_read_request *request, struct ArrowArray *out,
                                       tamis_error *error);

/* Visits the blocks of a leaf of the request's column, or declines; see encoding/block.h. */
TAM_MUST_USE int tam_lance_reader_read_blocks(struct tam_lance_reader *reader,
                                              const tamis_read_request *request,
                                              struct tam_block_request *blocks, tamis_error *error);

/* The arrays that were read stay valid. Accepts NULL. */
void tam_lance_reader_close(struct tam_lance_reader *reader);

/* Call this before the dataset is closed. */
void tam_lance_free_idle_readers(const struct tam_lance_dataset *dataset);

#endif
