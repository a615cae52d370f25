/* Tables that stand in for a compress instruction. */
#ifndef TAMIS_KERNELS_POSITIONS_H
#define TAMIS_KERNELS_POSITIONS_H

#include <stdint.h>

#pragma GCC visibility push(hidden)

/* The positions of a byte's set bits, one in each byte from the lowest up. */
extern const uint64_t tam_positions[256];

extern const uint8_t tam_bit_counts[256];

/* Each of four bits twice, to move a row as two lanes. */
extern const uint8_t tam_doubled_bits[16];

#pragma GCC visibility pop

#endif
