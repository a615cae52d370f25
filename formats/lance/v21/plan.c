#include "formats/lance/v21/plan.h"

struct planner {
    struct tam_v21_plan *plan;
    struct tam_arena *arena;
    tamis_error *error;
    const struct tam_lance_file **files; /* of each leaf, as the column's places */
    const struct tam_field *path[TAM_MAX_TYPE_DEPTH + 1];
    size_t made; /* the fields on the path that a task makes already */
};

static const struct tam_lance_file *file_of(const struct planner *p, size_t id)
{
    return p->files[id - p->plan->column.field->id];
}

/* The leaves of a packed struct are its fields. */
static void find_leaves(const struct planner *p, const struct tam_field *field)
{
    const struct tam_lance_column *column = &p->plan->column;
    const struct tam_lance_file *file = column->places[field->id - column->field->id].file;
    const bool is_packed = file && field->layout == TAM_LAYOUT_STRUCT && field->n_children;

    p->files[field->id - column->field->id] = is_packed ? NULL : file;
    for (size_t i = 0; i < field->n_children; i++) {
        if (is_packed)
            p->files[field->children[i].id - column->field->id] = file;
        else
            find_leaves(p, &field->children[i]);
    }
}

/* Makes the path's fields before `end` out of the leaf `id`, which is the last of them or below. */
static int add_task(struct planner *p, size_t end, size_t id)
{
    struct tam_v21_plan *plan = p->plan;
    size_t depth = end;

    for (; !file_of(p, p->path[depth - 1]->id); depth++) {
        const struct tam_field *child = p->path[depth - 1]->children;

        while (child->id + child->n_ids <= id)
            child++;
        p->path[depth] = child;
    }

    struct tam_v21_task *tasks =
        tam_arena_grow(p->arena, plan->tasks, plan->n_tasks, sizeof *tasks);
    const struct tam_field **path = tam_arena_copy(p->arena, p->path, depth * sizeof *path);

    if (!tasks || !path)
        return tam_out_of_memory(p->error);

    struct tam_v21_task *task = &tasks[plan->n_tasks++];

    plan->tasks = tasks;
    *task = (struct tam_v21_task){
        {.nesting = {path, .depth = depth}}, plan->is_split ? 0 : p->made, end};
    p->made = end;
    return tam_v21_leaf_open(&task->leaf, &plan->column, p->arena, p->error);
}

static bool reads_file(const struct tam_v21_plan *plan, size_t first_task,
                       const struct tam_lance_file *file)
{
    for (size_t i = plan->n_tasks; i > first_task; i--)
        if (plan->tasks[i - 1].leaf.file == file)
            return true;
    return false;
}

static int plan_field(struct planner *p, const struct tam_field *field, size_t step)
{
    const struct tam_v21_plan *plan = p->plan;
    const size_t first_task = plan->n_tasks;

    p->path[step] = field;
    p->made = TAM_MIN(p->made, step);
    if (file_of(p, field->id))
        return add_task(p, step + 1, field->id);
    for (size_t i = 0; i < field->n_children; i++)
        if (tam_v21_is_wanted(&plan->column, &field->children[i]))
            TAM_TRY(plan_field(p, &field->children[i], step + 1));

    /* In a file with no wanted leaf of the field, any other tells its nulls. */
    for (size_t id = field->id; id < field->id + field->n_ids; id++)
        if (file_of(p, id) && !reads_file(plan, first_task, file_of(p, id)))
            TAM_TRY(add_task(p, step + 1, id));
    return 0;
}

int tam_v21_plan(const struct tam_lance_column *column, struct tam_arena *arena,
                 struct tam_v21_plan *out, tamis_error *error)
{
    struct planner planner = {.plan = out, .arena = arena, .error = error};
    const struct tam_lance_file *last = NULL;

    *out = (struct tam_v21_plan){.column = *column};
    for (size_t i = 0; i < column->field->n_ids; i++) {
        const struct tam_lance_file *file = column->places[i].file;

        out->is_split |= file && last && file != last;
        last = file ? file : last;
    }
    if (!(planner.files = tam_arena_alloc(arena, column->field->n_ids, sizeof(void *))))
        return tam_out_of_memory(error);
    find_leaves(&planner, column->field);
    return plan_field(&planner, column->field, 0);
}
