/* Crash-safe writing of local files, which afterwards are either complete or absent. Also creates,
 * syncs and locks their folders. A failure returns the system's errno value, with a message that
 * starts with the path. */
#ifndef TAMIS_FORMATS_IO_DURABLE_H
#define TAMIS_FORMATS_IO_DURABLE_H

#include "base/arena.h"
#include "base/text.h"

#define TAM_RANDOM_DIGITS  32
#define TAM_PENDING_SUFFIX ".pending"

/* Writes a random hexadecimal name, long enough that no other call on any machine gives the same
 * one. */
TAM_MUST_USE int tam_random_name(char name[TAM_RANDOM_DIGITS + 1], tamis_error *error);

/* Creates a folder and its parents if they are missing, and checks that it is writable. */
TAM_MUST_USE int tam_folder_create(const char *path, tamis_error *error);

/* Syncs a folder, so that the names in it survive a crash. */
TAM_MUST_USE int tam_folder_sync(const char *path, tamis_error *error);

/* Many operating systems take file times from a clock that ticks only every few milliseconds. Waits
 * for the next tick, so that any later write changes a file's times. */
void tam_await_file_clock(void);

/* tam_folder_share() takes a shared lock on a folder, which ends at the latest with the process.
 * The caller must unlock it, even after a failure. tam_folder_try_alone() tries to make the lock
 * exclusive, and may lose the shared lock in the attempt. */
TAM_MUST_USE int tam_folder_share(const char *path, int *lock, tamis_error *error);
bool tam_folder_try_alone(int lock);
void tam_folder_unlock(int lock);

/* A child of fork() calls this instead of tam_folder_unlock(), so that the parent keeps the
 * lock. */
void tam_folder_leave(int lock);

/* Removes a file from the locked folder, ignoring any failure. Allocates no memory. */
void tam_folder_discard(int lock, const char *name);

/* Creates or replaces a file atomically and durably. A crash during the call may leave a temporary
 * file, whose name is random and ends in TAM_PENDING_SUFFIX. After ENOMEM, nothing has changed. */
TAM_MUST_USE int tam_file_publish(struct tam_arena *arena, const char *folder, const char *name,
                                  struct tam_bytes bytes, tamis_error *error);

TAM_MUST_USE int tam_file_remove(const char *path, tamis_error *error);

#endif
