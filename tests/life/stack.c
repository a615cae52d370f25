/* Does a job on a small stack, in a process whose threads all get such a stack by default. */
#include <pthread.h>

#include "tests/life/jobs.h"

enum { STACK_SIZE = 256 << 10 };

static void *run(void *order)
{
    return do_job(order);
}

int main(int argc, char **argv)
{
    struct order order = read_order(argc, argv);
    pthread_attr_t attributes;
    pthread_t thread;
    void *answer;

    /* A wide guard, so that no large frame steps over it. */
    REQUIRE(!pthread_attr_init(&attributes) &&
                !pthread_attr_setstacksize(&attributes, STACK_SIZE) &&
                !pthread_attr_setguardsize(&attributes, 1 << 20) &&
                !pthread_setattr_default_np(&attributes) &&
                !pthread_create(&thread, NULL, run, &order) && !pthread_join(thread, &answer),
            "cannot run a thread");
    pthread_attr_destroy(&attributes);
    return hand_in(answer);
}
