/* A column that a filter or a zonemap looks at: a top-level one, or a field inside structs. */
#ifndef TAMIS_ARROW_COLUMN_H
#define TAMIS_ARROW_COLUMN_H

#include "arrow/name.h"
#include "arrow/view.h"

struct tam_column {
    /* From the top-level column down. Each is a child of the struct that the one before holds,
     * maybe under a dictionary or runs. */
    const struct tam_field **steps;
    size_t depth;
};

TAM_MUST_USE int tam_column_find(struct tam_arena *arena, const struct tam_field *schema,
                                 struct tam_path path, struct tam_column *out, tamis_error *error);

static inline const struct tam_field *tam_column_field(const struct tam_column *column)
{
    return column->steps[column->depth - 1];
}

/* The type of its values, below any encoding. */
static inline const struct tam_field *tam_column_values(const struct tam_column *column)
{
    return tam_field_values(tam_column_field(column));
}

/* Whether two columns, of any schemas, have the same names; and also values of the same type. */
bool tam_column_has_same_names(const struct tam_column *a, const struct tam_column *b);
bool tam_column_matches(const struct tam_column *a, const struct tam_column *b);

/* Appends `a.b.c`. */
void tam_column_print(struct tam_text *text, const struct tam_column *column);

/* Sets, by field id, the flags of what must be read to get at the column. */
void tam_column_mark(const struct tam_column *column, uint8_t *wanted);

/* Finds a row's value, given the array of the top-level column. False if it is null. */
bool tam_column_cell(const struct tam_column *column, const struct ArrowArray *array, size_t row,
                     struct tam_cell *cell);

/* A place on the way down a column's arrays. */
struct tam_descent {
    const struct tam_field *field;
    const struct ArrowArray *array;
    size_t slot;
    const struct tam_field *const *steps; /* those still to take */
    size_t n_steps;
};

static inline struct tam_descent tam_descent_begin(const struct tam_column *column,
                                                   const struct ArrowArray *array, size_t row)
{
    return (struct tam_descent){column->steps[0], array, (size_t)array->offset + row,
                                column->steps + 1, column->depth - 1};
}

static inline bool tam_descent_is_encoded(const struct tam_descent *at)
{
    return at->field->dictionary || at->field->layout == TAM_LAYOUT_RUN_END;
}

/* Moves from a struct to its child. False at the values, and at a dictionary or runs. */
static inline bool tam_descend(struct tam_descent *at)
{
    if (!at->n_steps || tam_descent_is_encoded(at))
        return false;
    at->field = *at->steps++;
    at->n_steps--;
    at->array = at->array->children[at->field->position];
    at->slot += (size_t)at->array->offset;
    return true;
}

/* The way on from a dictionary or runs, at a row of their values. */
static inline struct tam_descent tam_descent_decode(struct tam_descent at, size_t row)
{
    at.array = at.field->dictionary ? at.array->dictionary : at.array->children[1];
    at.field = at.field->dictionary ? at.field->dictionary : &at.field->children[1];
    at.slot = (size_t)at.array->offset + row;
    return at;
}

#endif
