#include "dispatch/dispatch.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/utf8.h"
#include "dispatch/cpu.h"
#include "kernels/table.h"

/* The vector tiers that this build has. */
#if !defined(TAM_SCALAR_ONLY) && defined(__aarch64__)
#define HAS_NEON
#elif !defined(TAM_SCALAR_ONLY)
#define HAS_PORTABLE
#endif
#if !defined(TAM_SCALAR_ONLY) && defined(__x86_64__)
#define HAS_AVX2
#endif
#if defined(HAS_AVX2) || defined(TAM_AVX512_MODEL)
#define HAS_AVX512
#endif

static void install_scalar(struct tamis_kernels *k)
{
    tam_range_scalar(&k->range);
    tam_member_scalar(&k->member, &k->costs);
    tam_pair_scalar(&k->pair);
    tam_bitmap_scalar(&k->bitmap);
    tam_compact_scalar(&k->compact);
    tam_compact_strings_scalar(&k->compact);
    tam_minmax_scalar(&k->minmax);
    tam_convert_scalar(&k->convert);
    tam_strings_scalar(&k->strings);
    tam_unpack_scalar(&k->unpack);
    tam_expand_scalar(&k->expand);
    tam_packed_scalar(&k->packed);
    tam_fastlanes_scalar(&k->fastlanes);
    tam_selection_scalar(&k->selection);
    tam_arithmetic_scalar(&k->arithmetic);
    tam_bloom_scalar(&k->bloom);
}

#ifdef HAS_PORTABLE
static void install_portable(struct tamis_kernels *k)
{
    tam_range_portable(&k->range);
    tam_member_portable(&k->member, &k->costs);
    tam_pair_portable(&k->pair);
    tam_bitmap_portable(&k->bitmap);
    tam_compact_portable(&k->compact);
    tam_compact_bits_portable(&k->compact);
    tam_compact_strings_portable(&k->compact);
    tam_minmax_portable(&k->minmax);
    tam_convert_portable(&k->convert);
    tam_strings_portable(&k->strings);
    tam_unpack_portable(&k->unpack);
    tam_expand_portable(&k->expand);
    tam_packed_portable(&k->packed);
    tam_fastlanes_portable(&k->fastlanes);
    tam_selection_portable(&k->selection);
    tam_arithmetic_portable(&k->arithmetic);
    tam_bloom_portable(&k->bloom);
}
#endif

#ifdef HAS_NEON
static void install_neon(struct tamis_kernels *k)
{
    tam_range_neon(&k->range);
    tam_member_neon(&k->member, &k->costs);
    tam_pair_neon(&k->pair);
    tam_bitmap_neon(&k->bitmap);
    tam_compact_neon(&k->compact);
    tam_compact_bits_neon(&k->compact);
    tam_compact_strings_neon(&k->compact);
    tam_minmax_neon(&k->minmax);
    tam_convert_neon(&k->convert);
    tam_strings_neon(&k->strings);
    tam_unpack_neon(&k->unpack);
    tam_expand_neon(&k->expand);
    tam_packed_neon(&k->packed);
    tam_fastlanes_neon(&k->fastlanes);
    tam_selection_neon(&k->selection);
    tam_arithmetic_neon(&k->arithmetic);
    tam_bloom_neon(&k->bloom);
}
#endif

#ifdef HAS_AVX2
static void install_avx2(struct tamis_kernels *k)
{
    tam_range_avx2(&k->range);
    tam_member_avx2(&k->member, &k->costs);
    tam_pair_avx2(&k->pair);
    tam_bitmap_avx2(&k->bitmap);
    tam_compact_avx2(&k->compact);
    tam_compact_bits_avx2(&k->compact);
    tam_compact_strings_avx2(&k->compact);
    tam_minmax_avx2(&k->minmax);
    tam_convert_avx2(&k->convert);
    tam_strings_avx2(&k->strings);
    tam_unpack_avx2(&k->unpack);
    tam_expand_avx2(&k->expand);
    tam_packed_avx2(&k->packed);
    tam_fastlanes_avx2(&k->fastlanes);
    tam_selection_avx2(&k->selection);
    tam_arithmetic_avx2(&k->arithmetic);
    tam_bloom_avx2(&k->bloom);
}

static void install_streams(struct tamis_kernels *k)
{
    tam_range_streams(&k->range);
    tam_minmax_streams(&k->minmax);
    tam_compact_streams(&k->compact);
    tam_strings_streams(&k->strings);
}
#endif

