/* Recognizes the non-ASCII spaces, quotes and symbols that get into a filter when it is pasted from
 * a word processor, a chat or a web page. */
#ifndef TAMIS_FILTER_VALUE_CHARACTERS_H
#define TAMIS_FILTER_VALUE_CHARACTERS_H

#include "base/text.h"
#include "base/utf8.h"

size_t tam_unicode_space_length(const char *text);

/* Returns the length in bytes of the Unicode space or byte order mark at `text`, or 0 if there is
 * none. */
static inline size_t tam_space_length(const char *text)
{
    return (uint8_t)*text < 0x80 ? tam_is_space(*text) : tam_unicode_space_length(text);
}

/* Returns the first character in `text` that is invisible or looks like one of SQL's symbols, or
 * NULL if there is none. Writes its code point, and what to type instead, to `error`. */
const char *tam_find_look_alike(struct tam_bytes text, tamis_error *error);

/* Returns EINVAL, with the message that `string` is not `what`, such as "a number". The message
 * also names any look-alike character in the string, which the user could not see otherwise. */
TAM_MUST_USE int tam_refuse_literal(struct tam_bytes string, const char *what, tamis_error *error);

#endif
