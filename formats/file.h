/* All access to files. A failure returns the system's errno value, with a message that starts with
 * the file's name. Interrupted and short calls are carried on. */
#ifndef TAMIS_FORMATS_FILE_H
#define TAMIS_FORMATS_FILE_H

#include "column/arena.h"
#include "column/ref.h"
#include "column/text.h"

enum tam_file_kind { TAM_FILE_REGULAR, TAM_FILE_FOLDER, TAM_FILE_SPECIAL };

/* Symbolic links are followed. */
struct tam_file_info {
    enum tam_file_kind kind;
    uint64_t size, device, inode;
    int64_t modified_ns, changed_ns; /* the content's time, and the inode's */
};

TAM_MUST_USE int tam_file_stat(const char *path, struct tam_file_info *out, tamis_error *error);

/* The names in a folder other than `.` and `..`, in bytewise order. */
TAM_MUST_USE int tam_folder_list(struct tam_arena *arena, const char *path, char ***names,
                                 size_t *n_names, tamis_error *error);

/* That order, for qsort() and bsearch(). */
int tam_compare_names(const void *a, const void *b);

/* NULL only when out of memory. */
char *tam_path_join(struct tam_arena *arena, const char *folder, const char *name);

/* A copy of a path that a change of the working directory leaves alone. It stays relative if that
 * directory cannot be reached from the root. NULL only when out of memory. */
char *tam_path_anchor(struct tam_arena *arena, const char *path);

/* Input */

/* The bytes of a file in memory. It holds no descriptor. */
struct tam_mapping {
    struct tam_ref ref;
    struct tam_bytes bytes;
    bool is_live; /* not a copy: it shows what is written into the file later */
};

/* A file that could be mapped, or else a descriptor to read in order, such as a pipe's. */
struct tam_input {
    const char *name; /* borrowed */
    struct tam_file_info info;
    struct tam_mapping *mapping;
    int fd; /* -1 with a mapping */
};

TAM_MUST_USE int tam_input_open(struct tam_input *input, const char *path, tamis_error *error);

/* What is left to read of a descriptor, which stays the caller's. */
TAM_MUST_USE int tam_input_open_fd(struct tam_input *input, int fd, const char *name,
                                   tamis_error *error);

/* The next four are for an input without a mapping. */

/* Whether more bytes, or their end, are there or come within a moment. */
bool tam_input_is_ready(const struct tam_input *input);

/* Waits for no more than one byte. *got is 0 only at the end. */
TAM_MUST_USE int tam_input_read_some(struct tam_input *input, void *bytes, size_t size, size_t *got,
                                     tamis_error *error);

/* *got is below `size` only at the end. */
TAM_MUST_USE int tam_input_read(struct tam_input *input, void *bytes, size_t size, size_t *got,
                                tamis_error *error);

/* Gives the input a mapping that holds `head`, which was read already, and all the rest. */
TAM_MUST_USE int tam_input_load(struct tam_input *input, struct tam_bytes head, tamis_error *error);

/* Safe after a failure to open. */
void tam_input_close(struct tam_input *input);

/* All of a regular file; EINVAL for any other kind. The caller releases (*out)->ref. */
TAM_MUST_USE int tam_file_map(const char *path, struct tam_mapping **out, tamis_error *error);

/* Output */

/* Buffered. Writing cannot fail: the first failure is remembered, what follows is dropped, and
 * tam_output_status() tells. A closed pipe gives EPIPE, and no signal. */
struct tam_output;

/* A regular file, new or not, is replaced in one step by tam_output_commit(). A device, a FIFO or
 * a name for an open descriptor is written in place. `path` must outlive the output. */
TAM_MUST_USE int tam_output_create(const char *path, struct tam_output **out, tamis_error *error);

/* The descriptor stays the caller's. `name` must outlive the output. */
TAM_MUST_USE int tam_output_open_fd(int fd, const char *name, struct tam_output **out,
                                    tamis_error *error);

void tam_output_write(struct tam_output *output, const void *bytes, size_t size);

/* The number of bytes written so far. */
uint64_t tam_output_position(const struct tam_output *output);

/* Sends on what is buffered if a reader may be waiting for it, as on a pipe or a terminal. */
void tam_output_deliver(struct tam_output *output);

TAM_MUST_USE int tam_output_status(const struct tam_output *output, tamis_error *error);

/* Starts a new file again, and hands over what it held; the caller releases (*old)->ref. An output
 * that is written in place stays as it is, and *old is NULL. */
TAM_MUST_USE int tam_output_restart(struct tam_output *output, struct tam_mapping **old,
                                    tamis_error *error);

/* Sends on what is buffered, and puts a new file in its place. */
TAM_MUST_USE int tam_output_commit(struct tam_output *output, tamis_error *error);

/* Without a commit, no trace of a new file is left. Accepts NULL. */
void tam_output_close(struct tam_output *output);

/* Durable changes */

#define TAM_RANDOM_DIGITS  32
#define TAM_PENDING_SUFFIX ".pending"

/* Hexadecimal digits that no other call gives, on any machine. */
TAM_MUST_USE int tam_random_name(char name[TAM_RANDOM_DIGITS + 1], tamis_error *error);

/* Makes a folder and those above it, if need be, and checks that it can be written. */
TAM_MUST_USE int tam_folder_create(const char *path, tamis_error *error);

/* A folder's absolute path, without links as far as it exists. If all of it does, it ends with a
 * slash. NULL only when out of memory. */
char *tam_path_resolve(struct tam_arena *arena, const char *path);

/* Makes the folder's names survive a crash. */
TAM_MUST_USE int tam_folder_sync(const char *path, tamis_error *error);

/* Many kernels stamp files with a clock that moves only every few milliseconds. Waits until it has,
 * so that a file written from then on differs in its times from how it was seen before. */
void tam_await_file_clock(void);

/* A lock that many may hold, and that ends with its process. The caller unlocks it, also after a
 * failure. Trying to have it alone may lose it. */
TAM_MUST_USE int tam_folder_share(const char *path, int *lock, tamis_error *error);
bool tam_folder_try_alone(int lock);
void tam_folder_unlock(int lock);

/* For a child of fork(), in place of unlocking: the parent keeps the lock. */
void tam_folder_leave(int lock);

/* Removes a file of the locked folder, if it can. Takes no memory. */
void tam_folder_discard(int lock, const char *name);

/* Creates or replaces a file in one step that survives a crash. One that comes sooner may leave a
 * file with a random name and TAM_PENDING_SUFFIX. After ENOMEM, nothing has changed. */
TAM_MUST_USE int tam_file_publish(struct tam_arena *arena, const char *folder, const char *name,
                                  struct tam_bytes bytes, tamis_error *error);

TAM_MUST_USE int tam_file_remove(const char *path, tamis_error *error);

#endif
