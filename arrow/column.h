/* A reference to the column that a filter or a zonemap reads: either a top-level column, or a field
 * nested in structs. */
#ifndef TAMIS_ARROW_COLUMN_H
#define TAMIS_ARROW_COLUMN_H

#include "arrow/name.h"
#include "arrow/view.h"

struct tam_column {
    /* The path of fields, starting with the top-level column. Each later field is a child of the
     * struct before it. Those structs may be dictionary or run-end encoded. */
    const struct tam_field **steps;
    size_t depth;
};

TAM_MUST_USE int tam_column_find(struct tam_arena *arena, const struct tam_field *schema,
                                 struct tam_path path, struct tam_column *out, tamis_error *error);

static inline const struct tam_field *tam_column_field(const struct tam_column *column)
{
    return column->steps[column->depth - 1];
}

/* Returns the type of the column's values, under any dictionary or run-end encoding. */
static inline const struct tam_field *tam_column_values(const struct tam_column *column)
{
    return tam_field_values(tam_column_field(column));
}

/* Compare two columns, which may be of different schemas. The first function requires equal names
 * along the path. The second also requires values of the same type. */
bool tam_column_has_same_names(const struct tam_column *a, const struct tam_column *b);
bool tam_column_matches(const struct tam_column *a, const struct tam_column *b);

/* Appends the column's path, such as `a.b.c`. */
void tam_column_print(struct tam_text *text, const struct tam_column *column);

/* Sets wanted[id] for each field that must be read to reach the column's values. */
void tam_column_mark(const struct tam_column *column, uint8_t *wanted);

/* Sets *cell to the location of a row's value, given the array of the top-level column. Returns
 * false if the value is null. */
bool tam_column_cell(const struct tam_column *column, const struct ArrowArray *array, size_t row,
                     struct tam_cell *cell);

/* A cursor that walks from the array of a top-level column down to a nested column's values. */
struct tam_descent {
    const struct tam_field *field;
    const struct ArrowArray *array;
    size_t slot;
    const struct tam_field *const *steps; /* the rest of the path */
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

/* Moves the cursor from a struct to the next child on the path. Returns false, without moving, at
 * the end of the path or at a dictionary or run-end encoded array. */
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

/* Given a cursor at a dictionary or run-end encoded array, returns a cursor at `row` of that
 * array's values. */
static inline struct tam_descent tam_descent_decode(struct tam_descent at, size_t row)
{
    at.array = at.field->dictionary ? at.array->dictionary : at.array->children[1];
    at.field = at.field->dictionary ? at.field->dictionary : &at.field->children[1];
    at.slot = (size_t)at.array->offset + row;
    return at;
}

#endif
