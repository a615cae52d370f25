/* What this CPU and its operating system offer, as flags. */
#ifndef TAMIS_DISPATCH_CPU_H
#define TAMIS_DISPATCH_CPU_H

#include <tamis/cpu.h>

enum {
    TAM_CPU_PORTABLE = 1 << 0,     /* any CPU but Arm; on x86, with SSE4.2 and POPCNT */
    TAM_CPU_NEON = 1 << 1,         /* Advanced SIMD */
    TAM_CPU_AVX2 = 1 << 2,         /* with BMI1, BMI2 and F16C */
    TAM_CPU_AVX512 = 1 << 3,       /* F, BW, DQ and VL */
    TAM_CPU_VBMI2 = 1 << 4,        /* with VBMI and VPOPCNTDQ: Ice Lake, Zen 4 and later */
    TAM_CPU_SLOW_PEXT = 1 << 5,    /* microcoded, at up to hundreds of cycles */
    TAM_CPU_MULTI_STREAM = 1 << 6, /* reads memory faster in several streams than in one */
    TAM_CPU_SPLIT_512 = 1 << 7,    /* runs each 512-bit instruction as two halves */
    TAM_CPU_QUIRKS = TAM_CPU_SLOW_PEXT | TAM_CPU_MULTI_STREAM | TAM_CPU_SPLIT_512,
};

unsigned tam_cpu_flags(void);

/* `flags` without those of the tiers above `cap`. */
unsigned tam_cpu_capped(unsigned flags, tamis_isa cap);

/* The best tier among `flags`. */
tamis_isa tam_cpu_tier(unsigned flags);

#endif
