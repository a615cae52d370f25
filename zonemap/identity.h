/* An identity is 128 bits that stand for the rows of a fragment. Zones record it when they are
 * built, and are used only for a fragment that still has it. Readers give the identities of files.
 * This file computes those of batches in memory. */
#ifndef TAMIS_ZONEMAP_IDENTITY_H
#define TAMIS_ZONEMAP_IDENTITY_H

#include "arrow/column.h"
#include "base/ref.h"

/* All zeros for none. */
struct tam_identity {
    uint64_t words[2];
};

/* What a build records for a fragment that has no identity. No scan uses such zones. Unlike zero,
 * it tells a merge that two fragments with one id may be different ones. */
#define TAM_UNKNOWN_IDENTITY ((struct tam_identity){{UINT64_MAX, UINT64_MAX}})

static inline bool tam_identity_equals(struct tam_identity a, struct tam_identity b)
{
    return a.words[0] == b.words[0] && a.words[1] == b.words[1];
}

static inline bool tam_identity_is_zero(struct tam_identity identity)
{
    return !identity.words[0] && !identity.words[1];
}

/* Whether it stands for certain rows. */
static inline bool tam_identity_is_known(struct tam_identity identity)
{
    return !tam_identity_is_zero(identity) && !tam_identity_equals(identity, TAM_UNKNOWN_IDENTITY);
}

/* Makes the identity of one fragment from a version that others may share. Without the id in it, a
 * merge that renumbers zones could lend them to another fragment. */
static inline struct tam_identity tam_identity_with_id(struct tam_identity version, int64_t id)
{
    version.words[1] += (uint64_t)id * UINT64_C(0x9e3779b97f4a7c15);
    return version;
}

/* A batch whose host gave no identity. It is what tamis_fragment_info.internal points to. */
struct tam_batch {
    struct tam_ref *owner; /* keeps all this alive; NULL for the passing batch of a stream */
    const struct tam_field *schema;
    const struct ArrowArray *array;
};

/* Both give the identity of the batch's column that has these names, or none if the batch lacks it
 * or is malformed.
 *
 * By buffers, it is of where the values lie, and reads next to nothing. It holds only while the
 * batch is kept alive: after that, other values may come to lie there. By content, it is of the
 * values themselves, and reads them all. */
struct tam_identity tam_identify_buffers(const struct tam_batch *batch,
                                         const struct tam_column *column);
struct tam_identity tam_identify_content(const struct tam_batch *batch,
                                         const struct tam_column *column);

#endif
