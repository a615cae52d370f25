#include "dispatch/cpu.h"

#include <stdatomic.h>

#include "base/compiler.h"

#if defined(__x86_64__)
#include <cpuid.h>
#elif defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#endif

static const struct {
    const char *name;
    unsigned flag;
    tamis_isa tier; /* the lowest that uses it */
} features[] = {
    {"neon", TAM_CPU_NEON, TAMIS_ISA_NEON},
    {"avx2", TAM_CPU_AVX2, TAMIS_ISA_AVX2},
    {"avx512", TAM_CPU_AVX512, TAMIS_ISA_AVX512},
    {"avx512-vbmi2", TAM_CPU_VBMI2, TAMIS_ISA_AVX512},
    {"slow-pext", TAM_CPU_SLOW_PEXT, TAMIS_ISA_AVX2},
    {"multi-stream", TAM_CPU_MULTI_STREAM, TAMIS_ISA_AVX2},
    {"split-512", TAM_CPU_SPLIT_512, TAMIS_ISA_AVX512},
};

#if defined(__x86_64__)

struct cpuid {
    unsigned eax, ebx, ecx, edx;
};

/* All zeros for a leaf that the CPU lacks. */
static struct cpuid read_cpuid(unsigned leaf)
{
    struct cpuid id = {0};

    __get_cpuid_count(leaf, 0, &id.eax, &id.ebx, &id.ecx, &id.edx);
    return id;
}

/* The registers that the operating system saves across a context switch. */
static unsigned read_xcr0(void)
{
    unsigned low, high;

    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}

static bool has_all(unsigned bits, unsigned wanted)
{
    return (bits & wanted) == wanted;
}

static unsigned quirks(unsigned signature, bool has_avx512)
{
    /* Zen 3 and Zen 4 share a family, and only Zen 4 has AVX-512. */
    enum { HYGON_EBX = 0x6f677948, ZEN_3_AND_4 = 0x19 };
    const unsigned vendor = read_cpuid(0).ebx;
    const unsigned family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);

    if ((vendor != signature_AMD_ebx && vendor != HYGON_EBX) || family > ZEN_3_AND_4)
        return 0;
    if (family < ZEN_3_AND_4)
        return TAM_CPU_SLOW_PEXT | TAM_CPU_MULTI_STREAM;
    return has_avx512 ? TAM_CPU_SPLIT_512 : TAM_CPU_MULTI_STREAM;
}

static unsigned detect(void)
{
    enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xe6 };
    const struct cpuid basic = read_cpuid(1), extended = read_cpuid(7);
    unsigned flags = TAM_CPU_PORTABLE;

    if (!has_all(basic.ecx, bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT))
        return 0;
    if (!has_all(basic.ecx, bit_OSXSAVE | bit_AVX | bit_F16C) ||
        !has_all(extended.ebx, bit_AVX2 | bit_BMI | bit_BMI2) || !has_all(read_xcr0(), SAVES_YMM))
        return flags;
    flags |= TAM_CPU_AVX2 | quirks(basic.eax, extended.ebx & bit_AVX512F);

    if (!has_all(extended.ebx, bit_AVX512F | bit_AVX512BW | bit_AVX512DQ | bit_AVX512VL) ||
        !has_all(read_xcr0(), SAVES_ZMM))
        return flags;
    flags |= TAM_CPU_AVX512;

    if (has_all(extended.ecx, bit_AVX512VBMI | bit_AVX512VBMI2 | bit_AVX512VPOPCNTDQ))
        flags |= TAM_CPU_VBMI2;
    return flags;
}

#else

static unsigned detect(void)
{
#if defined(__aarch64__) && defined(__linux__)
    return getauxval(AT_HWCAP) & HWCAP_ASIMD ? TAM_CPU_NEON : 0;
#elif defined(__aarch64__)
    return TAM_CPU_NEON;
#else
    return TAM_CPU_PORTABLE;
#endif
}

#endif

unsigned tam_cpu_flags(void)
{
    /* CPUID traps to the hypervisor, so ask once. Threads that race store the same value. */
    static atomic_uint detected;
    unsigned flags = atomic_load_explicit(&detected, memory_order_relaxed);

    if (!flags) {
        flags = detect();
        atomic_store_explicit(&detected, flags, memory_order_relaxed);
    }
#ifdef TAM_SCALAR_ONLY
    flags = 0;
#endif
    return flags;
}

unsigned tam_cpu_capped(unsigned flags, tamis_isa cap)
{
    if (cap == TAMIS_ISA_BEST)
        return flags;
    for (size_t i = 0; i < TAM_COUNT(features); i++)
        if (features[i].tier > cap)
            flags &= ~features[i].flag;
    return cap == TAMIS_ISA_SCALAR ? 0 : flags;
}

tamis_isa tam_cpu_tier(unsigned flags)
{
    return flags & TAM_CPU_AVX512     ? TAMIS_ISA_AVX512
           : flags & TAM_CPU_AVX2     ? TAMIS_ISA_AVX2
           : flags & TAM_CPU_NEON     ? TAMIS_ISA_NEON
           : flags & TAM_CPU_PORTABLE ? TAMIS_ISA_PORTABLE
                                      : TAMIS_ISA_SCALAR;
}

bool tamis_isa_available(tamis_isa isa)
{
    return tam_cpu_tier(tam_cpu_capped(tam_cpu_flags(), isa)) == isa;
}

const char *tamis_cpu_feature(size_t index)
{
    for (size_t i = 0; i < TAM_COUNT(features); i++)
        if (tam_cpu_flags() & features[i].flag && index-- == 0)
            return features[i].name;
    return NULL;
}
