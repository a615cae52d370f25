#include "scan/conform.h"

#include "arrow/metadata.h"
#include "arrow/name.h"
#include "arrow/rescale.h"
#include "vector/type.h"

struct conformer {
    struct tam_arena *arena;
    size_t n_conversions, n_reshapings; /* so far: of values, and of the children of structs */
    struct tam_vector_columns listed;
    bool voids_footer;
    tamis_error *error;
};

/* Where the two copies of one field of the source go. */
struct copies {
    struct tam_field *projection, *output;
};

static int conform(struct conformer *c, const struct tam_field_chain *at,
                   const struct tam_field *wanted, struct copies to);

static int refuse(const struct conformer *c, const struct tam_field_chain *at,
                  const struct tam_field *wanted)
{
    tam_error_set(c->error, "%s cannot be read as %s", tam_type_name(at->field).text,
                  tam_type_name(wanted).text);
    return tam_error_prefix_column(ENOTSUP, at, -1, c->error);
}

static int give_children(const struct conformer *c, struct copies to, size_t n)
{
    to.projection->children = tam_arena_alloc(c->arena, n, sizeof *to.projection);
    to.output->children = tam_arena_alloc(c->arena, n, sizeof *to.output);
    to.projection->n_children = to.output->n_children = n;
    return to.projection->children && to.output->children ? 0 : tam_out_of_memory(c->error);
}

static struct copies child_of(struct copies to, size_t i)
{
    return (struct copies){&to.projection->children[i], &to.output->children[i]};
}

/* The key and the value of a map go by position, as writers name them freely. */
static int conform_children(struct conformer *c, const struct tam_field_chain *at,
                            const struct tam_field *wanted, struct copies to)
{
    const struct tam_field *field = at->field;
    const bool by_name =
        field->type == TAM_TYPE_STRUCT && !(at->parent && at->parent->field->type == TAM_TYPE_MAP);

    TAM_TRY(give_children(c, to, wanted->n_children));
    c->n_reshapings += wanted->n_children != field->n_children;
    for (size_t i = 0; i < wanted->n_children; i++) {
        const struct tam_name name = {wanted->children[i].name, true};
        struct tam_field_chain below = {at, by_name ? NULL : &field->children[i]};

        if (by_name)
            TAM_TRY(tam_error_prefix_column(tam_find_child(field, name, &below.field, c->error), at,
                                            -1, c->error));
        c->n_reshapings += below.field->position != i;
        TAM_TRY(conform(c, &below, &wanted->children[i], child_of(to, i)));
    }
    return 0;
}

/* The output keeps the source's name, place and metadata. */
static int convert(struct conformer *c, const struct tam_field *wanted, struct tam_field *output)
{
    const struct tam_field old = *output;

    *output = *wanted;
    output->name = old.name;
    output->metadata = old.metadata;
    output->flags = old.flags & ARROW_FLAG_NULLABLE;
    output->position = old.position;
    c->n_conversions++;
    return 0;
}

static int conform_encoded(struct conformer *c, const struct tam_field_chain *at,
                           const struct tam_field *wanted, struct copies to)
{
    const struct tam_field *field = at->field;
    const struct tam_field_chain values = {at->parent, field->dictionary ? field->dictionary
                                                                         : &field->children[1]};
    const size_t n_conversions = c->n_conversions;

    TAM_TRY(give_children(c, to, 2));
    if (field->dictionary) {
        to.projection->dictionary = &to.projection->children[1];
        to.output->dictionary = &to.output->children[1];
        to.projection->n_children = to.output->n_children = 0;
    } else {
        to.projection->children[0] = to.output->children[0] = field->children[0];
    }

    const int status = conform(c, &values, wanted, child_of(to, 1));

    if (status == ENOMEM || (!status && c->n_conversions == n_conversions))
        return status;
    return tam_can_rescale(field, wanted) ? convert(c, wanted, to.output) : refuse(c, at, wanted);
}

