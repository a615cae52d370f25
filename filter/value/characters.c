#include "filter/value/characters.h"

static const struct look_alike {
    uint16_t first, last;
    const char *what;
} look_alikes[] = {
    {0x00ab, 0x00ab, "an angle quote: a string takes ' and a name takes \""},
    {0x00ad, 0x00ad, "an invisible hyphen: delete it"},
    {0x00b4, 0x00b4, "an accent: write '"},
    {0x00bb, 0x00bb, "an angle quote: a string takes ' and a name takes \""},
    {0x02bc, 0x02bc, "a curly quote: write '"},
    {0x200b, 0x200f, "an invisible character: delete it"},
    {0x2010, 0x2015, "a dash: write -"},
    {0x2018, 0x201b, "a curly quote: write '"},
    {0x201c, 0x201f, "a curly quote: a string takes ' and a name takes \""},
    {0x202a, 0x202e, "an invisible character: delete it"},
    {0x2032, 0x2033, "a prime: a string takes ' and a name takes \""},
    {0x2060, 0x2069, "an invisible character: delete it"},
    {0x2212, 0x2212, "a minus sign: write -"},
    {0x2260, 0x2260, "a mathematical sign: write <>"},
    {0x2264, 0x2264, "a mathematical sign: write <="},
    {0x2265, 0x2265, "a mathematical sign: write >="},
    {0x3001, 0x3001, "an ideographic comma: write ,"},
    {0xfe00, 0xfe0f, "an invisible character: delete it"},
    {0xff01, 0xff20, "a full-width symbol or digit: write its ASCII form"},
};

size_t tam_unicode_space_length(const char *text)
{
    uint32_t c = 0;
    const size_t length = tam_utf8_decode((const uint8_t *)text, strnlen(text, 3), &c);
    const bool is_space = c == 0x85 || c == 0xa0 || c == 0x1680 || (c >= 0x2000 && c <= 0x200a) ||
                          c == 0x2028 || c == 0x2029 || c == 0x202f || c == 0x205f || c == 0x3000 ||
                          c == 0xfeff;

    return is_space ? length : 0;
}

const char *tam_find_look_alike(struct tam_bytes text, tamis_error *error)
{
    for (size_t at = 0; at < text.size; at++) {
        uint32_t c;

        if (text.data[at] < 0x80 || !tam_utf8_decode(text.data + at, text.size - at, &c))
            continue;
        for (size_t i = 0; i < TAM_COUNT(look_alikes); i++) {
            if (c >= look_alikes[i].first && c <= look_alikes[i].last) {
                tam_error_set(error, "U+%04X is %s", (unsigned)c, look_alikes[i].what);
                return (const char *)text.data + at;
            }
        }
    }
    return NULL;
}

int tam_refuse_literal(struct tam_bytes string, const char *what, tamis_error *error)
{
    tamis_error cause = {""};

    tam_find_look_alike(string, &cause);
    tam_error_set(error, "'%.100s' is not %s%s%s", string.data, what, *cause.message ? "; " : "",
                  cause.message);
    return EINVAL;
}
