/* Plans a conversion (see convert.h): walks two schemas side by side, and records what must change
 * in each field. */
#include <string.h>

#include "arrow/match.h"
#include "arrow/rescale.h"
#include "vector/convert.h"
#include "vector/schema.h"

static int cannot_convert(const struct tam_recast *plan, const char *why, tamis_error *error)
{
    return TAM_FAIL(error, EINVAL, "%s cannot become %s%s", tam_type_name(plan->from.field).text,
                    tam_type_name(plan->to).text, why);
}

/* Each side fills in what the other does not tell. */
static int plan_vector(struct tam_recast *plan, struct tam_vector_type source,
                       struct tam_vector_type target, tamis_error *error)
{
    const struct tam_field *from = plan->from.field, *to = plan->to;

    /* Not every table can carry metadata, so the target's descriptor may speak for bare bytes. Were
     * they of other elements, their size would differ. */
    if (!source.element && target.has_descriptor && from->type == TAM_TYPE_BINARY &&
        (!tam_is_fixed_binary(from) ||
         from->width == target.dim * tam_element_width(target.element)))
        source = target;
    if (!source.element)
        return cannot_convert(plan, from->type == TAM_TYPE_BINARY ? " without a descriptor" : "",
                              error);
    if (!target.element) {
        target.element = source.element;
        target.dim = to->width / tam_element_width(source.element);
        if (to->width % tam_element_width(source.element))
            return cannot_convert(plan, ", whose bytes are no whole number of elements", error);
        TAM_TRY(tam_dimension_check(target.dim, error));
    }
    if (source.dim && source.dim != target.dim)
        return TAM_FAIL(error, EINVAL, "its dimension is %zu, not %zu", source.dim, target.dim);
    if (target.element != source.element && target.element > TAMIS_ELEMENT_FLOAT64)
        return TAM_FAIL(error, ENOTSUP, "%s elements can become float32 or float64, but not %s",
                        tam_element_name(source.element), tam_element_name(target.element));
    plan->type = (struct tam_vector_type){.dim = target.dim, .element = source.element};
    plan->element = target.element;
    return 0;
}

static bool has_same_shape(const struct tam_field *a, const struct tam_field *b)
{
    return !strcmp(a->format, b->format) && a->n_children == b->n_children &&
           !a->dictionary == !b->dictionary;
}

struct planner {
    struct tam_arena *arena;
    struct tam_vector_columns from, to;
    bool may_rescale;
};

/* Writers name the items of lists, and the keys and values of maps, freely. */
static bool goes_by_name(const struct tam_field_chain *at)
{
    const struct tam_field_chain *parent = at->parent;

    return parent && parent->field->type == TAM_TYPE_STRUCT &&
           !(parent->parent && parent->parent->field->type == TAM_TYPE_MAP);
}

static int plan_node(const struct planner *p, struct tam_recast *plan,
                     const struct tam_field_chain *to, tamis_error *error)
{
    const struct tam_field *from = plan->from.field;
    struct tam_vector_type source, target;

    TAM_TRY(
        tam_vector_type_of(from, tam_vector_columns_find(&p->from, &plan->from), &source, error));
    TAM_TRY(tam_vector_type_of(to->field, tam_vector_columns_find(&p->to, to), &target, error));

    const bool stays = has_same_shape(from, to->field) &&
                       (source.element == target.element || !source.element || !target.element);

    if (!stays && (tam_is_fixed_binary(to->field) ||
                   (to->field->layout == TAM_LAYOUT_FIXED_LIST && target.element)))
        return plan_vector(plan, source, target, error);
    if (p->may_rescale && !has_same_shape(from, to->field) && tam_can_rescale(from, to->field))
        plan->rescales = true;
    else if (!(p->may_rescale ? has_same_shape(from, to->field) : stays) ||
             (!tam_may_hold_vectors(from) && tam_match_types(from, to->field, NULL)))
        return cannot_convert(plan, "", error);
    if (goes_by_name(&plan->from) && strcmp(from->name, to->field->name) != 0)
        return TAM_FAIL(error, EINVAL, "the new schema has '%s' in its place", to->field->name);
    return 0;
}

static int plan_tree(const struct planner *p, struct tam_recast *plan,
                     const struct tam_field_chain *to, tamis_error *error)
{
    const struct tam_field *from = plan->from.field;

    plan->to = to->field;
    TAM_TRY(tam_error_prefix_column(plan_node(p, plan, to, error), &plan->from, -1, error));
    if (plan->element || !tam_may_hold_vectors(from))
        return 0;

    struct tam_recast *children = tam_arena_alloc(p->arena, from->n_children, sizeof *children);

    if (!children)
        return tam_out_of_memory(error);
    for (size_t i = 0; i < from->n_children; i++) {
        children[i].from = (struct tam_field_chain){&plan->from, &from->children[i]};
        TAM_TRY(plan_tree(p, &children[i], &(struct tam_field_chain){to, &to->field->children[i]},
                          error));
        if (tam_recast_changes(&children[i]))
            plan->children = children;
    }
    return 0;
}

int tam_recast_plan(struct tam_arena *arena, const struct tam_field *from,
                    const struct tam_field *to, bool may_rescale, struct tam_recast *out,
                    tamis_error *error)
{
    struct planner p = {.arena = arena, .may_rescale = may_rescale};

    *out = (struct tam_recast){.from.field = from};
    TAM_TRY(tam_vector_columns_read(arena, from, &p.from, error));
    TAM_TRY(tam_vector_columns_read(arena, to, &p.to, error));
    return plan_tree(&p, out, &(struct tam_field_chain){NULL, to}, error);
}
