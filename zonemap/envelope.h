/* The frame around the bytes of a stored zonemap or manifest: eight magic bytes, a version, the
 * content, and a checksum of all that. docs/zonemap-format.md is the specification. */
#ifndef TAMIS_ZONEMAP_ENVELOPE_H
#define TAMIS_ZONEMAP_ENVELOPE_H

#include "base/varint.h"

struct tam_envelope {
    char magic[9];
    uint32_t version;
    const char *name; /* for messages */
};

extern const struct tam_envelope tam_zonemap_envelope;

void tam_envelope_begin(const struct tam_envelope *kind, struct tam_text *out);
void tam_envelope_end(struct tam_text *out);

bool tam_envelope_is(const struct tam_envelope *kind, struct tam_bytes bytes);

/* Gives a reader of what is inside. ENOTSUP for a later version, EINVAL for any other fault. */
TAM_MUST_USE int tam_envelope_open(const struct tam_envelope *kind, struct tam_bytes bytes,
                                   struct tam_byte_reader *inside, tamis_error *error);

#endif
