/* Recognizes the folders of Iceberg, Delta and Hudi tables. Their Parquet files hold deleted rows
 * and old versions of rows, which only the table's log can tell from the current ones. */
#ifndef TAMIS_FORMATS_TABLES_H
#define TAMIS_FORMATS_TABLES_H

#include "formats/io/storage.h"

/* EINVAL, by name, if a folder is that of such a table. */
TAM_MUST_USE int tam_refuse_table(const struct tam_storage *storage, struct tam_arena *arena,
                                  const char *folder, tamis_error *error);

/* The same for a folder that lies within one, such as its `data` or a partition. */
TAM_MUST_USE int tam_refuse_part_of_table(const struct tam_storage *storage,
                                          struct tam_arena *arena, const char *folder,
                                          tamis_error *error);

#endif