#ifdef HAS_AVX512
static void install_avx512(struct tamis_kernels *k)
{
    tam_range_avx512(&k->range);
    tam_member_avx512(&k->member, &k->costs);
    tam_pair_avx512(&k->pair);
    tam_bitmap_avx512(&k->bitmap);
    tam_compact_avx512(&k->compact);
    tam_compact_strings_avx512(&k->compact);
    tam_minmax_avx512(&k->minmax);
    tam_convert_avx512(&k->convert);
    tam_strings_avx512(&k->strings);
    tam_unpack_avx512(&k->unpack);
    tam_expand_avx512(&k->expand);
    tam_packed_avx512(&k->packed);
    tam_fastlanes_avx512(&k->fastlanes);
    tam_selection_avx512(&k->selection);
    tam_arithmetic_avx512(&k->arithmetic);
    tam_bloom_avx512(&k->bloom);
}

static void install_vbmi2(struct tamis_kernels *k)
{
    tam_member_vbmi2(&k->member, &k->costs);
    tam_bitmap_vbmi2(&k->bitmap);
    tam_compact_vbmi2(&k->compact);
    tam_strings_vbmi2(&k->strings);
    tam_expand_vbmi2(&k->expand);
    tam_packed_vbmi2(&k->packed);
    tam_fastlanes_vbmi2(&k->fastlanes);
}

/* Puts back the slots that were timed faster in AVX2, on a CPU that splits 512-bit instructions. */
static void restore_narrower(struct tamis_kernels *k, const struct tamis_kernels *avx2)
{
    k->strings.contain = avx2->strings.contain;
    k->strings.within = avx2->strings.within;
    k->strings.pair = avx2->strings.pair;
    k->strings.minmax = avx2->strings.minmax;
    k->unpack.block[TAM_W32] = avx2->unpack.block[TAM_W32];
}
#endif

/* In rising order: each layer overwrites the slots that it does better. */
void tam_kernels_fill(struct tamis_kernels *k, unsigned cpu)
{
    *k = (struct tamis_kernels){.isa = tam_cpu_tier(cpu)};
    install_scalar(k);
#ifdef HAS_PORTABLE
    if (cpu & TAM_CPU_PORTABLE)
        install_portable(k);
#endif
#ifdef HAS_NEON
    if (cpu & TAM_CPU_NEON)
        install_neon(k);
#endif
#ifdef HAS_AVX2
    if (cpu & TAM_CPU_AVX2)
        install_avx2(k);
    if (cpu & TAM_CPU_AVX2 && !(cpu & TAM_CPU_SLOW_PEXT))
        tam_pext_avx2(&k->compact);
    if (cpu & TAM_CPU_AVX2 && cpu & TAM_CPU_MULTI_STREAM)
        install_streams(k);
#endif
#ifdef HAS_AVX512
    if (cpu & TAM_CPU_AVX512) {
        const struct tamis_kernels below = *k;

        install_avx512(k);
        if (cpu & TAM_CPU_VBMI2)
            install_vbmi2(k);
        if (cpu & TAM_CPU_SPLIT_512)
            restore_narrower(k, &below);
    }
#endif
}

const char *tamis_isa_name(tamis_isa isa)
{
    static const char *const names[] = {
        [TAMIS_ISA_SCALAR] = "scalar", [TAMIS_ISA_PORTABLE] = "portable", [TAMIS_ISA_NEON] = "neon",
        [TAMIS_ISA_AVX2] = "avx2",     [TAMIS_ISA_AVX512] = "avx512",
    };

    return (size_t)isa < TAM_COUNT(names) ? names[isa] : NULL;
}

/* The CPU's flags, under both `cap` and TAMIS_ISA. */
static int select_flags(tamis_isa cap, unsigned *cpu, tamis_error *error)
{
    const char *setting = getenv("TAMIS_ISA");

    if (cap != TAMIS_ISA_BEST && !tamis_isa_name(cap))
        return TAM_FAIL(error, EINVAL, "the isa option is not a value of tamis_isa");
    *cpu = tam_cpu_capped(tam_cpu_flags(), cap);
    if (!setting || !*setting)
        return 0;
    for (tamis_isa isa = TAMIS_ISA_SCALAR; tamis_isa_name(isa); isa++) {
        if (tam_equal_ignoring_case(setting, strlen(setting), tamis_isa_name(isa))) {
            *cpu = tam_cpu_capped(*cpu, isa);
            return 0;
        }
    }
    return TAM_FAIL(error, EINVAL,
                    "the environment variable TAMIS_ISA names no tier: "
                    "use scalar, portable, neon, avx2 or avx512");
}

int tamis_isa_select(tamis_isa cap, tamis_isa *out, tamis_error *error)
{
    unsigned cpu;
    const int status = select_flags(cap, &cpu, error);

    if (!status)
        *out = tam_cpu_tier(cpu);
    return status;
}

int tam_kernels_init(struct tamis_kernels *kernels, tamis_isa cap, tamis_error *error)
{
    unsigned cpu;
    const int status = select_flags(cap, &cpu, error);

    if (!status)
        tam_kernels_fill(kernels, cpu);
    return status;
}
