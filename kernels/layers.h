/* Each file of a tier has one external function, which puts its kernels in the table.
 * dispatch/dispatch.c says in which order, and on which CPUs. */
#ifndef TAMIS_KERNELS_LAYERS_H
#define TAMIS_KERNELS_LAYERS_H

#include "kernels/table.h"

typedef void tam_layer(struct tamis_kernels *kernels);

tam_layer tam_range_scalar, tam_range_portable, tam_range_neon, tam_range_avx2, tam_range_avx512;
tam_layer tam_member_scalar, tam_member_portable, tam_member_neon, tam_member_avx2,
    tam_member_avx512;
tam_layer tam_pair_scalar, tam_pair_portable, tam_pair_neon, tam_pair_avx2, tam_pair_avx512;
tam_layer tam_bitmap_scalar, tam_bitmap_portable, tam_bitmap_neon, tam_bitmap_avx2,
    tam_bitmap_avx512, tam_bitmap_vbmi2;
tam_layer tam_compact_scalar, tam_compact_portable, tam_compact_neon, tam_compact_avx2,
    tam_compact_avx512, tam_compact_vbmi2;
tam_layer tam_compact_bits_portable, tam_compact_bits_neon, tam_compact_bits_avx2, tam_pext_avx2;
tam_layer tam_compact_strings_scalar, tam_compact_strings_portable, tam_compact_strings_neon,
    tam_compact_strings_avx2, tam_compact_strings_avx512;
tam_layer tam_minmax_scalar, tam_minmax_portable, tam_minmax_neon, tam_minmax_avx2,
    tam_minmax_avx512;
tam_layer tam_convert_scalar, tam_convert_portable, tam_convert_neon, tam_convert_avx2,
    tam_convert_avx512;
tam_layer tam_strings_scalar, tam_strings_portable, tam_strings_neon, tam_strings_avx2,
    tam_strings_avx512;
tam_layer tam_unpack_scalar, tam_unpack_portable, tam_unpack_neon, tam_unpack_avx2,
    tam_unpack_avx512;
tam_layer tam_expand_scalar, tam_expand_portable, tam_expand_neon, tam_expand_avx2,
    tam_expand_avx512;

#endif
