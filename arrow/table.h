/* Builds a small table of flat columns one cell at a time, and returns it as a stream of one batch.
 * Adding a cell returns no status: running out of memory is reported by tam_table_finish(). */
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

/* Fills the next cell, in row-major order. `value` has the bytes that Arrow stores, except that a
 * boolean is one byte. Its `data` is NULL for a null. */
void tam_table_add(struct tam_table *table, struct tam_bytes value);

static inline void tam_table_add_int64(struct tam_table *table, int64_t value)
{
    tam_table_add(table, (struct tam_bytes){(const uint8_t *)&value, sizeof value});
}

/* Discards a table that was not passed to tam_table_finish(). */
void tam_table_free(struct tam_table *table);

/* Turns the table into a stream. Takes ownership of the table, even on failure. */
TAM_MUST_USE int tam_table_finish(struct tam_table *table, struct ArrowArrayStream *out,
                                  tamis_error *error);

#endif
