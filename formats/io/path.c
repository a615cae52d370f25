#include "formats/io/path.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *tam_path_join(struct tam_arena *arena, const char *folder, const char *name)
{
    const size_t length = strlen(folder), size = length + strlen(name) + 2;
    char *path = tam_arena_alloc(arena, size, 1);

    if (path)
        snprintf(path, size, "%s%s%s", folder, length && folder[length - 1] != '/' ? "/" : "",
                 name);
    return path;
}

char *tam_path_anchor(struct tam_arena *arena, const char *path)
{
    char here[PATH_MAX];

    if (!*path || *path == '/' || !getcwd(here, sizeof here) ||
        faccessat(AT_FDCWD, here, X_OK, AT_EACCESS))
        return tam_arena_copy(arena, path, strlen(path));
    return tam_path_join(arena, here, path);
}

char *tam_path_resolve(struct tam_arena *arena, const char *path)
{
    const size_t length = strlen(path);
    char real[PATH_MAX], *head = tam_arena_copy(arena, path, length);

    if (!head)
        return NULL;
    for (size_t end = length + 1; end--;) {
        if (end && end < length && path[end] != '/')
            continue;
        head[end] = '\0';
        if (realpath(end ? head : *path == '/' ? "/" : ".", real))
            return tam_path_join(arena, real, path + end + strspn(path + end, "/"));
    }
    return tam_arena_copy(arena, path, length);
}
