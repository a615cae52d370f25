#include "dispatch/dispatch.h"

#include <stdlib.h>

#include "dispatch/cpu.h"
#include "dispatch/fail.h"
#include "kernels/layers.h"

/* In rising order: each layer overwrites the slots that it does better. */
static const struct {
    tam_layer *install;
    unsigned needs, avoids;
} layers[] = {
    {tam_range_scalar, 0, 0},
    {tam_member_scalar, 0, 0},
    {tam_pair_scalar, 0, 0},
    {tam_bitmap_scalar, 0, 0},
    {tam_compact_scalar, 0, 0},
    {tam_compact_strings_scalar, 0, 0},
    {tam_minmax_scalar, 0, 0},
    {tam_convert_scalar, 0, 0},
    {tam_strings_scalar, 0, 0},
    {tam_unpack_scalar, 0, 0},
    {tam_expand_scalar, 0, 0},
#ifndef TAM_SCALAR_ONLY
#ifdef __aarch64__
    {tam_range_neon, TAM_CPU_NEON, 0},
    {tam_member_neon, TAM_CPU_NEON, 0},
    {tam_pair_neon, TAM_CPU_NEON, 0},
    {tam_bitmap_neon, TAM_CPU_NEON, 0},
    {tam_compact_neon, TAM_CPU_NEON, 0},
    {tam_compact_bits_neon, TAM_CPU_NEON, 0},
    {tam_compact_strings_neon, TAM_CPU_NEON, 0},
    {tam_minmax_neon, TAM_CPU_NEON, 0},
    {tam_convert_neon, TAM_CPU_NEON, 0},
    {tam_strings_neon, TAM_CPU_NEON, 0},
    {tam_unpack_neon, TAM_CPU_NEON, 0},
    {tam_expand_neon, TAM_CPU_NEON, 0},
#else
    {tam_range_portable, TAM_CPU_PORTABLE, 0},
    {tam_member_portable, TAM_CPU_PORTABLE, 0},
    {tam_pair_portable, TAM_CPU_PORTABLE, 0},
    {tam_bitmap_portable, TAM_CPU_PORTABLE, 0},
    {tam_compact_portable, TAM_CPU_PORTABLE, 0},
    {tam_compact_bits_portable, TAM_CPU_PORTABLE, 0},
    {tam_compact_strings_portable, TAM_CPU_PORTABLE, 0},
    {tam_minmax_portable, TAM_CPU_PORTABLE, 0},
    {tam_convert_portable, TAM_CPU_PORTABLE, 0},
    {tam_strings_portable, TAM_CPU_PORTABLE, 0},
    {tam_unpack_portable, TAM_CPU_PORTABLE, 0},
    {tam_expand_portable, TAM_CPU_PORTABLE, 0},
#endif
#ifdef __x86_64__
    {tam_range_avx2, TAM_CPU_AVX2, 0},
    {tam_member_avx2, TAM_CPU_AVX2, 0},
    {tam_pair_avx2, TAM_CPU_AVX2, 0},
    {tam_bitmap_avx2, TAM_CPU_AVX2, 0},
    {tam_compact_avx2, TAM_CPU_AVX2, 0},
    {tam_compact_bits_avx2, TAM_CPU_AVX2, 0},
    {tam_compact_strings_avx2, TAM_CPU_AVX2, 0},
    {tam_minmax_avx2, TAM_CPU_AVX2, 0},
    {tam_convert_avx2, TAM_CPU_AVX2, 0},
    {tam_strings_avx2, TAM_CPU_AVX2, 0},
    {tam_unpack_avx2, TAM_CPU_AVX2, 0},
    {tam_expand_avx2, TAM_CPU_AVX2, 0},
    {tam_pext_avx2, TAM_CPU_AVX2, TAM_CPU_SLOW_PEXT},
#endif
#if defined(__x86_64__) || defined(TAM_AVX512_MODEL)
    {tam_range_avx512, TAM_CPU_AVX512, 0},
    {tam_member_avx512, TAM_CPU_AVX512, 0},
    {tam_pair_avx512, TAM_CPU_AVX512, 0},
    {tam_bitmap_avx512, TAM_CPU_AVX512, 0},
    {tam_compact_avx512, TAM_CPU_AVX512, 0},
    {tam_compact_strings_avx512, TAM_CPU_AVX512, 0},
    {tam_minmax_avx512, TAM_CPU_AVX512, 0},
    {tam_convert_avx512, TAM_CPU_AVX512, 0},
    {tam_strings_avx512, TAM_CPU_AVX512, 0},
    {tam_unpack_avx512, TAM_CPU_AVX512, 0},
    {tam_expand_avx512, TAM_CPU_AVX512, 0},

    {tam_bitmap_vbmi2, TAM_CPU_VBMI2, 0},
    {tam_compact_vbmi2, TAM_CPU_VBMI2, 0},
#endif
#endif
};

void tam_kernels_fill(struct tamis_kernels *kernels, unsigned cpu)
{
    *kernels = (struct tamis_kernels){.isa = tam_cpu_tier(cpu)};
    for (size_t i = 0; i < TAM_COUNT(layers); i++)
        if ((cpu & (layers[i].needs | layers[i].avoids)) == layers[i].needs)
            layers[i].install(kernels);
}

const char *tamis_isa_name(tamis_isa isa)
{
    static const char *const names[] = {
        [TAMIS_ISA_SCALAR] = "scalar", [TAMIS_ISA_PORTABLE] = "portable", [TAMIS_ISA_NEON] = "neon",
        [TAMIS_ISA_AVX2] = "avx2",     [TAMIS_ISA_AVX512] = "avx512",
    };

    return (size_t)isa < TAM_COUNT(names) ? names[isa] : NULL;
}

/* Not strcasecmp(), for which 'I' is not 'i' in every locale. */
static bool spells(const char *text, const char *name)
{
    for (; *name; text++, name++)
        if ((*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text) != *name)
            return false;
    return !*text;
}

/* The CPU's flags, under both `cap` and TAMIS_ISA. */
static int select_flags(tamis_isa cap, unsigned *cpu, tamis_error *error)
{
    const char *setting = getenv("TAMIS_ISA");

    if (cap != TAMIS_ISA_BEST && !tamis_isa_name(cap))
        return tam_dispatch_fail(error, EINVAL, "the isa option is not a value of tamis_isa");
    *cpu = tam_cpu_capped(tam_cpu_flags(), cap);
    if (!setting || !*setting)
        return 0;
    for (tamis_isa isa = TAMIS_ISA_SCALAR; tamis_isa_name(isa); isa++) {
        if (spells(setting, tamis_isa_name(isa))) {
            *cpu = tam_cpu_capped(*cpu, isa);
            return 0;
        }
    }
    return tam_dispatch_fail(error, EINVAL,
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
