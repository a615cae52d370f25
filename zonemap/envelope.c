#include "zonemap/envelope.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/bits.h"

enum { MAGIC_SIZE = 8, VERSION_SIZE = 4, HEAD_SIZE = 12, CHECKSUM_SIZE = 8 };

const struct tam_envelope tam_zonemap_envelope = {"TAMIS-ZM", 1, "zonemap"};

void tam_envelope_begin(const struct tam_envelope *kind, struct tam_text *out)
{
    tam_text_append(out, kind->magic, MAGIC_SIZE);
    tam_text_append(out, &kind->version, VERSION_SIZE);
}

void tam_envelope_end(struct tam_text *out)
{
    if (out->failed)
        return;

    const uint64_t checksum = XXH3_64bits(out->data, out->size);

    tam_text_append(out, &checksum, CHECKSUM_SIZE);
}

bool tam_envelope_is(const struct tam_envelope *kind, struct tam_bytes bytes)
{
    return bytes.size >= MAGIC_SIZE && !memcmp(bytes.data, kind->magic, MAGIC_SIZE);
}

int tam_envelope_open(const struct tam_envelope *kind, struct tam_bytes bytes,
                      struct tam_byte_reader *inside, tamis_error *error)
{
    if (!tam_envelope_is(kind, bytes))
        return TAM_FAIL(error, EINVAL, "it is no %s of Tamis", kind->name);
    if (bytes.size < HEAD_SIZE + CHECKSUM_SIZE)
        return TAM_FAIL(error, EINVAL, "the %s is damaged: it is cut short", kind->name);

    const uint32_t version = (uint32_t)tam_load_uint(bytes.data + MAGIC_SIZE, 0, VERSION_SIZE);
    const size_t checked = bytes.size - CHECKSUM_SIZE;

    if (version > kind->version)
        return TAM_FAIL(error, ENOTSUP,
                        "the %s is of format version %u, but Tamis %s reads up to %u", kind->name,
                        version, TAMIS_VERSION, kind->version);
    if (!version ||
        XXH3_64bits(bytes.data, checked) != tam_load_uint(bytes.data + checked, 0, CHECKSUM_SIZE))
        return TAM_FAIL(error, EINVAL, "the %s is damaged: its checksum is wrong", kind->name);
    *inside = (struct tam_byte_reader){{bytes.data + HEAD_SIZE, checked - HEAD_SIZE}, false};
    return 0;
}
