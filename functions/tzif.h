/* The Time Zone Information Format of RFC 9636. */
#ifndef TAMIS_FUNCTIONS_TZIF_H
#define TAMIS_FUNCTIONS_TZIF_H

#include "base/error.h"
#include "functions/zone.h"

#define TAM_TZIF_MAGIC "TZif"

/* EINVAL if the bytes are damaged, and ENOTSUP if their times count leap seconds. */
TAM_MUST_USE int tam_tzif_parse(struct tam_bytes bytes, struct tam_named_zone **out,
                                tamis_error *error);

#endif
