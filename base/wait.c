#include "base/wait.h"

#include <time.h>

enum { BRIEFLY_NS = 20000000, SECOND_NS = 1000000000 };

static _Thread_local struct tam_waiter current;

struct tam_waiter tam_waiter_swap(struct tam_waiter waiter)
{
    const struct tam_waiter before = current;

    current = waiter;
    return before;
}

bool tam_waiter_gives_up(void)
{
    return current.gives_up && current.gives_up(current.context);
}

void tam_wait_briefly(pthread_cond_t *condition, pthread_mutex_t *lock)
{
    struct timespec end;

    clock_gettime(CLOCK_REALTIME, &end);
    end.tv_nsec += BRIEFLY_NS;
    end.tv_sec += end.tv_nsec / SECOND_NS;
    end.tv_nsec %= SECOND_NS;
    pthread_cond_timedwait(condition, lock, &end);
}
