/* LZ4 blocks and zstd frames as Lance stores them, each behind the size of its result. */
#ifndef TAMIS_FORMATS_LANCE_CODECS_GENERAL_H
#define TAMIS_FORMATS_LANCE_CODECS_GENERAL_H

#include "base/error.h"
#include "kernels/strings.h"

enum tam_general_scheme { TAM_GENERAL_LZ4, TAM_GENERAL_ZSTD };

/* What one thread keeps from call to call. Starts zeroed, and allocates at its first use. */
struct tam_general {
    struct ZSTD_DCtx_s *zstd;
};

void tam_general_clear(struct tam_general *context);

/* The size of the result. EINVAL if the input cannot reach what it states, and EOVERFLOW if that is
 * above `limit`. A bare zstd frame, as old writers left, may have to be decoded to tell. */
TAM_MUST_USE int tam_general_size(struct tam_general *context, enum tam_general_scheme scheme,
                                  struct tam_bytes input, size_t limit, size_t *size,
                                  tamis_error *error);

/* `size` is what tam_general_size() gave. EINVAL unless the input yields just that. No slack. */
TAM_MUST_USE int tam_general_decode(struct tam_general *context, enum tam_general_scheme scheme,
                                    struct tam_bytes input, void *out, size_t size,
                                    tamis_error *error);

#endif
