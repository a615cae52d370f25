/* What the format strings of the C Data Interface say about buffers. */
#ifndef TAMIS_TESTS_CORE_LAYOUT_H
#define TAMIS_TESTS_CORE_LAYOUT_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Strings or binary of varying size, views included. */
static inline bool is_string(const char *format)
{
    return strchr("uUzZv", *format) != NULL;
}

/* The bytes of a value, an offset or a view; the items of a fixed-size list; 1 for a boolean. */
static inline size_t width_of(const char *format)
{
    static const struct {
        const char *formats;
        size_t width;
    } plain[] = {{"nbcC", 1}, {"sSe", 2}, {"iIfuz", 4}, {"lLgUZ", 8}, {"v", 16}};
    const char *last_comma = strrchr(format, ',');

    for (size_t i = 0; i < sizeof plain / sizeof *plain; i++)
        if (strchr(plain[i].formats, *format))
            return plain[i].width;
    if (*format == 'd')
        return last_comma == strchr(format, ',') ? 16 : strtoul(last_comma + 1, NULL, 10) / 8;
    if (*format == 'w' || format[1] == 'w')
        return strtoul(strchr(format, ':') + 1, NULL, 10);
    return !strcmp(format, "tin") ? 16 : strstr("tdD tts ttm tiM +l +m", format) ? 4 : 8;
}

#endif
