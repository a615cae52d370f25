/* The tiers of kernels, and what this CPU offers. All functions are thread-safe, and the names that
 * they return are static. */
#ifndef TAMIS_CPU_H
#define TAMIS_CPU_H

#include <tamis/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* In rising order. As an option a tier is a cap: Tamis uses the best one that the CPU runs and that
 * is above neither the option nor the environment variable TAMIS_ISA, which is read each time. */
typedef enum tamis_isa {
    TAMIS_ISA_BEST, /* no cap */
    TAMIS_ISA_SCALAR,
    TAMIS_ISA_PORTABLE,
    TAMIS_ISA_NEON,
    TAMIS_ISA_AVX2,
    TAMIS_ISA_AVX512,
} tamis_isa;

/* The tier in use under `cap`. EINVAL if that is no tamis_isa, or if TAMIS_ISA is neither empty nor
 * a tier's name. Whatever else picks a tier fails alike. */
TAMIS_API int tamis_isa_select(tamis_isa cap, tamis_isa *out, tamis_error *error);

/* "scalar", "portable", "neon", "avx2" or "avx512"; NULL for any other value. */
TAMIS_API const char *tamis_isa_name(tamis_isa isa);

/* Whether this build, CPU and operating system run the tier, whatever the caps. False for
 * TAMIS_ISA_BEST. */
TAMIS_API bool tamis_isa_available(tamis_isa isa);

/* The name of the CPU's index-th feature or quirk that matters to Tamis; NULL past the last. */
TAMIS_API const char *tamis_cpu_feature(size_t index);

#ifdef __cplusplus
}
#endif

#endif
