/* The sources of the AVX-512 tier, run over the model of their instructions. */
#include <criterion/criterion.h>

#include "dispatch/cpu.h"
#include "tests/kernels/check_decode.h"
#include "tests/kernels/harness.h"

Test(avx512_model, both_layers_agree_with_scalar)
{
    struct tamis_kernels base, vbmi2;

    tam_kernels_fill(&base, TAM_CPU_AVX512);
    tam_kernels_fill(&vbmi2, TAM_CPU_AVX512 | TAM_CPU_VBMI2);
    cr_assert(base.compact.values[TAM_W8] != vbmi2.compact.values[TAM_W8]);
    check_tier_is_whole(TAM_CPU_AVX512);
    check_layers(TAM_CPU_AVX512 | TAM_CPU_VBMI2);
}

Test(avx512_model, decoders_agree_with_their_references)
{
    check_decoders(TAM_CPU_AVX512);
}
