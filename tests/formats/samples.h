/* Small IPC files and streams in memory, and sources of them. */
#ifndef TAMIS_TESTS_FORMATS_SAMPLES_H
#define TAMIS_TESTS_FORMATS_SAMPLES_H

#include <tamis/formats.h>

#include "formats/decompress.h"
#include "tests/core/data.h"

/* The caller frees `data`. */
struct blob {
    uint8_t *data;
    size_t size;
};

/* A stream of the batches' arrays, which it takes one by one, and then of `failure` unless that is
 * 0. The first batch gives the schema. */
struct batches {
    struct data *next, *end;
    const struct ArrowSchema *schema;
    int failure;
};
struct ArrowArrayStream stream_of(struct batches *batches);

/* Takes the batches. */
struct blob encode(struct data *batches, size_t n, tamis_output_format format);

struct blob compress(enum tam_codec codec, const void *bytes, size_t size);

/* Between them the samples have every layout, in batches of 5 rows with a boolean column `keep`. */
enum { N_SAMPLES = 15 };
struct blob sample(size_t index, tamis_output_format format);

/* A stream of one such batch, with compressed buffers. */
struct blob compressed_sample(enum tam_codec codec);

/* Opens a copy named "sample" that has no byte to spare, so that ASan sees any read past it.
 * Unless it is mapped, each range is read by itself, as those of a large file are. */
int open_bytes(const uint8_t *bytes, size_t size, bool is_mapped, tamis_source **out,
               tamis_error *error);

#endif
