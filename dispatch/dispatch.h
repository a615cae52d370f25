/* The one way to a kernel: a table filled for this CPU. */
#ifndef TAMIS_DISPATCH_DISPATCH_H
#define TAMIS_DISPATCH_DISPATCH_H

#include "kernels/table.h"

/* Fills the table up to the tier that tamis_isa_select() gives, and fails as that does. Cheap
 * enough for every handle to have a table of its own. */
TAM_MUST_USE int tam_kernels_init(struct tamis_kernels *kernels, tamis_isa cap, tamis_error *error);

/* Fills the table for some of the flags of tam_cpu_flags(). Tests reach every layer this way. */
void tam_kernels_fill(struct tamis_kernels *k, unsigned cpu);

#endif
