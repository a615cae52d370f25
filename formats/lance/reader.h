/* An open fragment. Its files are mapped, and its columns opened, when they are first asked for.
 * Thread-safe. Messages name the file. */
#ifndef TAMIS_FORMATS_LANCE_READER_H
#define TAMIS_FORMATS_LANCE_READER_H

#include "formats/lance/dataset.h"

struct tam_lance_reader;

/* The fragment must outlive it. */
TAM_MUST_USE int tam_lance_reader_open(const struct tam_lance_fragment *fragment,
                                       struct tam_lance_reader **out, tamis_error *error);

/* With the deleted ones. */
int64_t tam_lance_reader_rows(const struct tam_lance_reader *reader);

/* Fails if the wanted fields of a top-level column cannot be read, as far as metadata tells. */
TAM_MUST_USE int tam_lance_reader_check(struct tam_lance_reader *reader, size_t column,
                                        const uint8_t *wanted, tamis_error *error);

TAM_MUST_USE int tam_lance_reader_read(struct tam_lance_reader *reader,
                                       const tamis_read_request *request, struct ArrowArray *out,
                                       tamis_error *error);

/* The arrays that were read stay valid. Accepts NULL. */
void tam_lance_reader_close(struct tam_lance_reader *reader);

#endif
