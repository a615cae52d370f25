#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/utf8.h"

static void store_printable(tamis_error *error, const char *raw)
{
    static const char ellipsis[] = "...";
    const size_t room = sizeof error->message - sizeof ellipsis - TAM_PRINTABLE_MAX;
    size_t left = strlen(raw), size = 0;

    while (left && size <= room) {
        size_t used;

        size += tam_utf8_printable(error->message + size, (const uint8_t *)raw, left, &used);
        raw += used;
        left -= used;
    }
    snprintf(error->message + size, sizeof ellipsis, "%s", left ? ellipsis : "");
}

void tam_error_set(tamis_error *error, const char *format, ...)
{
    char raw[sizeof error->message];
    va_list args;

    if (!error)
        return;
    va_start(args, format);
    vsnprintf(raw, sizeof raw, format, args);
    va_end(args);
    store_printable(error, raw);
}

void tam_error_prefix(tamis_error *error, const char *format, ...)
{
    char place[sizeof error->message / 2];
    va_list args;

    if (!error)
        return;
    va_start(args, format);
    vsnprintf(place, sizeof place, format, args);
    va_end(args);
    tam_error_set(error, "%s: %s", place, error->message);
}

int tam_size_check(size_t size, tamis_error *error)
{
    const size_t largest_plausible = 4096;

    if (size < sizeof size || size > largest_plausible)
        return TAM_FAIL(error, EINVAL, "the member `size` is %zu: set it to the struct's size",
                        size);
    return 0;
}

int tam_options_copy(void *ours, size_t size, const void *theirs, tamis_error *error)
{
    size_t their_size;

    memset(ours, 0, size);
    if (!theirs)
        return 0;
    memcpy(&their_size, theirs, sizeof their_size);
    TAM_TRY(tam_size_check(their_size, error));
    for (size_t i = size; i < their_size; i++)
        if (((const uint8_t *)theirs)[i])
            return TAM_FAIL(error, ENOTSUP, "an option is set that Tamis %s does not have",
                            TAMIS_VERSION);
    memcpy(ours, theirs, TAM_MIN(size, their_size));
    return 0;
}

void tam_figures_copy(void *theirs, const void *ours, size_t size)
{
    size_t their_size;

    memcpy(&their_size, theirs, sizeof their_size);
    memset(theirs, 0, their_size);
    memcpy(theirs, ours, TAM_MIN(size, their_size));
    memcpy(theirs, &their_size, sizeof their_size);
}
