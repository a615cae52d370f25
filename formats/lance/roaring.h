/* Sets of 32-bit numbers in Roaring's portable format. */
#ifndef TAMIS_FORMATS_LANCE_ROARING_H
#define TAMIS_FORMATS_LANCE_ROARING_H

#include "base/text.h"

/* Calls `visit` on each member of an untrusted set, in rising order. EINVAL if the set is malformed
 * or has a member from `end` on; some members may have been visited by then. */
TAM_MUST_USE int tam_lance_roaring_visit(struct tam_bytes bytes, uint64_t end,
                                         void (*visit)(void *state, uint32_t member), void *state,
                                         tamis_error *error);

#endif
