/* An agent for `jcmd PID JVMTI.agent_load`, which prints what this returns: the KiB that malloc()
 * has handed out in that process. */
#include <malloc.h>

int Agent_OnAttach(void *vm, char *options, void *reserved);

int Agent_OnAttach(void *vm, char *options, void *reserved)
{
    const struct mallinfo2 heaps = mallinfo2();

    (void)vm;
    (void)options;
    (void)reserved;
    return (int)((heaps.uordblks + heaps.hblkhd) >> 10);
}
