/* The memory of one read: its scratch, and the buffers and bitmaps that grow into its answer. */
#ifndef TAMIS_FORMATS_LANCE_V21_BUFFER_H
#define TAMIS_FORMATS_LANCE_V21_BUFFER_H

#include "arrow/select.h"
#include "formats/lance/codecs/general.h"
#include "formats/lance/column.h"

/* The most levels, and the most values, that are handled at a time. No chunk has more. */
#define TAM_V21_TILE 65536

/* Starts zeroed. There is TAM_SLACK after its capacity. */
struct tam_v21_buffer {
    struct tam_ref *owner;
    uint8_t *data;
    size_t size, capacity;
    size_t expected; /* a guess at the final size, which saves moving */
};

/* Starts zeroed, and stores nothing for as long as only tam_v21_add_ones() was called. */
struct tam_v21_bitmap {
    struct tam_v21_buffer words;
    size_t length;
};

typedef uint64_t tam_v21_mask[(TAM_V21_TILE / 8 + TAM_SLACK) / 8];

/* Only the start of each member is touched for a chunk of the usual size. */
struct tam_v21_scratch {
    tam_v21_mask rows, levels, values;                      /* what is wanted of a chunk */
    tam_v21_mask entries, slots[2], valid, test, compacted; /* within one call */
    uint16_t rep[TAM_V21_TILE + TAM_SLACK / 2], def[TAM_V21_TILE + TAM_SLACK / 2];
    uint32_t codes[TAM_V21_TILE + TAM_SLACK / 4];
};

struct tam_v21_job {
    const struct tam_lance_context *context;
    const struct tamis_kernels *kernels;
    tamis_error *error;
    struct tam_budget budget; /* no buffer outgrows it, and those of the answer spend it */
    struct tam_v21_scratch *scratch;
    struct tam_v21_buffer memory, inflated, decoded, offsets;
    struct tam_general general;
};

/* The caller ends the job, also after a failure. */
TAM_MUST_USE int tam_v21_job_begin(struct tam_v21_job *job, const struct tam_lance_context *context,
                                   struct tam_budget budget, tamis_error *error);
void tam_v21_job_end(struct tam_v21_job *job);

static inline int tam_v21_corrupt(const struct tam_v21_job *job, const char *fault)
{
    return TAM_FAIL(job->error, EINVAL, "%s", fault);
}

TAM_MUST_USE int tam_v21_grow(struct tam_v21_job *job, struct tam_v21_buffer *buffer, size_t more);

/* Makes room for `more` bytes after the size. EOVERFLOW past the budget or max_buffer_size. */
TAM_MUST_USE static inline int tam_v21_reserve(struct tam_v21_job *job,
                                               struct tam_v21_buffer *buffer, size_t more)
{
    if (buffer->data && more <= buffer->capacity - buffer->size)
        return 0;
    return tam_v21_grow(job, buffer, more);
}

static inline uint8_t *tam_v21_end(const struct tam_v21_buffer *buffer)
{
    return buffer->data + buffer->size;
}

static inline void tam_v21_buffer_free(struct tam_v21_buffer *buffer)
{
    tam_release(buffer->owner);
}

/* Makes it the index-th buffer of an array, which shares it. */
TAM_MUST_USE int tam_v21_give(struct tam_v21_job *job, struct tam_v21_buffer *buffer,
                              struct ArrowArray *array, size_t index);

TAM_MUST_USE int tam_v21_add_ones(struct tam_v21_job *job, struct tam_v21_bitmap *bitmap, size_t n);
TAM_MUST_USE int tam_v21_add_same(struct tam_v21_job *job, struct tam_v21_bitmap *bitmap, bool bit,
                                  size_t n);

/* Appends some rows of `per_row` bits each. With a mask they are at most a tile. */
TAM_MUST_USE int tam_v21_add_bits(struct tam_v21_job *job, struct tam_v21_bitmap *bitmap,
                                  const void *bits, size_t per_row, struct tam_rows rows);

/* Sets an array's validity and its count of nulls. */
void tam_v21_give_validity(const struct tam_v21_job *job, const struct tam_v21_bitmap *bitmap,
                           struct ArrowArray *array);

#endif
