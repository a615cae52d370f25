#include "vector/schema.h"

#include <stdio.h>
#include <string.h>

#include "arrow/metadata.h"
#include "base/utf8.h"

struct reshaper {
    struct tam_arena *arena;
    enum form { PRESENTED, FOR_LANCE, FOR_PARQUET, RESTORED } form;
    tamis_element element;
    bool had_column_list;
    struct tam_vector_columns old_listed;
    struct tam_text listed;
    tamis_error *error;
};

static int set_format(const struct reshaper *r, struct tam_field *field, const char *kind,
                      size_t width)
{
    char format[32];
    const int length = snprintf(format, sizeof format, "%s%zu", kind, width);

    if (!strcmp(field->format, format))
        return 0;
    if (!(field->format = tam_arena_copy(r->arena, format, (size_t)length)))
        return tam_out_of_memory(r->error);
    TAM_TRY(tam_metadata_drop_extension(r->arena, field, r->error));
    return tam_field_parse_format(r->arena, field, r->error);
}

static int make_list(const struct reshaper *r, struct tam_field *field, struct tam_vector_type type,
                     tamis_element element)
{
    static const char *const formats[TAM_ELEMENTS] = {
        [TAMIS_ELEMENT_FLOAT32] = "f", [TAMIS_ELEMENT_FLOAT64] = "g", [TAMIS_ELEMENT_INT8] = "c"};
    const struct tam_field plain = {.name = "item", .flags = ARROW_FLAG_NULLABLE};
    struct tam_field *item =
        tam_arena_copy(r->arena, field->n_children ? field->children : &plain, sizeof *item);

    if (!item)
        return tam_out_of_memory(r->error);
    if (!field->n_children || element != type.element) {
        item->format = formats[element];
        TAM_TRY(tam_metadata_drop_extension(r->arena, item, r->error));
        TAM_TRY(tam_field_parse_format(r->arena, item, r->error));
    }
    field->children = item;
    field->n_children = 1;
    return set_format(r, field, "+w:", type.dim);
}

static int make_lance(const struct reshaper *r, struct tam_field *field,
                      struct tam_vector_type type)
{
    char dim[24];

    if (type.element != TAMIS_ELEMENT_FLOAT32 && type.element != TAMIS_ELEMENT_FLOAT64)
        return TAM_FAIL(r->error, ENOTSUP,
                        "its elements are %s, but a vector in Lance has float32 or float64",
                        tam_element_name(type.element));
    (void)snprintf(dim, sizeof dim, "%zu", type.dim);
    TAM_TRY(tam_metadata_set(r->arena, field, TAM_DIMENSION_KEY, dim, r->error));
    return make_list(r, field, type, type.element);
}

/* The schema's list of vector columns has no way to quote a name. */
static bool can_be_listed(const char *name)
{
    const size_t size = strlen(name);

    return size && !strpbrk(name, ":,()") && !tam_is_space(*name) && !tam_is_space(name[size - 1]);
}

static int describe(struct reshaper *r, const struct tam_field_chain *at, struct tam_field *field,
                    struct tam_vector_type type)
{
    char descriptor[TAMIS_VECTOR_DESCRIPTOR_SIZE];

    TAM_TRY(tamis_vector_print((int64_t)type.dim, type.element, descriptor, r->error));
    TAM_TRY(tam_metadata_set(r->arena, field, TAM_DESCRIPTOR_KEY, descriptor, r->error));
    if (at->parent->parent)
        return 0;
    if (can_be_listed(field->name))
        tam_text_printf(&r->listed, "%s%s:%s", r->listed.size ? "," : "", field->name, descriptor);
    else if (r->form == FOR_LANCE || r->form == FOR_PARQUET)
        return TAM_FAIL(r->error, ENOTSUP,
                        "%s cannot hold a name that is empty, has a colon, a comma or a "
                        "parenthesis, or starts or ends with a space",
                        TAM_VECTOR_COLUMNS_KEY);
    return 0;
}

static bool has_hudi_name(tamis_element element)
{
    return element != TAMIS_ELEMENT_FLOAT16 && element != TAMIS_ELEMENT_BFLOAT16;
}

