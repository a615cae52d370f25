/* An open file, whatever stores it. Ranges of it are read into reference-counted bytes, from any
 * number of threads at once.
 *
 * All bytes come from the version of the file that was opened: a read that may have met another
 * fails with ESTALE. Messages do not name the file, as the caller says what it was reading. */
#ifndef TAMIS_FORMATS_IO_FILE_H
#define TAMIS_FORMATS_IO_FILE_H

#include "base/pool.h"
#include "base/text.h"

enum tam_file_kind { TAM_FILE_REGULAR, TAM_FILE_FOLDER, TAM_FILE_SPECIAL };

struct tam_file_info {
    enum tam_file_kind kind;
    uint64_t size;
    /* The version token, which any write changes. Only its storage knows what the words mean. */
    uint64_t version[3];
    /* The last write is so recent that another, of the same size, might keep the token. */
    bool is_too_new;
    uint64_t node[2]; /* equal for two paths that lead to one folder */
};

static inline bool tam_file_is_same(const struct tam_file_info *a, const struct tam_file_info *b)
{
    return a->size == b->size && !memcmp(a->version, b->version, sizeof a->version);
}

/* The failure for a file that is no longer as its source first saw it. */
static inline int tam_file_stale(const char *path, tamis_error *error)
{
    return TAM_FAIL(error, ESTALE, "%s: it changed after the source was opened: open that again",
                    path);
}

/* A range of a file's bytes. */
struct tam_extent {
    uint64_t start, size;
};

/* A range, and the memory to copy it to. */
struct tam_transfer {
    struct tam_extent from;
    void *to;
};

/* Bytes, and a reference to what keeps them alive. It ends with tam_release(slice.owner). */
struct tam_slice {
    struct tam_bytes bytes;
    struct tam_ref *owner;
};

/* The start of a back end's own struct. It is closed by tam_release(&file->ref). */
struct tam_file {
    struct tam_ref ref;
    struct tam_file_info info;
    uint64_t size; /* that can be read; less than info.size if a descriptor stood past the start */

    /* All the bytes, if the file is mapped or was loaded. The functions below are then unused. */
    const uint8_t *memory;

    /* Reading this many bytes costs as much as asking for one more range. */
    size_t gap;
    /* Makes every transfer, and then checks the version. The ranges lie within the file. */
    int (*read)(struct tam_file *file, const struct tam_transfer *transfers, size_t n,
                tamis_error *error);
    /* Optional. Starts to fetch a range, without waiting for it. */
    void (*hint)(struct tam_file *file, struct tam_extent range);
};

/* Accepts NULL. */
static inline void tam_file_close(struct tam_file *file)
{
    if (file)
        tam_release(&file->ref);
}

/* A file of bytes that came from malloc(). Takes them, even on failure. */
TAM_MUST_USE int tam_file_adopt(struct tam_bytes bytes, const struct tam_file_info *info,
                                struct tam_file **out, tamis_error *error);

/* Replaces *file by one that is all in memory, unless it is so already. */
TAM_MUST_USE int tam_file_load(struct tam_file **file, tamis_error *error);

/* The bytes of a file that is all in memory. */
static inline struct tam_bytes tam_file_bytes(const struct tam_file *file)
{
    return (struct tam_bytes){file->memory, file->size};
}

static inline bool tam_file_holds(const struct tam_file *file, struct tam_extent range)
{
    return range.start <= file->size && range.size <= file->size - range.start;
}

/* The ranges of the functions below must lie within the file. */

/* Reads into a buffer of the pool, unless the file is in memory. Either way the bytes are aligned
 * as they are in the file, up to 16, and have no slack. After a failure *out is zeroed. */
TAM_MUST_USE int tam_file_read(struct tam_file *file, struct tam_pool *pool,
                               struct tam_extent range, struct tam_slice *out, tamis_error *error);

/* Copies ranges, in any order, into the caller's memory. */
TAM_MUST_USE int tam_file_copy(struct tam_file *file, const struct tam_transfer *transfers,
                               size_t n, tamis_error *error);

/* Tells the storage that a range will be read soon. */
void tam_file_hint(struct tam_file *file, struct tam_extent range);

/* A read of only some parts of a span. Each part lies in the slice where it lies in the span, and
 * the bytes between them may be anything. Parts that are close together are read as one. */
struct tam_sparse_read {
    struct tam_file *file;
    tamis_error *error;
    int status;
    struct tam_extent span;
    struct tam_slice slice;
    size_t n_queued;
    struct tam_transfer queue[64];
};

/* The first two cannot fail: tam_sparse_end(), which must follow, reports what went wrong. */
void tam_sparse_begin(struct tam_sparse_read *read, struct tam_file *file, struct tam_pool *pool,
                      struct tam_extent span, tamis_error *error);

/* Asks for the bytes [start, end), counted from the start of the span, in rising order. */
void tam_sparse_add(struct tam_sparse_read *read, uint64_t start, uint64_t end);

/* Asks for those of the rows [first, end) that are set in a mask. Row i lies at
 * [start_of(i), start_of(i + 1)) of the span, so those must not fall. A NULL mask asks for the
 * whole span. */
void tam_sparse_add_rows(struct tam_sparse_read *read, const uint64_t *mask, size_t first,
                         size_t end, uint64_t (*start_of)(const void *context, size_t row),
                         const void *context);

TAM_MUST_USE int tam_sparse_end(struct tam_sparse_read *read, struct tam_slice *out);

/* Whole sparse reads of a span that holds `rows` rows: of one size, or strings whose offsets, of
 * `width` bytes each, count from the start of the span. */
TAM_MUST_USE int tam_file_read_rows(struct tam_file *file, struct tam_pool *pool,
                                    struct tam_extent span, const uint64_t *mask, size_t rows,
                                    struct tam_slice *out, tamis_error *error);
TAM_MUST_USE int tam_file_read_strings(struct tam_file *file, struct tam_pool *pool,
                                       struct tam_extent span, const uint64_t *mask, size_t rows,
                                       const void *offsets, size_t width, struct tam_slice *out,
                                       tamis_error *error);

#endif
