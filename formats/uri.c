#include "formats/uri.h"

#include <string.h>

#include "column/utf8.h"

static bool is_letter(int c)
{
    return tam_to_lower(c) >= 'a' && tam_to_lower(c) <= 'z';
}

static int hex_value(int c)
{
    const int lower = tam_to_lower(c);

    return tam_is_digit(c) ? c - '0' : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

static size_t scheme_length(const char *place)
{
    size_t n = is_letter(*place);

    while (n && place[n] &&
           (is_letter(place[n]) || tam_is_digit(place[n]) || strchr("+-.", place[n])))
        n++;
    return place[n] == ':' ? n : 0;
}

/* A `%` that starts no escape stands for itself. */
static int unescape(struct tam_arena *arena, const char *text, const char **out, tamis_error *error)
{
    char *path = tam_arena_alloc(arena, strlen(text) + 1, 1);

    if (!(*out = path))
        return tam_out_of_memory(error);
    while (*text) {
        const int high = *text == '%' ? hex_value(text[1]) : -1;
        const int low = high < 0 ? -1 : hex_value(text[2]);

        if (!high && !low)
            return TAM_FAIL(error, EINVAL, "a file: URI cannot hold %%00");
        *path++ = low < 0 ? *text : (char)(high << 4 | low);
        text += low < 0 ? 1 : 3;
    }
    return 0;
}

int tam_local_path(struct tam_arena *arena, const char *place, const char **out, tamis_error *error)
{
    const size_t n = scheme_length(place);
    const bool is_file = tam_equal_ignoring_case(place, n, "file");

    *out = place;
    if (!n || place[n + 1] != '/')
        return 0;
    if (place[n + 2] != '/')
        return is_file ? unescape(arena, place + n + 1, out, error) : 0;

    const char *host = place + n + 3;
    const size_t host_length = strcspn(host, "/");

    if (is_file && (!host_length || tam_equal_ignoring_case(host, host_length, "localhost")))
        return unescape(arena, host + host_length, out, error);
    /* The rest of the URI may hold a password. */
    return TAM_FAIL(error, ENOTSUP,
                    "remote URIs, such as this %.*s:// one, are not supported: copy or mount the "
                    "data, and give its path",
                    (int)TAM_MIN(n, 32), place);
}
