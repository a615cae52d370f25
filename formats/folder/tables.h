/* Recognizes the folders of Iceberg, Delta, Hudi and Lance tables. Their data files may hold rows
 * that were deleted or replaced, which only the table's own metadata tells, so they are refused. */
#ifndef TAMIS_FORMATS_FOLDER_TABLES_H
#define TAMIS_FORMATS_FOLDER_TABLES_H

#include "formats/io/storage.h"

/* EINVAL if the folder is that of a table. `entries` are those in it, in bytewise order. */
TAM_MUST_USE int tam_refuse_table(const struct tam_storage *storage, struct tam_arena *arena,
                                  const char *folder, struct tam_folder_entries entries,
                                  tamis_error *error);

/* EINVAL if the folder lies within a table. If the storage fails to tell, returns its error. */
TAM_MUST_USE int tam_refuse_part_of_table(const struct tam_storage *storage,
                                          struct tam_arena *arena, const char *folder,
                                          tamis_error *error);

#endif
