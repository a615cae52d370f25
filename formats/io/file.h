/* An open file, on any storage back end. Ranges of it are read into reference-counted bytes, by any
 * number of threads at once.
 *
 * All bytes come from the version of the file that was opened. A read that may have seen another
 * version fails with ESTALE. Error messages do not name the file, so the caller should add what it
 * was reading. */
#ifndef TAMIS_FORMATS_IO_FILE_H
#define TAMIS_FORMATS_IO_FILE_H

#include "base/pool.h"
#include "base/text.h"

enum tam_file_kind { TAM_FILE_REGULAR, TAM_FILE_FOLDER, TAM_FILE_SPECIAL };

struct tam_file_info {
    enum tam_file_kind kind;
    uint64_t size;
    /* A token that changes with every write. Only the storage back end knows what its words
     * mean. */
    uint64_t version[3];
    /* On tmpfs, some writes leave `version` as it was. They change `local_version` instead, which
     * means nothing to another process, and is 0 if the back end does not look for them. */
    bool is_on_tmpfs;
    uint64_t local_version;
    /* The file was written so recently that another write of the same size might not change
     * `version`. */
    bool is_too_new;
    uint64_t node[2]; /* equal for two paths that lead to one folder */
};

static inline bool tam_file_is_same(const struct tam_file_info *a, const struct tam_file_info *b)
{
    return a->size == b->size && a->local_version == b->local_version &&
           !memcmp(a->version, b->version, sizeof a->version);
}

/* Returns ESTALE, for a file that has changed since its source first saw it. */
static inline int tam_file_stale(const char *path, tamis_error *error)
{
    return TAM_FAIL(error, ESTALE, "%s: it changed after the source was opened: open that again",
                    path);
}

/* A read of any part of the last so many bytes of a remote file fetches them all. */
#define TAM_REMOTE_TAIL ((uint64_t)64 << 10)

/* A range of a file's bytes. */
struct tam_extent {
    uint64_t start, size;
};

/* A range, and the memory to copy it to. */
struct tam_transfer {
    struct tam_extent from;
    void *to;
};

/* Bytes, with a reference that keeps them alive. Free them with tam_release(slice.owner). */
struct tam_slice {
    struct tam_bytes bytes;
    struct tam_ref *owner;
};

/* The part of an open file that all back ends share. It is the first member of each back end's own
 * struct. tam_release(&file->ref) closes the file. */
struct tam_file {
    struct tam_ref ref;
    struct tam_file_info info;
    /* The readable bytes; fewer than info.size if a file descriptor was positioned past the
     * start. */
    uint64_t size;

    /* All the bytes, if the file is mapped or was loaded. The functions below are then unused. */
    const uint8_t *memory;

    /* Each read that was not hinted takes a round trip. So it pays to hint at more than is needed,
     * and not to read metadata that would save only a few bytes. */
    bool is_remote;
    /* Ranges this close together are read as one, since reading the gap costs no more than another
     * request. */
    size_t gap;
    /* Performs all n transfers, and then checks that the version is unchanged. The ranges lie
     * within the file. */
    int (*read)(struct tam_file *file, const struct tam_transfer *transfers, size_t n,
                tamis_error *error);
    /* Optional. Starts to fetch a range, without waiting for it. Returns false, having done
     * nothing, if the range is at hand already, as in the page cache. */
    bool (*hint)(struct tam_file *file, struct tam_extent range);
};

/* Drops a reference to a file. Accepts NULL. */
static inline void tam_file_close(struct tam_file *file)
{
    if (file)
        tam_release(&file->ref);
}

/* Wraps bytes from malloc() as a file in memory. Takes ownership of them, even on failure. */
TAM_MUST_USE int tam_file_adopt(struct tam_bytes bytes, const struct tam_file_info *info,
                                struct tam_file **out, tamis_error *error);

/* Reads the whole file, and replaces *file with the copy in memory. Does nothing if it is already
 * in memory. */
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

/* Reads a range into a buffer from the pool, or points into the file if that is in memory. Either
 * way the bytes have the alignment of their file offset, up to 16, and no slack follows them. After
 * a failure *out is zeroed. */
TAM_MUST_USE int tam_file_read(struct tam_file *file, struct tam_pool *pool,
                               struct tam_extent range, struct tam_slice *out, tamis_error *error);

/* Copies ranges, in any order, into the caller's memory. */
TAM_MUST_USE int tam_file_copy(struct tam_file *file, const struct tam_transfer *transfers,
                               size_t n, tamis_error *error);

/* Tells the storage that a range will be read soon. Returns whether it had to start fetching. */
bool tam_file_hint(struct tam_file *file, struct tam_extent range);

/* Hints at the part of a span that holds the rows [first, end) of its `rows`, supposing that all
 * are of one size. Consecutive rows give consecutive parts. `end` may lie past the last row. */
bool tam_file_hint_rows(struct tam_file *file, struct tam_extent span, uint64_t rows,
                        uint64_t first, uint64_t end);

/* About total * part / whole, and at most `total`. It does not fall as `part` rises. */
static inline uint64_t tam_share_of(uint64_t total, uint64_t part, uint64_t whole)
{
    if (part >= whole)
        return total;
    return TAM_MIN((uint64_t)((double)total / (double)whole * (double)part), total);
}

/* A read of selected parts of a range of the file, the span. The result is a slice as long as the
 * span, with each part at its own offset and undefined bytes between the parts. Parts that are
 * close together are read as one. */
struct tam_sparse_read {
    struct tam_file *file;
    tamis_error *error;
    int status;
    struct tam_extent span;
    struct tam_slice slice;
    size_t n_queued;
    struct tam_transfer queue[64];
};

/* Starts a sparse read. This and the two functions that add parts return no status.
 * tam_sparse_end(), which must always follow, reports any failure. */
void tam_sparse_begin(struct tam_sparse_read *read, struct tam_file *file, struct tam_pool *pool,
                      struct tam_extent span, tamis_error *error);

/* Adds the bytes [start, end), counted from the start of the span. Parts must be added in ascending
 * order. */
void tam_sparse_add(struct tam_sparse_read *read, uint64_t start, uint64_t end);

/* Adds the bytes of the rows in [first, end) that are set in `mask`. Row i occupies [start_of(i),
 * start_of(i + 1)) of the span, so start_of() must never decrease. A NULL mask adds the whole
 * span. */
void tam_sparse_add_rows(struct tam_sparse_read *read, const uint64_t *mask, size_t first,
                         size_t end, uint64_t (*start_of)(const void *context, size_t row),
                         const void *context);

TAM_MUST_USE int tam_sparse_end(struct tam_sparse_read *read, struct tam_slice *out);

/* Each performs a complete sparse read of the rows set in `mask`, from a span that holds `rows`
 * rows. The first is for rows of equal size. The second is for strings, whose `offsets` have
 * `width` bytes each and count from the start of the span. */
TAM_MUST_USE int tam_file_read_rows(struct tam_file *file, struct tam_pool *pool,
                                    struct tam_extent span, const uint64_t *mask, size_t rows,
                                    struct tam_slice *out, tamis_error *error);
TAM_MUST_USE int tam_file_read_strings(struct tam_file *file, struct tam_pool *pool,
                                       struct tam_extent span, const uint64_t *mask, size_t rows,
                                       const void *offsets, size_t width, struct tam_slice *out,
                                       tamis_error *error);

#endif
