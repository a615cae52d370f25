/* The sources of the AVX-512 tier, run over the model of their instructions. */
#include <immintrin.h>

#include <criterion/criterion.h>

#include "dispatch/cpu.h"
#include "tests/kernels/check_decode.h"
#include "tests/kernels/harness.h"

Test(avx512_model, both_layers_agree_with_scalar)
{
    struct tamis_kernels base, vbmi2;

    tam_kernels_fill(&base, TAM_CPU_AVX512);
    tam_kernels_fill(&vbmi2, TAM_CPU_AVX512 | TAM_CPU_VBMI2);
    cr_assert(base.compact[TAM_W8] != vbmi2.compact[TAM_W8]);
    check_tier_is_whole(TAM_CPU_AVX512);
    check_layers(TAM_CPU_AVX512 | TAM_CPU_VBMI2);
}

Test(avx512_model, decoders_agree_with_their_references)
{
    check_decoders(TAM_CPU_AVX512);
}

static uint8_t *last_bytes(const struct trial *t, size_t count)
{
    return t->memory + 2 * TRIAL_BUFFER_SIZE - count; /* the end of the first buffer */
}

/* n lanes, of which 3 lie before a guard page. */
static void load_lanes(struct trial *t)
{
    const __m512i want =
        _mm512_castsi128_si512(_mm_setr_epi16(0x0201, 0x0403, 0x0605, 0, 0, 0, 0, 0));
    const __m512i got = _mm512_maskz_loadu_epi16(tam_low_bits(t->n), last_bytes(t, 6));

    trial_same(t, "lanes", &want, &got, 16);
}

static void store_lanes(struct trial *t)
{
    _mm512_mask_storeu_epi16(last_bytes(t, 6), tam_low_bits(t->n),
                             _mm512_set1_epi64(0x0807060504030201));
}

Test(avx512_model, masked_accesses_touch_only_their_lanes)
{
    struct trial trial;

    trial_open(&trial);
    for (size_t lanes = 3; lanes <= 4; lanes++) {
        trial_start(&trial, lanes);
        cr_expect_eq(trial_survives(&trial, store_lanes), lanes == 3);
        trial_start(&trial, lanes);
        cr_expect_eq(trial_survives(&trial, load_lanes), lanes == 3);
    }
    trial_close(&trial);
}
