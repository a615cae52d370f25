/* A file's key-value metadata, and the Arrow schema that Arrow's writers keep there. That schema is
 * only a hint: it restores what Parquet has no word for, such as time zones and large strings, in
 * each field whose stored type agrees with it. */
#ifndef TAMIS_FORMATS_PARQUET_HINT_H
#define TAMIS_FORMATS_PARQUET_HINT_H

#include "formats/parquet/schema.h"

/* Gives the schema its metadata, and changes the types of its fields as the hint says. */
TAM_MUST_USE int tam_parquet_apply_metadata(struct tam_arena *arena,
                                            struct tam_thrift_value key_values,
                                            struct tam_parquet_schema *schema, tamis_error *error);

#endif