/* Whether the type means the same as the wanted one, however it is laid out. */
static bool means_the_same(const struct tam_field *field, const struct tam_field *wanted)
{
    if (field->type != wanted->type)
        return false;
    switch (field->type) {
    case TAM_TYPE_STRING:
    case TAM_TYPE_BINARY:
        return wanted->layout != TAM_LAYOUT_FIXED || !strcmp(field->format, wanted->format);
    case TAM_TYPE_LIST:
        return wanted->layout != TAM_LAYOUT_FIXED_LIST || !strcmp(field->format, wanted->format);
    case TAM_TYPE_TIMESTAMP:
        return field->unit == wanted->unit && !*field->zone == !*wanted->zone;
    case TAM_TYPE_DECIMAL:
        return field->width == wanted->width && field->precision == wanted->precision &&
               field->scale == wanted->scale;
    default:
        return !strcmp(field->format, wanted->format);
    }
}

/* Sets *converted if the field is a vector that the wanted fixed-size list has in another form. */
static int conform_vector(struct conformer *c, const struct tam_field_chain *at,
                          const struct tam_field *wanted, struct tam_field *output, bool *converted)
{
    struct tam_vector_type source, target;

    if (wanted->layout != TAM_LAYOUT_FIXED_LIST ||
        tam_vector_type_of(at->field, tam_vector_columns_find(&c->listed, at), &source, NULL) ||
        tam_vector_type_of(wanted, (struct tam_bytes){0}, &target, NULL) || !source.element ||
        !target.element || (source.dim && source.dim != target.dim))
        return 0;
    if (source.element == target.element ? means_the_same(at->field, wanted)
                                         : target.element > TAMIS_ELEMENT_FLOAT64)
        return 0;
    *converted = true;
    TAM_TRY(convert(c, wanted, output));
    if (!(output->children = tam_arena_copy(c->arena, wanted->children, sizeof *wanted)))
        return tam_out_of_memory(c->error);
    output->children->flags |= at->field->n_children ? at->field->children->flags : 0;
    c->voids_footer |= source.element != target.element;
    if (source.element == target.element)
        return 0;
    return tam_metadata_set(c->arena, output, TAM_DESCRIPTOR_KEY, NULL, c->error);
}

static int conform_type(struct conformer *c, const struct tam_field_chain *at,
                        const struct tam_field *wanted, struct copies to)
{
    const struct tam_field *field = at->field;
    bool converted = false;

    if (tam_field_values(field) != field)
        return conform_encoded(c, at, wanted, to);
    TAM_TRY(conform_vector(c, at, wanted, to.output, &converted));
    if (converted)
        return 0;
    if (means_the_same(field, wanted))
        return conform_children(c, at, wanted, to);
    return tam_can_rescale(field, wanted) ? convert(c, wanted, to.output) : refuse(c, at, wanted);
}

static int conform(struct conformer *c, const struct tam_field_chain *at,
                   const struct tam_field *wanted, struct copies to)
{
    const size_t n_changes = c->n_conversions + c->n_reshapings;

    *to.projection = *to.output = *at->field;
    TAM_TRY(conform_type(c, at, tam_field_values(wanted), to));
    to.output->flags |= wanted->flags & ARROW_FLAG_NULLABLE;
    /* An extension type is defined on its whole storage. */
    if (at->parent && c->n_conversions + c->n_reshapings != n_changes)
        TAM_TRY(tam_metadata_drop_extension(c->arena, to.output, c->error));
    return 0;
}

int tam_conform(struct tam_arena *arena, const struct tam_field *schema,
                const struct tam_field *wanted, struct tam_conformed *out, tamis_error *error)
{
    struct conformer c = {.arena = arena, .error = error};
    int status = tam_vector_columns_read(arena, schema, &c.listed, error);

    if (!status)
        status = conform(&c, &(struct tam_field_chain){NULL, schema}, wanted,
                         (struct copies){&out->projection, &out->output});
    if (status == EINVAL || status == ENOTSUP)
        tam_error_set_reason(error, status == EINVAL ? TAMIS_REASON_SCHEMA_MISMATCH
                                                     : TAMIS_REASON_UNSUPPORTED_TYPE);
    TAM_TRY(status);
    out->converts = c.n_conversions;
    return c.voids_footer
               ? tam_metadata_set(arena, &out->output, TAM_VECTOR_COLUMNS_KEY, NULL, error)
               : 0;
}
