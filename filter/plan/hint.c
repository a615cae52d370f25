/* Improves the message for a string that was written without its single quotes. */
#include "filter/plan/operand.h"
#include "filter/value/key.h"

/* Whether the expression is a column that a string can be compared with. */
static bool takes_strings(const struct tam_binder *b, const tamis_expr *expr)
{
    struct tam_column column;

    if (expr->kind != TAM_EXPR_COLUMN ||
        tam_column_find(b->arena, b->schema, expr->path, &column, NULL))
        return false;

    const enum tam_type type = tam_column_values(&column)->type;

    return tam_type_is_bytes(type) || (type >= TAM_TYPE_DATE && type <= TAM_TYPE_DURATION);
}

/* A name that stands where a string could, and is not that of a column that would do. */
static const struct tam_name *mistaken_string(const struct tam_binder *b, const tamis_expr *expr)
{
    const struct tam_name *mistaken = NULL;
    bool has_text = false;

    for (size_t i = 0; expr->kind == TAM_EXPR_OP && i < expr->n_operands; i++) {
        const tamis_expr *x = expr->operands[i];

        if (takes_strings(b, x))
            has_text = true;
        else if (!mistaken && x->kind == TAM_EXPR_COLUMN && x->path.length == 1 &&
                 (x->path.names->exact || tam_matches_no_column(b, x->path.names->text)))
            mistaken = x->path.names;
    }
    return has_text ? mistaken : NULL;
}

int tam_hint_at_quotes(const struct tam_binder *b, const tamis_expr *predicate, int status)
{
    const struct tam_name *name =
        status == EINVAL && b->error ? mistaken_string(b, predicate) : NULL;
    struct tam_text text = {0};

    if (!name)
        return status;
    if (name->exact && tam_matches_no_column(b, name->text))
        tam_text_printf(&text, "unknown column '%.200s'", name->text);
    else
        tam_text_puts(&text, b->error->message);
    tam_text_puts(&text, " (a string takes single quotes: ");
    tam_quote(&text, tam_bytes_of(name->text), '\'');
    tam_error_set(b->error, "%s)", tam_text_string(&text));
    tam_text_free(&text);
    return status;
}
