/* A small table of flat columns, made a cell at a time and handed out as a stream of one batch.
 * Adding cannot fail: running out of memory is remembered, and reported at the end. */
#ifndef TAMIS_ARROW_TABLE_H
#define TAMIS_ARROW_TABLE_H

#include "arrow/field.h"

struct tam_table;

struct tam_table_column {
    const char *name, *format; /* both are copied */
    bool nullable;
};

TAM_MUST_USE int tam_table_new(const struct tam_table_column *columns, size_t n_columns,
                               struct tam_table **out, tamis_error *error);

/* Fills the next cell, row after row. A value is as Arrow stores it, but a byte for a boolean;
 * its `data` is NULL for a null. */
void tam_table_add(struct tam_table *table, struct tam_bytes value);

static inline void tam_table_add_int64(struct tam_table *table, int64_t value)
{
    tam_table_add(table, (struct tam_bytes){(const uint8_t *)&value, sizeof value});
}

/* For a table that is not finished. */
void tam_table_free(struct tam_table *table);

/* Takes the table, even on failure. */
TAM_MUST_USE int tam_table_finish(struct tam_table *table, struct ArrowArrayStream *out,
                                  tamis_error *error);

#endif
