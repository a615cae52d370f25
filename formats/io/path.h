/* Joins paths and makes them absolute. Each function returns NULL only when out of memory. */
#ifndef TAMIS_FORMATS_IO_PATH_H
#define TAMIS_FORMATS_IO_PATH_H

#include "base/arena.h"

char *tam_path_join(struct tam_arena *arena, const char *folder, const char *name);

/* Returns an absolute form of `path`, so that it keeps its meaning if the working directory
 * changes. It stays relative if that directory cannot be reached from the root. */
char *tam_path_anchor(struct tam_arena *arena, const char *path);

/* Returns the absolute path of a folder, with symbolic links resolved in the part that exists. If
 * the whole path exists, the result ends with a slash. */
char *tam_path_resolve(struct tam_arena *arena, const char *path);

#endif
