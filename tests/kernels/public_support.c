#include "tests/kernels/public_support.h"

#include <stdlib.h>

#include "base/float16.h"

double as_double(const void *value, size_t width)
{
    union {
        uint16_t half;
        float single;
        double full;
    } as = {0};

    memcpy(&as, value, width);
    return width == 2 ? tam_float16_value(as.half) : width == 4 ? as.single : as.full;
}

bool at_most(const struct type *type, const void *a, const void *b)
{
    const uint8_t *x = a, *y = b;
    size_t i = type->width - 1;

    if (type->order == TAM_FLOAT)
        return as_double(a, type->width) <= as_double(b, type->width);
    if (type->order == TAM_SIGNED && x[i] != y[i])
        return (int8_t)x[i] < (int8_t)y[i];
    while (i && x[i] == y[i])
        i--;
    return x[i] <= y[i];
}

bool ends_in_zeros(const uint8_t *bitmap, size_t n)
{
    return n % 8 == 0 || bitmap[n / 8] >> n % 8 == 0;
}

void in_every_tier(void (*test)(struct trial *), size_t variants)
{
    struct trial trial;

    unsetenv("TAMIS_ISA");
    trial_open(&trial);
    for (tamis_isa isa = TAMIS_ISA_SCALAR; tamis_isa_name(isa); isa++) {
        tamis_kernels *kernels;

        if (!tamis_isa_available(isa))
            continue;
        cr_assert_eq(tamis_kernels_new(isa, &kernels, NULL), 0);
        trial.tested = kernels;
        for (trial.slot = 0; trial.slot < variants; trial.slot++) {
            for (size_t n = 0; n < 140; n++) {
                trial_start(&trial, n < 138 ? n : TRIAL_MOST_ROWS - random_below(&trial, 9000));
                test(&trial);
            }
        }
        tamis_kernels_free(kernels);
    }
    trial_close(&trial);
}
