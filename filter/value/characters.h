/* The characters beyond ASCII that word processors, chat and web pages put into a filter. */
#ifndef TAMIS_FILTER_VALUE_CHARACTERS_H
#define TAMIS_FILTER_VALUE_CHARACTERS_H

#include "base/text.h"
#include "base/utf8.h"

size_t tam_wide_space_length(const char *text);

/* The bytes of the space at `text`, which is any of Unicode's or a byte order mark; or 0. */
static inline size_t tam_space_length(const char *text)
{
    return (uint8_t)*text < 0x80 ? tam_is_space(*text) : tam_wide_space_length(text);
}

/* The first character that is invisible or passes for one of SQL's symbols; NULL if there is none.
 * Sets the error to its code point and to what should stand there. */
const char *tam_find_look_alike(struct tam_bytes text, tamis_error *error);

/* EINVAL: the string is not `what`, such as "a number". Names a look-alike, which would not show.
 */
TAM_MUST_USE int tam_refuse_literal(struct tam_bytes string, const char *what, tamis_error *error);

#endif
