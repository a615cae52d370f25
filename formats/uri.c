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

/* What follows the scheme and its two slashes, or NULL if the place has no such start. */
static const char *authority_of(const char *place)
{
    const size_t n = scheme_length(place);

    return n && !strncmp(place + n, "://", 3) ? place + n + 3 : NULL;
}

static bool has_file_scheme(const char *place)
{
    return tam_equal_ignoring_case(place, scheme_length(place), "file");
}

bool tam_is_remote_uri(const char *place)
{
    const char *host = authority_of(place);
    const size_t length = host ? strcspn(host, "/") : 0;

    return host && !(has_file_scheme(place) &&
                     (!length || tam_equal_ignoring_case(host, length, "localhost")));
}

int tam_local_path(struct tam_arena *arena, const char *place, const char **out, tamis_error *error)
{
    const size_t n = scheme_length(place);
    const char *host = authority_of(place);

    *out = place;
    /* The rest of the URI may hold a password. */
    if (tam_is_remote_uri(place))
        return TAM_FAIL_BECAUSE(
            error, ENOTSUP, TAMIS_REASON_UNSUPPORTED_STORAGE,
            "remote URIs, such as this %.*s:// one, need a storage, which Python has and a C "
            "host can supply: or else copy or mount the data, and give its path",
            (int)TAM_MIN(n, 32), place);
    if (!has_file_scheme(place) || place[n + 1] != '/')
        return 0;
    return tam_uri_unescape(arena, host ? host + strcspn(host, "/") : place + n + 1, out, error);
}

/* A bucket of S3 has no port, but its secret keys may start with digits and a slash. */
static bool is_port(const char *uri, const char *text)
{
    const size_t n_digits = strspn(text, "0123456789");

    return n_digits && text[n_digits] == '/' && strncmp(uri, "s3", 2) != 0;
}

/* A user's name alone is no secret, as in abfss://container@account. A `?` alone is a wildcard. */
static bool may_hold_secret(const char *uri)
{
    const char *authority = authority_of(uri);
    const char *colon = memchr(authority, ':', strcspn(authority, "/"));
    const char *query = strchr(authority, '?');

    return (colon && !is_port(uri, colon + 1) && strchr(colon, '@')) ||
           (query && query[strcspn(query, "=/")] == '=');
}

int tam_storage_path(const struct tam_storage *storage, struct tam_arena *arena, const char *place,
                     const char **out, tamis_error *error)
{
    if (!tam_storage_is_remote(storage))
        return tam_local_path(arena, place, out, error);
    *out = place;
    if (authority_of(place) && may_hold_secret(place))
        return TAM_FAIL(error, EINVAL,
                        "this %.*s:// URI has a password or a query: give those to the storage, "
                        "and leave them out of the path",
                        (int)TAM_MIN(scheme_length(place), 32), place);
    return 0;
}
