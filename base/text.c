#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"

/* Makes room for `size` more bytes and a NUL. */
static bool reserve(struct tam_text *text, size_t size)
{
    if (text->failed)
        return false;
    if (size < text->capacity - text->size)
        return true;

    const size_t capacity = TAM_MAX(2 * text->capacity, text->size + size + 128);
    char *data = realloc(text->data, capacity);

    if (!data) {
        text->failed = true;
        return false;
    }
    text->data = data;
    text->capacity = capacity;
    return true;
}

void tam_text_append(struct tam_text *text, const void *bytes, size_t size)
{
    if (!reserve(text, size))
        return;
    if (size)
        memcpy(text->data + text->size, bytes, size);
    text->size += size;
    text->data[text->size] = '\0';
}

void tam_text_puts(struct tam_text *text, const char *string)
{
    tam_text_append(text, string, strlen(string));
}

void tam_text_printf(struct tam_text *text, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    const int size = vsnprintf(NULL, 0, format, args);
    va_end(args);

    text->failed |= size < 0;
    if (!reserve(text, (size_t)size))
        return;
    va_start(args, format);
    vsnprintf(text->data + text->size, (size_t)size + 1, format, args);
    va_end(args);
    text->size += (size_t)size;
}

void tam_text_printable(struct tam_text *text, const void *bytes, size_t size)
{
    for (size_t at = 0, used; at < size; at += used) {
        char shown[TAM_PRINTABLE_MAX];

        tam_text_append(text, shown,
                        tam_utf8_printable(shown, (const uint8_t *)bytes + at, size - at, &used));
    }
}

const char *tam_text_string(const struct tam_text *text)
{
    return text->data ? text->data : "";
}

int tam_text_finish(struct tam_text *text, char **out, tamis_error *error)
{
    tam_text_append(text, "", 0);
    if (text->failed) {
        tam_text_free(text);
        return tam_out_of_memory(error);
    }
    *out = text->data;
    *text = (struct tam_text){0};
    return 0;
}

void tam_text_free(struct tam_text *text)
{
    free(text->data);
    *text = (struct tam_text){0};
}

int tam_bytes_compare(struct tam_bytes a, struct tam_bytes b)
{
    const size_t common = TAM_MIN(a.size, b.size);
    const int order = common ? memcmp(a.data, b.data, common) : 0;

    return order ? order : (a.size > b.size) - (a.size < b.size);
}
