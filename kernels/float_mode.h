/* The default floating-point mode, for the length of a call. A host built with -ffast-math flushes
 * denormals to zero, and a conversion would then lose them. */
#ifndef TAMIS_KERNELS_FLOAT_MODE_H
#define TAMIS_KERNELS_FLOAT_MODE_H

#include <stdint.h>

#if defined(__x86_64__)

enum { TAM_MODE_DEFAULT = 0x1f80, TAM_MODE_STATUS = 0x3f };

static inline uint64_t tam_mode_get(void)
{
    uint32_t mxcsr;

    __asm__ volatile("stmxcsr %0" : "=m"(mxcsr));
    return mxcsr;
}

static inline void tam_mode_set(uint64_t mode)
{
    const uint32_t mxcsr = (uint32_t)mode;

    __asm__ volatile("ldmxcsr %0" : : "m"(mxcsr) : "memory");
}

#elif defined(__aarch64__)

enum { TAM_MODE_DEFAULT = 0, TAM_MODE_STATUS = 0 };

static inline uint64_t tam_mode_get(void)
{
    uint64_t fpcr;

    __asm__ volatile("mrs %0, fpcr" : "=r"(fpcr));
    return fpcr;
}

static inline void tam_mode_set(uint64_t mode)
{
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}

#else /* the host's mode stands */

enum { TAM_MODE_DEFAULT = 0, TAM_MODE_STATUS = 0 };

static inline uint64_t tam_mode_get(void)
{
    return TAM_MODE_DEFAULT;
}

static inline void tam_mode_set(uint64_t mode)
{
    (void)mode;
}

#endif

/* Returns the host's mode, for tam_mode_leave(). Setting a mode is slow, and seldom needed. */
static inline uint64_t tam_mode_enter(void)
{
    const uint64_t host = tam_mode_get();

    if ((host & ~(uint64_t)TAM_MODE_STATUS) != TAM_MODE_DEFAULT)
        tam_mode_set(TAM_MODE_DEFAULT);
    return host;
}

static inline void tam_mode_leave(uint64_t host)
{
    if ((host & ~(uint64_t)TAM_MODE_STATUS) != TAM_MODE_DEFAULT)
        tam_mode_set(host);
}

#endif
