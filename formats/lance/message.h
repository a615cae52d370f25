/* Unpacks Lance's Protocol Buffers messages into an arena. */
#ifndef TAMIS_FORMATS_LANCE_MESSAGE_H
#define TAMIS_FORMATS_LANCE_MESSAGE_H

#include <protobuf-c/protobuf-c.h>

#include "base/arena.h"
#include "base/error.h"
#include "base/text.h"

/* Sets the pointer at `out` to a message that lasts as long as the arena, and does not point into
 * `bytes`. EINVAL if they are malformed. The type must not contain itself. */
TAM_MUST_USE int tam_lance_unpack(struct tam_arena *arena, const ProtobufCMessageDescriptor *type,
                                  struct tam_bytes bytes, void *out, tamis_error *error);

static inline struct tam_bytes tam_lance_bytes(ProtobufCBinaryData field)
{
    return (struct tam_bytes){field.data, field.len};
}

/* A field of text as a string. EINVAL, which calls it `what`, if it holds a NUL. */
TAM_MUST_USE int tam_lance_string(struct tam_arena *arena, ProtobufCBinaryData field,
                                  const char *what, const char **out, tamis_error *error);

#endif
