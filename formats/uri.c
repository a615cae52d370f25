#include "formats/uri.h"

#include <stdio.h>
#include <string.h>

#include "base/utf8.h"

static bool is_letter(int c)
{
    return tam_to_lower(c) >= 'a' && tam_to_lower(c) <= 'z';
}

static size_t scheme_length(const char *place)
{
    size_t n = is_letter(*place);

    while (n && place[n] &&
           (is_letter(place[n]) || tam_is_digit(place[n]) || strchr("+-.", place[n])))
        n++;
    return place[n] == ':' ? n : 0;
}

int tam_uri_unescape(struct tam_arena *arena, const char *text, const char **out,
                     tamis_error *error)
{
    char *path = tam_arena_alloc(arena, strlen(text) + 1, 1);

    if (!(*out = path))
        return tam_out_of_memory(error);
    while (*text) {
        const int high = *text == '%' ? tam_hex_value(text[1]) : -1;
        const int low = high < 0 ? -1 : tam_hex_value(text[2]);

        if (!high && !low)
            return TAM_FAIL(error, EINVAL, "a path cannot hold %%00");
        *path++ = low < 0 ? *text : (char)(high << 4 | low);
        text += low < 0 ? 1 : 3;
    }
    return 0;
}

char *tam_uri_escape(struct tam_arena *arena, const char *prefix, const char *path)
{
    char *out = tam_arena_alloc(arena, strlen(prefix) + 3 * strlen(path) + 1, 1);
    char *end = out ? stpcpy(out, prefix) : NULL;

    for (; end && *path; path++) {
        if (is_letter(*path) || tam_is_digit(*path) || strchr("/-._~", *path))
            *end++ = *path;
        else
            end += snprintf(end, sizeof "%00", "%%%02X", (uint8_t)*path);
    }
    return out;
}

int tam_local_path(struct tam_arena *arena, const char *place, const char **out, tamis_error *error)
{
    const size_t n = scheme_length(place);
    const bool is_file = tam_equal_ignoring_case(place, n, "file");

    *out = place;
    if (!n || place[n + 1] != '/')
        return 0;
    if (place[n + 2] != '/')
        return is_file ? tam_uri_unescape(arena, place + n + 1, out, error) : 0;

    const char *host = place + n + 3;
    const size_t host_length = strcspn(host, "/");

    if (is_file && (!host_length || tam_equal_ignoring_case(host, host_length, "localhost")))
        return tam_uri_unescape(arena, host + host_length, out, error);
    /* The rest of the URI may hold a password. */
    return TAM_FAIL_BECAUSE(
        error, ENOTSUP, TAMIS_REASON_UNSUPPORTED_STORAGE,
        "remote URIs, such as this %.*s:// one, are not supported: copy or mount the "
        "data, and give its path",
        (int)TAM_MIN(n, 32), place);
}
