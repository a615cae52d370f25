/* Each file of a tier has one external function, which puts its kernels in the table.
 * dispatch/dispatch.c says in which order, and on which CPUs. */
#ifndef TAMIS_KERNELS_LAYERS_H
#define TAMIS_KERNELS_LAYERS_H

#include "kernels/table.h"

typedef void tam_layer(struct tamis_kernels *kernels);

tam_layer tam_range_scalar;
tam_layer tam_bitmap_scalar;
tam_layer tam_compact_scalar;
tam_layer tam_compact_strings_scalar;
tam_layer tam_minmax_scalar;
tam_layer tam_convert_scalar;

#endif