static int reshape_vector(struct reshaper *r, const struct tam_field_chain *at,
                          struct tam_field *field, struct tam_vector_type type)
{
    switch (r->form) {
    case PRESENTED:
        TAM_TRY(make_list(r, field, type, r->element ? r->element : type.element));
        type.element = r->element ? r->element : type.element;
        break;
    case FOR_LANCE:
        TAM_TRY(make_lance(r, field, type));
        type.has_descriptor = true;
        break;
    case FOR_PARQUET:
        field->n_children = 0;
        TAM_TRY(set_format(r, field, "w:", type.dim * tam_element_width(type.element)));
        type.has_descriptor = true;
        break;
    case RESTORED:
        /* If the schema lists its vector columns, the list has all the top-level ones that were
         * declared as vectors. */
        type.has_descriptor |=
            has_hudi_name(type.element) && (!r->had_column_list || at->parent->parent);
        break;
    }
    return type.has_descriptor ? describe(r, at, field, type) : 0;
}

static int reshape_children(struct reshaper *r, const struct tam_field_chain *parent,
                            struct tam_field *copy)
{
    copy->children =
        tam_arena_copy(r->arena, copy->children, copy->n_children * sizeof *copy->children);
    if (!copy->children)
        return tam_out_of_memory(r->error);
    for (size_t i = 0; i < copy->n_children; i++) {
        const struct tam_field_chain at = {parent, &parent->field->children[i]};
        struct tam_vector_type type;
        int status = tam_vector_type_of(at.field, tam_vector_columns_find(&r->old_listed, &at),
                                        &type, r->error);

        if (!status && tam_is_vector(type))
            status = reshape_vector(r, &at, &copy->children[i], type);
        TAM_TRY(tam_error_prefix_column(status, &at, -1, r->error));
        if (!tam_is_vector(type) && tam_may_hold_vectors(at.field))
            TAM_TRY(reshape_children(r, &at, &copy->children[i]));
    }
    return 0;
}

static int reshape(struct reshaper *r, const struct tam_field *schema, struct tam_field *out)
{
    *out = *schema;
    r->had_column_list = tam_metadata_get(schema, TAM_VECTOR_COLUMNS_KEY).data;
    TAM_TRY(tam_vector_columns_read(r->arena, schema, &r->old_listed, r->error));

    int status = reshape_children(r, &(struct tam_field_chain){NULL, schema}, out);

    if (!status && r->listed.failed)
        status = tam_out_of_memory(r->error);
    if (!status && r->form != RESTORED && (r->had_column_list || r->form != PRESENTED))
        status = tam_metadata_set(r->arena, out, TAM_VECTOR_COLUMNS_KEY, r->listed.data, r->error);
    tam_text_free(&r->listed);
    return status;
}

int tam_vectors_as_lists(struct tam_arena *arena, const struct tam_field *schema,
                         tamis_element element, struct tam_field *out, tamis_error *error)
{
    if ((unsigned)element > TAMIS_ELEMENT_FLOAT64)
        return TAM_FAIL(error, ENOTSUP, "vectors can be converted to float32 or float64, not to %s",
                        tam_element_name(element));
    return reshape(&(struct reshaper){arena, PRESENTED, element, .error = error}, schema, out);
}

static int reshape_arrow(const struct ArrowSchema *schema, enum form form, struct ArrowSchema *out,
                         tamis_error *error)
{
    struct tam_arena arena = {0};
    struct tam_field *root, copy;
    int status = tam_schema_import(&arena, schema, &root, error);

    if (!status)
        status = reshape(&(struct reshaper){&arena, form, .error = error}, root, &copy);
    if (!status)
        status = tam_field_export(&copy, out, error);
    tam_arena_free(&arena);
    return status;
}

int tamis_vector_prepare_schema(const struct ArrowSchema *schema, tamis_vector_target target,
                                struct ArrowSchema *out, tamis_error *error)
{
    if ((unsigned)target > TAMIS_VECTOR_PARQUET)
        return TAM_FAIL(error, EINVAL, "%d is not a value of tamis_vector_target", (int)target);
    return reshape_arrow(schema, target == TAMIS_VECTOR_LANCE ? FOR_LANCE : FOR_PARQUET, out,
                         error);
}

int tamis_vector_restore_schema(const struct ArrowSchema *schema, struct ArrowSchema *out,
                                tamis_error *error)
{
    return reshape_arrow(schema, RESTORED, out, error);
}
