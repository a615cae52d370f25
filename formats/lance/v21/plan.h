/* Which leaves must be read to make the wanted fields of a column. */
#ifndef TAMIS_FORMATS_LANCE_V21_PLAN_H
#define TAMIS_FORMATS_LANCE_V21_PLAN_H

#include "formats/lance/v21/page.h"

/* A leaf to read, for the fields [first, end) on its path. Earlier leaves make those before. */
struct tam_v21_task {
    struct tam_v21_leaf leaf;
    size_t first, end;
};

struct tam_v21_plan {
    struct tam_lance_column column;
    /* Whether the leaves lie in several files. Each file then has nulls of its own for the fields
     * above its leaves, and a field is null only where it is so in all of them. */
    bool is_split;
    struct tam_v21_task *tasks;
    size_t n_tasks;
};

TAM_MUST_USE int tam_v21_plan(const struct tam_lance_column *column, struct tam_arena *arena,
                              struct tam_v21_plan *out, tamis_error *error);

static inline bool tam_v21_is_wanted(const struct tam_lance_column *column,
                                     const struct tam_field *field)
{
    return column->wanted[field->id - column->field->id];
}

#endif
