#include "filter/value/like.h"

#include <string.h>

#include "base/utf8.h"

enum { ANY_ONE = 256, ANY_MANY };

static bool has_at(struct tam_bytes text, size_t at, struct tam_bytes part)
{
    return part.size <= text.size - at && !memcmp(text.data + at, part.data, part.size);
}

/* Reads a wildcard or a plain byte. */
static inline int next_symbol(struct tam_bytes pattern, struct tam_bytes escape, size_t *at)
{
    if (escape.size && pattern.data[*at] == *escape.data && *at + escape.size < pattern.size &&
        has_at(pattern, *at, escape)) {
        *at += escape.size + 1;
        return pattern.data[*at - 1];
    }

    const int byte = pattern.data[(*at)++];

    return byte == '%' ? ANY_MANY : byte == '_' ? ANY_ONE : byte;
}

int tam_like_compile(struct tam_arena *arena, struct tam_bytes pattern, struct tam_bytes escape,
                     bool by_code_point, struct tam_like *out, tamis_error *error)
{
    uint8_t *plain = tam_arena_alloc(arena, pattern.size + 1, 1);
    struct tam_bytes part = {plain, 0};
    size_t n_parts = 0;
    bool any_one = false, wild = false;

    *out = (struct tam_like){
        .prefix = part,
        .suffix = part,
        .infix = part,
        .pattern = {tam_arena_copy(arena, pattern.data, pattern.size), pattern.size},
        .escape = {tam_arena_copy(arena, escape.data, escape.size), escape.size},
        .by_code_point = by_code_point};
    if (!plain || !out->pattern.data || !out->escape.data)
        return tam_out_of_memory(error);

    for (size_t at = 0; at < pattern.size;) {
        if (escape.size && at + escape.size == pattern.size && has_at(pattern, at, escape))
            return TAM_FAIL(error, EINVAL, "the LIKE pattern '%.100s' ends in its escape character",
                            out->pattern.data);

        const int symbol = next_symbol(pattern, escape, &at);

        if (symbol < ANY_ONE) {
            *plain++ = (uint8_t)symbol;
            n_parts += !part.size++;
            continue;
        }
        if (!wild) {
            out->prefix = part;
        } else if (part.size > out->infix.size) {
            out->next_infix = out->infix;
            out->infix = part;
        } else if (part.size > out->next_infix.size) {
            out->next_infix = part;
        }
        part = (struct tam_bytes){plain, 0};
        any_one |= symbol == ANY_ONE;
        wild = true;
    }
    *(wild ? &out->suffix : &out->prefix) = part;
    out->shape = !wild                    ? TAM_LIKE_EQUALS
                 : any_one || n_parts > 1 ? TAM_LIKE_GENERAL
                                          : TAM_LIKE_ONE_PART;
    return 0;
}

static size_t after_character(struct tam_bytes value, size_t at, bool by_code_point)
{
    do
        at++;
    while (by_code_point && at < value.size && tam_utf8_is_continuation(value.data[at]));
    return at;
}

/* Only the latest % is ever tried again: whatever an earlier one could take, it can take too. */
static bool like(struct tam_bytes value, struct tam_bytes pattern, struct tam_bytes escape,
                 bool by_code_point)
{
    size_t v = 0, p = 0, retry_v = 0, retry_p = 0;

    for (;;) {
        const bool after_many = retry_p && p == retry_p;

        if (p == pattern.size) {
            if (v == value.size || after_many)
                return true;
        } else {
            const int symbol = next_symbol(pattern, escape, &p);

            if (symbol == ANY_MANY) {
                retry_p = p;
                retry_v = v;
                continue;
            }
            if (v == value.size)
                return false;
            if (symbol == ANY_ONE) {
                v = after_character(value, v, by_code_point);
                continue;
            }
            if (after_many) {
                const uint8_t *hit = memchr(value.data + v, symbol, value.size - v);

                if (!hit)
                    return false;
                retry_v = v = (size_t)(hit - value.data);
            }
            if (value.data[v++] == symbol)
                continue;
        }
        if (!retry_p)
            return false;
        v = retry_v = after_character(value, retry_v, by_code_point);
        p = retry_p;
    }
}

bool tam_text_matches(tamis_op op, struct tam_bytes value, struct tam_bytes pattern,
                      struct tam_bytes escape, bool by_code_point)
{
    switch (op) {
    case TAMIS_OP_STARTS_WITH:
        return has_at(value, 0, pattern);
    case TAMIS_OP_ENDS_WITH:
        return pattern.size <= value.size && has_at(value, value.size - pattern.size, pattern);
    case TAMIS_OP_CONTAINS:
        return memmem(value.data, value.size, pattern.data, pattern.size) != NULL;
    default:
        return like(value, pattern, escape, by_code_point);
    }
}
