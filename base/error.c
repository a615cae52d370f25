#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/utf8.h"

/* Programs allocate tamis_error, so it cannot grow. Its details lie in the last bytes of `message`
 * instead. A host may overwrite the text and leave those bytes, or never initialize them, so they
 * count only while their checksum matches the text. */
struct trailer {
    uint32_t checksum;
    struct tam_error_details details;
};

/* The very last byte is left out, as careful hosts store a NUL there. */
enum {
    MESSAGE_SIZE = sizeof(tamis_error),
    TEXT_SIZE = MESSAGE_SIZE - sizeof(struct trailer) - 1, /* with the text's NUL */
};

/* FNV-1a. */
static uint32_t checksum_of(const tamis_error *error)
{
    uint32_t hash = 2166136261;

    for (size_t i = 0; i < TEXT_SIZE && error->message[i]; i++)
        hash = (hash ^ (uint8_t)error->message[i]) * 16777619;
    return hash;
}

static void store_details(tamis_error *error, struct tam_error_details details)
{
    /* Cutting a long message may have dropped its advice. */
    details.advice_start = (uint16_t)TAM_MIN(details.advice_start, strlen(error->message));

    const struct trailer trailer = {checksum_of(error), details};

    memcpy(error->message + TEXT_SIZE, &trailer, sizeof trailer);
}

struct tam_error_details tam_error_details(const tamis_error *error)
{
    const struct tam_error_details none = {0};
    struct trailer trailer;

    if (!error)
        return none;
    memcpy(&trailer, error->message + TEXT_SIZE, sizeof trailer);
    return trailer.checksum == checksum_of(error) ? trailer.details : none;
}

/* Writes `raw`, escaped, at offset `length` of the message. Returns the message's new length. */
static size_t append(tamis_error *error, size_t length, const char *raw)
{
    static const char ellipsis[] = "...";
    const size_t room = TEXT_SIZE - sizeof ellipsis - TAM_PRINTABLE_MAX;
    size_t left = strlen(raw);

    if (length > room) /* the message is full */
        return length;
    while (left && length <= room) {
        size_t used;

        length += tam_utf8_printable(error->message + length, (const uint8_t *)raw, left, &used);
        raw += used;
        left -= used;
    }
    return length +
           (size_t)snprintf(error->message + length, sizeof ellipsis, "%s", left ? ellipsis : "");
}

void tam_error_clear(tamis_error *error)
{
    if (!error)
        return;
    error->message[0] = '\0';
    store_details(error, (struct tam_error_details){0});
}

void tam_error_set(tamis_error *error, const char *format, ...)
{
    char raw[MESSAGE_SIZE];
    va_list args;

    if (!error)
        return;
    va_start(args, format);
    vsnprintf(raw, sizeof raw, format, args);
    va_end(args);
    append(error, 0, raw);
    store_details(error, (struct tam_error_details){0});
}

void tam_error_set_reason(tamis_error *error, tamis_reason reason)
{
    struct tam_error_details details = tam_error_details(error);

    details.reason = (uint8_t)reason;
    if (error)
        store_details(error, details);
}

void tam_error_prefix(tamis_error *error, const char *format, ...)
{
    char place[MESSAGE_SIZE / 2];
    va_list args;

    if (!error)
        return;
    va_start(args, format);
    vsnprintf(place, sizeof place, format, args);
    va_end(args);

    const tamis_error cause = *error;
    struct tam_error_details details = tam_error_details(&cause);
    const size_t shift = append(error, append(error, 0, place), ": ");

    append(error, shift, cause.message);
    if (details.advice_start)
        details.advice_start += (uint16_t)shift;
    store_details(error, details);
}

void tam_error_advise(tamis_error *error, const char *format, ...)
{
    char advice[MESSAGE_SIZE / 2];
    va_list args;

    if (!error)
        return;
    va_start(args, format);
    vsnprintf(advice, sizeof advice, format, args);
    va_end(args);

    struct tam_error_details details = tam_error_details(error);

    details.advice_start = (uint16_t)strlen(error->message);
    append(error, details.advice_start, advice);
    store_details(error, details);
}

void tam_error_copy(tamis_error *error, const tamis_error *cause)
{
    const struct tam_error_details details = tam_error_details(cause);

    tam_error_set(error, "%.*s", MESSAGE_SIZE - 1, cause->message);
    if (error)
        store_details(error, details);
}

void tam_error_set_fallback(tamis_error *error, tamis_reason reason)
{
    tam_error_prefix(error, "%s", tamis_reason_name(reason));

    struct tam_error_details details = tam_error_details(error);

    details.reason = (uint8_t)reason;
    details.is_fallback = true;
    if (error)
        store_details(error, details);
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
