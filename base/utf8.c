#include "base/utf8.h"

#include <stdio.h>
#include <string.h>

size_t tam_utf8_decode(const uint8_t *bytes, size_t size, uint32_t *code_point)
{
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const uint8_t lead = bytes[0];

    if (lead < 0x80) {
        *code_point = lead;
        return 1;
    }

    const size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    uint32_t value = lead & 0x7f >> length;

    if (lead < 0xc0 || lead >= 0xf8 || length > size)
        return 0;
    for (size_t i = 1; i < length; i++) {
        if (!tam_utf8_is_continuation(bytes[i]))
            return 0;
        value = value << 6 | (bytes[i] & 0x3f);
    }
    if (value < least[length] || value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff))
        return 0;
    *code_point = value;
    return length;
}

bool tam_is_utf8(const void *bytes, size_t size)
{
    uint32_t unused;

    for (size_t at = 0, length; at < size; at += length)
        if (!(length = tam_utf8_decode((const uint8_t *)bytes + at, size - at, &unused)))
            return false;
    return true;
}

size_t tam_utf8_encode(uint8_t *out, uint32_t code_point)
{
    static const uint8_t lead[] = {[2] = 0xc0, [3] = 0xe0, [4] = 0xf0};
    const size_t length =
        1 + (size_t)((code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000));

    for (size_t i = length - 1; i > 0; i--, code_point >>= 6)
        out[i] = 0x80 | (code_point & 0x3f);
    out[0] = (uint8_t)(lead[length] | code_point);
    return length;
}

/* C1 controls, line and paragraph separators, and the overrides of the writing direction. */
static bool steers_terminal(uint32_t c)
{
    return (c >= 0x80 && c <= 0x9f) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

size_t tam_utf8_printable(char out[TAM_PRINTABLE_MAX], const uint8_t *bytes, size_t size,
                          size_t *used)
{
    uint32_t c = 0;
    const size_t length = tam_utf8_decode(bytes, size, &c);

    *used = length ? length : 1;
    if (c == '\n' || c == '\r' || c == '\t')
        return (size_t)snprintf(out, TAM_PRINTABLE_MAX, "\\%c",
                                c == '\n'   ? 'n'
                                : c == '\r' ? 'r'
                                            : 't');
    if (c < 0x20 || c == 0x7f)
        return (size_t)snprintf(out, TAM_PRINTABLE_MAX, "\\x%02x", bytes[0]);
    if (steers_terminal(c))
        return (size_t)snprintf(out, TAM_PRINTABLE_MAX, "\\u%04x", (unsigned)(uint16_t)c);
    memcpy(out, bytes, length);
    return length;
}

bool tam_equal_ignoring_case(const char *bytes, size_t size, const char *word)
{
    for (size_t i = 0; i < size; i++)
        if (!word[i] || tam_to_lower(bytes[i]) != tam_to_lower(word[i]))
            return false;
    return !word[size];
}

bool tam_is_any_word(const char *text, size_t length, const char *words)
{
    for (size_t n; *words; words += n + (words[n] == ' ')) {
        bool same = true;

        for (n = 0; words[n] > ' '; n++)
            same = same && n < length && tam_to_lower(text[n]) == tam_to_lower(words[n]);
        if (same && n == length)
            return true;
    }
    return false;
}
