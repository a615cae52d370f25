/* UTF-8 encoding and decoding, and ASCII character classes and case. Nothing here depends on the
 * locale. */
#ifndef TAMIS_BASE_UTF8_H
#define TAMIS_BASE_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Decodes the character at the start of `bytes`, and returns its length in bytes, or 0 if it is
 * malformed. `size` must be above 0. */
size_t tam_utf8_decode(const uint8_t *bytes, size_t size, uint32_t *code_point);

bool tam_is_utf8(const void *bytes, size_t size);

/* Encodes a code point, and returns its length in bytes, which is at most 4. */
size_t tam_utf8_encode(uint8_t *out, uint32_t code_point);

#define TAM_PRINTABLE_MAX 8

/* Copies the character at the start of `bytes` to `out`. If it is malformed or a terminal would
 * treat it as a command, writes an escape such as \n or \x9b instead. Sets *used to the number of
 * bytes read, and returns the number written. */
size_t tam_utf8_printable(char out[TAM_PRINTABLE_MAX], const uint8_t *bytes, size_t size,
                          size_t *used);

static inline bool tam_utf8_is_continuation(uint8_t byte)
{
    return (byte & 0xc0) == 0x80;
}

static inline bool tam_is_digit(int c)
{
    return c >= '0' && c <= '9';
}

static inline bool tam_is_space(int c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline int tam_to_lower(int c)
{
    return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c;
}

/* Returns the value of a hexadecimal digit, or -1 for any other character. */
static inline int tam_hex_value(int c)
{
    const int lower = tam_to_lower(c);

    return tam_is_digit(c) ? c - '0' : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

/* Whether `size` bytes spell `word`, whatever the case of their ASCII letters. */
bool tam_equal_ignoring_case(const char *bytes, size_t size, const char *word);

/* Whether the text equals one of the space-separated `words`, ignoring ASCII case. */
bool tam_is_any_word(const char *text, size_t length, const char *words);

#endif
