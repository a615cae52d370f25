/* Finds the shortest decimal that parses back to a given float, by Raffaello Giulietti's Schubfach
 * method. The C library can only find it by trial and error, and formats it in the process's
 * locale. */
#ifndef TAMIS_BASE_SHORTEST_H
#define TAMIS_BASE_SHORTEST_H

#include <stdbool.h>
#include <stdint.h>

enum { TAM_LEAST_POWER = -292, TAM_GREATEST_POWER = 324 };

/* A cache of the leading 128 bits of powers of ten, each computed when first needed.
 * Zero-initialize it before use. */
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

/* Returns the shortest decimal for the positive float significand * 2^exponent, of at most double
 * precision. Set `starts_binade` if the next float below it is half as far away as the next one
 * above. */
struct tam_shortest tam_shortest(struct tam_powers *powers, uint64_t significand, int exponent,
                                 bool starts_binade);

#endif
