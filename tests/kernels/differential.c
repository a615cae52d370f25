#include <criterion/criterion.h>

#include "dispatch/cpu.h"
#include "tests/kernels/harness.h"

Test(differential, every_layer_agrees_with_scalar)
{
    check_layers(tam_cpu_flags());
}

Test(differential, no_tier_leaves_a_slot_unannounced)
{
    static const unsigned tiers[] = {TAM_CPU_PORTABLE, TAM_CPU_NEON, TAM_CPU_AVX2, TAM_CPU_AVX512};

    for (size_t i = 0; i < TAM_COUNT(tiers); i++)
        if (tiers[i] & tam_cpu_flags())
            check_tier_is_whole(tiers[i]);
}
