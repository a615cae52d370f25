/* CPU detection and the choice of a tier. A tier is the set of kernels for one instruction set.
 *
 * All functions are thread-safe. The names that they return are static strings. */
#ifndef TAMIS_CPU_H
#define TAMIS_CPU_H

#include <tamis/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The tiers, from lowest to highest. In an options struct, a tier is an upper limit (a cap). The
 * environment variable TAMIS_ISA is a second cap, and is read each time a tier is chosen. Tamis
 * uses the highest tier that the CPU supports and that exceeds neither cap. */
typedef enum tamis_isa {
    TAMIS_ISA_BEST, /* no cap */
    TAMIS_ISA_SCALAR,
    TAMIS_ISA_PORTABLE,
    TAMIS_ISA_NEON,
    TAMIS_ISA_AVX2,
    TAMIS_ISA_AVX512,
} tamis_isa;

/* Sets *out to the tier that Tamis uses under `cap`. Returns EINVAL if `cap` is not a tamis_isa, or
 * if TAMIS_ISA is neither empty nor the name of a tier. Every other function that chooses a tier
 * fails in these cases too. */
TAMIS_API int tamis_isa_select(tamis_isa cap, tamis_isa *out, tamis_error *error);

/* Returns the name of a tier: "scalar", "portable", "neon", "avx2" or "avx512". Returns NULL for
 * any other value. */
TAMIS_API const char *tamis_isa_name(tamis_isa isa);

/* Returns whether this build, the CPU and the operating system all support the tier. Caps are
 * ignored. Returns false for TAMIS_ISA_BEST. */
TAMIS_API bool tamis_isa_available(tamis_isa isa);

/* Lists the CPU's features and quirks (slow instructions) that matter to Tamis. Returns the name at
 * `index`, counting from 0, or NULL after the last one. */
TAMIS_API const char *tamis_cpu_feature(size_t index);

#ifdef __cplusplus
}
#endif

#endif
