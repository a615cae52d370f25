/* The shortest decimal that reads back as a given binary float, by Raffaello Giulietti's Schubfach
 * method. The C library can only find it by trial, and spells it in the process's locale. */
#ifndef TAMIS_BASE_SHORTEST_H
#define TAMIS_BASE_SHORTEST_H

#include <stdbool.h>
#include <stdint.h>

enum { TAM_LEAST_POWER = -292, TAM_GREATEST_POWER = 324 };

/* The leading 128 bits of powers of ten, each computed when first needed. Starts zeroed. */
struct tam_powers {
    struct tam_power {
        uint64_t high, low;
    } of_ten[TAM_GREATEST_POWER - TAM_LEAST_POWER + 1];
};

/* digits * 10^exponent, where the digits do not end in 0. */
struct tam_shortest {
    uint64_t digits;
    int exponent;
};

/* For the float significand * 2^exponent > 0, of at most double precision. `starts_binade` says
 * that the float below it is half as far away as the one above. */
struct tam_shortest tam_shortest(struct tam_powers *powers, uint64_t significand, int exponent,
                                 bool starts_binade);

#endif
