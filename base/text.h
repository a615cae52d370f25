/* A string builder for text or bytes. The append functions return no status: running out of memory
 * sets a flag, which is checked once at the end. */
#ifndef TAMIS_BASE_TEXT_H
#define TAMIS_BASE_TEXT_H

#include <string.h>

#include "base/bytes.h"
#include "base/error.h"

static inline struct tam_bytes tam_bytes_of(const char *string)
{
    return (struct tam_bytes){(const uint8_t *)string, strlen(string)};
}

static inline bool tam_bytes_start_with(struct tam_bytes bytes, const char *start)
{
    return bytes.size >= strlen(start) && !memcmp(bytes.data, start, strlen(start));
}

/* Zero-initialize it before use. `data` is NULL or ends in a NUL, which `size` does not count. */
struct tam_text {
    char *data;
    size_t size, capacity;
    bool failed;
};

void tam_text_append(struct tam_text *text, const void *bytes, size_t size);
void tam_text_puts(struct tam_text *text, const char *string);
TAM_PRINTF(2) void tam_text_printf(struct tam_text *text, const char *format, ...);

/* Appends untrusted text, escaping the characters that a terminal would treat as commands. */
void tam_text_printable(struct tam_text *text, const void *bytes, size_t size);

/* Returns the text so far, for use in a message. Never returns NULL. */
const char *tam_text_string(const struct tam_text *text);

/* Moves the text to *out, which the caller frees. Returns ENOMEM if any append failed. Either way
 * `text` is reset. */
TAM_MUST_USE int tam_text_finish(struct tam_text *text, char **out, tamis_error *error);

void tam_text_free(struct tam_text *text);

/* Compares two byte strings as memcmp() does. A prefix sorts before the longer string. */
int tam_bytes_compare(struct tam_bytes a, struct tam_bytes b);

#endif
