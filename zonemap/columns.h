/* A hash table that finds a column by the names on its path. */
#ifndef TAMIS_ZONEMAP_COLUMNS_H
#define TAMIS_ZONEMAP_COLUMNS_H

#include "arrow/column.h"

struct tam_column_entry {
    struct tam_column column;
    size_t number;
};

/* A hash table from columns to numbers. Starts zeroed, and lives in an arena. */
struct tam_column_table {
    struct tam_column_entry *entries;
    size_t count, capacity;
};

/* The entry of the column with the same names, whatever its type; or NULL. */
const struct tam_column_entry *tam_column_table_find(const struct tam_column_table *table,
                                                     const struct tam_column *column);

/* Does nothing if the table has those names already. The column's steps must outlive the table. */
TAM_MUST_USE int tam_column_table_add(struct tam_arena *arena, struct tam_column_table *table,
                                      struct tam_column column, size_t number, tamis_error *error);

#endif
