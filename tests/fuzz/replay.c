/* Usage: tamis-replay TARGET FILE...
 *
 * Runs a fuzz target on each file, with any compiler, and prints what the library made of it. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/fuzz/fuzz.h"

static void replay(const struct target *target, const char *path)
{
    const struct tam_bytes input = read_file(path);

    printf("%s: ", path);
    fflush(stdout);
    *failure.message = '\0';
    if (target->run(input))
        puts("accepted");
    else
        printf("refused: %s\n", failure.message);
    free((void *)input.data);
}

int main(int argc, char **argv)
{
    const struct target *target = find_target(argc > 1 ? argv[1] : "");

    for (int i = 2; i < argc; i++)
        replay(target, argv[i]);
    return 0;
}
