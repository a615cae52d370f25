/* Local files that survive a crash whole or not at all, and the folders and locks around them. A
 * failure returns the system's errno value, with a message that starts with the path. */
#ifndef TAMIS_FORMATS_IO_DURABLE_H
#define TAMIS_FORMATS_IO_DURABLE_H

#include "base/arena.h"
#include "base/text.h"

#define TAM_RANDOM_DIGITS  32
#define TAM_PENDING_SUFFIX ".pending"

/* Hexadecimal digits that no other call gives, on any machine. */
TAM_MUST_USE int tam_random_name(char name[TAM_RANDOM_DIGITS + 1], tamis_error *error);

/* Makes a folder and those above it, if need be, and checks that it can be written. */
TAM_MUST_USE int tam_folder_create(const char *path, tamis_error *error);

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
