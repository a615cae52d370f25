/* A mutex for objects that a child of fork() may keep using. If another thread held the mutex at
 * the fork, nothing in the child will ever unlock it. So in a child, tam_lock() fails instead of
 * waiting, and every caller needs a way to continue without the lock. */
#ifndef TAMIS_BASE_LOCK_H
#define TAMIS_BASE_LOCK_H

#include <pthread.h>
#include <stdbool.h>
#include <unistd.h>

struct tam_lock {
    pthread_mutex_t mutex;
    pid_t process;
};

/* A lock needs no matching call to destroy it. */
static inline void tam_lock_init(struct tam_lock *lock)
{
    *lock = (struct tam_lock){PTHREAD_MUTEX_INITIALIZER, getpid()};
}

/* Returns whether the lock was taken. That is always so in the process that initialized it. */
static inline bool tam_lock(struct tam_lock *lock)
{
    return !pthread_mutex_trylock(&lock->mutex) ||
           (lock->process == getpid() && !pthread_mutex_lock(&lock->mutex));
}

static inline void tam_unlock(struct tam_lock *lock)
{
    pthread_mutex_unlock(&lock->mutex);
}

#endif
