#include "arrow/column.h"

#include "arrow/project.h"

int tam_column_find(struct tam_arena *arena, const struct tam_field *schema, struct tam_path path,
                    struct tam_column *out, tamis_error *error)
{
    const struct tam_field *field = schema;

    out->depth = path.length;
    if (!(out->steps = tam_arena_alloc(arena, path.length, sizeof(void *))))
        return tam_out_of_memory(error);
    for (size_t i = 0; i < path.length; i++) {
        const struct tam_field *parent = tam_field_values(field);

        if (parent->type != TAM_TYPE_STRUCT)
            return TAM_FAIL(error, EINVAL, "'%s' has no field '%s': it is %s, not a struct",
                            field->name, path.names[i].text, tam_type_name(field).text);
        TAM_TRY(tam_find_child(parent, path.names[i], &field, error));
        out->steps[i] = field;
    }
    return 0;
}

bool tam_column_has_same_names(const struct tam_column *a, const struct tam_column *b)
{
    if (a->depth != b->depth)
        return false;
    for (size_t i = 0; i < a->depth; i++)
        if (strcmp(a->steps[i]->name, b->steps[i]->name) != 0)
            return false;
    return true;
}

bool tam_column_matches(const struct tam_column *a, const struct tam_column *b)
{
    return tam_column_has_same_names(a, b) &&
           !strcmp(tam_column_values(a)->format, tam_column_values(b)->format);
}

void tam_column_print(struct tam_text *text, const struct tam_column *column)
{
    for (size_t i = 0; i < column->depth; i++) {
        tam_text_puts(text, i ? "." : "");
        tam_name_print(text, column->steps[i]->name);
    }
}

void tam_column_mark(const struct tam_column *column, uint8_t *wanted)
{
    for (size_t i = 0; i < column->depth; i++) {
        const struct tam_field *field = column->steps[i];

        if (field->type != TAM_TYPE_STRUCT) {
            tam_field_mark(field, wanted);
            return;
        }
        wanted[field->id] = 1;
    }
}

bool tam_column_cell(const struct tam_column *column, const struct ArrowArray *array, size_t row,
                     struct tam_cell *cell)
{
    for (size_t i = 0; tam_cell_find(column->steps[i], array, row, cell);) {
        if (++i == column->depth)
            return true;
        array = cell->array->children[column->steps[i]->position];
        row = cell->slot;
    }
    return false;
}
