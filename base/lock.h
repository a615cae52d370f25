/* A lock for what a child of fork() may go on using. The thread that held it at the fork does not
 * exist there, so a child never waits: whoever takes the lock must be able to do without. */
#ifndef TAMIS_BASE_LOCK_H
#define TAMIS_BASE_LOCK_H

#include <pthread.h>
#include <stdbool.h>
#include <unistd.h>

struct tam_lock {
    pthread_mutex_t mutex;
    pid_t process;
};

/* It holds nothing to free. */
static inline void tam_lock_init(struct tam_lock *lock)
{
    *lock = (struct tam_lock){PTHREAD_MUTEX_INITIALIZER, getpid()};
}

/* Always true in the process that made the lock. */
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
