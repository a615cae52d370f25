#include <errno.h>
#include <stdlib.h>

#include <criterion/criterion.h>

#include "dispatch/cpu.h"
#include "dispatch/dispatch.h"

static tamis_isa selected(tamis_isa cap)
{
    struct tamis_kernels kernels;
    tamis_isa isa;

    cr_assert_eq(tamis_isa_select(cap, &isa, NULL), 0);
    cr_assert_eq(tam_kernels_init(&kernels, cap, NULL), 0);
    cr_assert_eq(kernels.isa, isa);
    return isa;
}

static bool has_feature(const char *name)
{
    for (size_t i = 0; tamis_cpu_feature(i); i++)
        if (strcmp(tamis_cpu_feature(i), name) == 0)
            return true;
    return false;
}

Test(dispatch, detects_the_cpu)
{
    const char *expected = getenv("TAMIS_TEST_EXPECT_ISA");

    unsetenv("TAMIS_ISA");
    if (expected)
        cr_expect_str_eq(tamis_isa_name(selected(TAMIS_ISA_BEST)), expected);
#ifdef __x86_64__
    cr_expect_eq(tamis_isa_available(TAMIS_ISA_AVX2),
                 __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"));
    cr_expect_eq(tamis_isa_available(TAMIS_ISA_AVX512), !!__builtin_cpu_supports("avx512bw"));
    cr_expect_eq(has_feature("avx512-vbmi2"), !!__builtin_cpu_supports("avx512vbmi2"));
    cr_expect_not(tamis_isa_available(TAMIS_ISA_NEON));
#endif
    cr_expect_eq(has_feature("neon"), tamis_isa_available(TAMIS_ISA_NEON));
    cr_expect(tamis_isa_available(TAMIS_ISA_SCALAR));
    cr_expect_not(tamis_isa_available(TAMIS_ISA_BEST));
    cr_expect_not(tamis_isa_available((tamis_isa)6));
}

Test(dispatch, caps_the_tier)
{
    static const char *const spellings[] = {"", "SCALAR", "Portable", "neon", "AVX2", "avx512"};
    tamis_error error;
    tamis_isa isa;

    for (tamis_isa setting = TAMIS_ISA_BEST; setting <= TAMIS_ISA_AVX512; setting++) {
        setenv("TAMIS_ISA", spellings[setting], 1);
        for (tamis_isa cap = TAMIS_ISA_BEST; cap <= TAMIS_ISA_AVX512; cap++) {
            tamis_isa want = TAMIS_ISA_AVX512;

            while ((cap && want > cap) || (setting && want > setting) || !tamis_isa_available(want))
                want--;
            cr_expect_eq(selected(cap), want, "TAMIS_ISA=%s, cap %d", spellings[setting], cap);
        }
    }
    cr_expect_eq(tam_cpu_capped(~0u, TAMIS_ISA_AVX2) & (TAM_CPU_VBMI2 | TAM_CPU_SLOW_PEXT),
                 TAM_CPU_SLOW_PEXT);
    cr_expect_eq(tamis_isa_select((tamis_isa)6, &isa, NULL), EINVAL);
    cr_expect_null(tamis_isa_name(TAMIS_ISA_BEST));

    setenv("TAMIS_ISA", "avx", 1);
    cr_expect_eq(tamis_isa_select(TAMIS_ISA_BEST, &isa, NULL), EINVAL);
    setenv("TAMIS_ISA", "avx22", 1);
    cr_assert_eq(tamis_isa_select(TAMIS_ISA_SCALAR, &isa, &error), EINVAL);
    cr_expect(strstr(error.message, "TAMIS_ISA"));
    for (isa = TAMIS_ISA_SCALAR; tamis_isa_name(isa); isa++)
        cr_expect(strstr(error.message, tamis_isa_name(isa)));
}
