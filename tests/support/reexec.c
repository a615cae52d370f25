/* Criterion runs each test by executing its own program again. Under qemu that would leave the
 * emulator: the test would fail to start, or see the host's CPU. This execve() stays inside the
 * emulator that TAMIS_TEST_QEMU names. */
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MAX_ARGUMENTS = 64 };

__attribute__((visibility("default"))) int execve(const char *path, char *const argv[],
                                                  char *const envp[])
{
    char *const qemu = getenv("TAMIS_TEST_QEMU");
    char *command[MAX_ARGUMENTS] = {"env", qemu, (char *)path};

    if (!qemu)
        return (int)syscall(SYS_execve, path, argv, envp);
    for (int i = 1; i < MAX_ARGUMENTS - 3 && argv[i]; i++)
        command[i + 2] = argv[i];
    return (int)syscall(SYS_execve, "/usr/bin/env", command, envp);
}
