/* Paths as text. Each function returns NULL only when out of memory. */
#ifndef TAMIS_FORMATS_IO_PATH_H
#define TAMIS_FORMATS_IO_PATH_H

#include "base/arena.h"

char *tam_path_join(struct tam_arena *arena, const char *folder, const char *name);

/* A copy of a path that a change of the working directory leaves alone. It stays relative if that
 * directory cannot be reached from the root. */
char *tam_path_anchor(struct tam_arena *arena, const char *path);

/* A folder's absolute path, without links as far as it exists. If all of it does, it ends with a
 * slash. */
char *tam_path_resolve(struct tam_arena *arena, const char *path);

#endif
