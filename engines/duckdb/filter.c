/* A function that returns an expression gives NULL if it has no translation, and the builder makes
 * NULL of anything with such an operand.
 *
 * DuckDB has already made its rules explicit: the operands of a comparison have one type, and a
 * collation or a time zone shows as a call or a cast. So what is left means the same in Tamis. */
#include "filter.h"

#include <stdlib.h>
#include <strings.h>

#include "constant.h"
#include "table.h"
#include "types.h"

typedef duckdb_v2_expression_handle expression;

/* Bounds the recursion, and so the stack. */
enum { MOST_DEPTH = 64 };

/* DuckDB goes through all the operands to find each, which is too slow for a longer list. */
enum { MOST_OPERANDS = 2048 };

struct translator {
    duckdb_v2_table_function_filter_pushdown_info_handle info;
    const struct ArrowSchema *schema;
    tamis_builder *builder;
    int depth;
};

/* A translation may pass more rows than the original, if only AND and OR lie above it. */
enum fidelity { EXACT, MAY_PASS_MORE };

static tamis_expr *translate(struct translator *t, expression e, enum fidelity fidelity);

static DUCKDB_V2_EXPRESSION_TYPE kind_of(expression e)
{
    DUCKDB_V2_EXPRESSION_TYPE kind = DUCKDB_V2_EXPRESSION_TYPE_INVALID;

    duckdb_v2_expression_get_type(e, &kind, NULL);
    return kind;
}

static expression child_of(expression e, idx_t index)
{
    expression child = NULL;

    duckdb_v2_expression_get_child(e, index, &child, NULL);
    return child;
}

/* DuckDB's names ignore case. */
static bool equals(duckdb_v2_str text, const char *other)
{
    return text.len == strlen(other) && (!text.len || !strncasecmp(text.ptr, other, text.len));
}

static bool is_call(expression e, const char *function)
{
    duckdb_v2_identifier_t name;

    return kind_of(e) == DUCKDB_V2_EXPRESSION_TYPE_BOUND_FUNCTION &&
           !duckdb_v2_expression_function_get_name(e, &name, NULL) && equals(name, function);
}

static const struct ArrowSchema *child_named(const struct ArrowSchema *parent, expression key)
{
    const struct ArrowSchema *found = NULL;
    duckdb_v2_value_handle value = NULL;
    duckdb_v2_str name;
    int n_found = 0;

    if (!duckdb_v2_expression_constant_get_value(key, &value, NULL) &&
        type_of_value(value) == DUCKDB_V2_LOGICAL_TYPE_ID_VARCHAR &&
        !duckdb_v2_value_get_varchar(value, &name, NULL))
        for (int64_t i = 0; i < parent->n_children; i++)
            if (equals(name, parent->children[i]->name) && !n_found++)
                found = parent->children[i];
    duckdb_v2_value_destroy(&value);
    return n_found == 1 ? found : NULL;
}

struct path {
    const char *names[MOST_DEPTH];
    size_t length;
};

/* Finds the column, or the field inside structs, that an expression stands for. */
static const struct ArrowSchema *find_field(const struct translator *t, expression e, int depth,
                                            struct path *path)
{
    const struct ArrowSchema *field = NULL;
    idx_t index;

    if (depth < MOST_DEPTH - 1 && is_call(e, "struct_extract")) {
        const struct ArrowSchema *parent = find_field(t, child_of(e, 0), depth + 1, path);

        field = parent ? child_named(parent, child_of(e, 1)) : NULL;
    } else if (kind_of(e) == DUCKDB_V2_EXPRESSION_TYPE_BOUND_COLUMN_REF &&
               !duckdb_v2_expression_column_ref_get_index(e, &index, NULL) &&
               !duckdb_v2_table_function_filter_pushdown_get_column_index(t->info, index, &index,
                                                                          NULL) &&
               index < (idx_t)t->schema->n_children) {
        field = t->schema->children[index];
    }
    if (field)
        path->names[path->length++] = field->name;
    return field;
}

static tamis_expr *column(const struct translator *t, expression e)
{
    struct path path = {0};
    const struct ArrowSchema *field = find_field(t, e, 0, &path);

    if (!field || !is_same_in_both(field, type_of_expression(e)))
        return NULL;
    return tamis_expr_column(t->builder, path.names, path.length);
}

static tamis_expr *constant(const struct translator *t, expression e)
{
    duckdb_v2_value_handle value;

    if (duckdb_v2_expression_constant_get_value(e, &value, NULL))
        return NULL;

    tamis_expr *literal = translate_constant(t->builder, value);

    duckdb_v2_value_destroy(&value);
    return literal;
}

/* Tamis compares numbers by their exact values, so a cast that changes none can go. */
static tamis_expr *cast(struct translator *t, expression e)
{
    expression operand = child_of(e, 0);
    DUCKDB_V2_CAST_MODE mode;

    if (duckdb_v2_expression_cast_get_mode(e, &mode, NULL) || mode != DUCKDB_V2_CAST_MODE_NORMAL ||
        !cast_keeps_values(operand, e))
        return NULL;
    return translate(t, operand, EXACT);
}

static tamis_expr *apply(struct translator *t, tamis_op op, expression e, enum fidelity fidelity)
{
    idx_t n;

    if (duckdb_v2_expression_get_child_count(e, &n, NULL) || n > MOST_OPERANDS)
        return NULL;

    tamis_expr **operands = calloc(n + 1, sizeof(void *)), *result = NULL;
    idx_t done = 0;

    while (operands && done < n && (operands[done] = translate(t, child_of(e, done), fidelity)))
        done++;
    /* DuckDB's LIKE has no escape character unless it is given one. */
    if (done == 2 && n == 2 && op == TAMIS_OP_LIKE)
        operands[done++] = tamis_expr_string(t->builder, NULL, 0);
    if (operands && done >= n)
        result = tamis_expr_op(t->builder, op, operands, done);
    free(operands);
    return result;
}

static tamis_expr *negate(const struct translator *t, tamis_expr *operand)
{
    return tamis_expr_unary(t->builder, TAMIS_OP_NOT, operand);
}

static tamis_expr *call(struct translator *t, expression e, enum fidelity fidelity)
{
    static const struct {
        const char *name;
        tamis_op op;
        bool is_negated;
    } string_tests[] = {
        {"prefix", TAMIS_OP_STARTS_WITH, false}, {"starts_with", TAMIS_OP_STARTS_WITH, false},
        {"suffix", TAMIS_OP_ENDS_WITH, false},   {"ends_with", TAMIS_OP_ENDS_WITH, false},
        {"contains", TAMIS_OP_CONTAINS, false},  {"~~", TAMIS_OP_LIKE, false},
        {"like_escape", TAMIS_OP_LIKE, false},   {"!~~", TAMIS_OP_LIKE, true},
    };

    if (is_call(e, "struct_extract"))
        return column(t, e);
    /* Engines differ on whether it is FALSE or NULL for a null. */
    if (is_call(e, "isnan") && fidelity == MAY_PASS_MORE)
        return apply(t, TAMIS_OP_IS_NAN, e, EXACT);
    for (size_t i = 0; i < sizeof string_tests / sizeof *string_tests; i++) {
        if (!is_call(e, string_tests[i].name) ||
            type_of_expression(child_of(e, 0)) != DUCKDB_V2_LOGICAL_TYPE_ID_VARCHAR)
            continue;

        tamis_expr *test = apply(t, string_tests[i].op, e, EXACT);

        return string_tests[i].is_negated ? negate(t, test) : test;
    }
    return NULL;
}

static tamis_expr *translate_node(struct translator *t, expression e, enum fidelity fidelity)
{
    switch (kind_of(e)) {
    case DUCKDB_V2_EXPRESSION_TYPE_BOUND_COLUMN_REF:
        return column(t, e);
    case DUCKDB_V2_EXPRESSION_TYPE_VALUE_CONSTANT:
        return constant(t, e);
    case DUCKDB_V2_EXPRESSION_TYPE_OPERATOR_CAST:
        return cast(t, e);
    case DUCKDB_V2_EXPRESSION_TYPE_BOUND_FUNCTION:
        return call(t, e, fidelity);
    case DUCKDB_V2_EXPRESSION_TYPE_CONJUNCTION_AND:
        return apply(t, TAMIS_OP_AND, e, fidelity);
    case DUCKDB_V2_EXPRESSION_TYPE_CONJUNCTION_OR:
        return apply(t, TAMIS_OP_OR, e, fidelity);
    case DUCKDB_V2_EXPRESSION_TYPE_OPERATOR_NOT:
        return apply(t, TAMIS_OP_NOT, e, EXACT);
    case DUCKDB_V2_EXPRESSION_TYPE_OPERATOR_IS_NULL:
        return apply(t, TAMIS_OP_IS_NULL, e, EXACT);
    case DUCKDB_V2_EXPRESSION_TYPE_OPERATOR_IS_NOT_NULL:
        return negate(t, apply(t, TAMIS_OP_IS_NULL, e, EXACT));
    case DUCKDB_V2_EXPRESSION_TYPE_COMPARE_EQUAL:
        return apply(t, TAMIS_OP_EQ, e, EXACT);
    case DUCKDB_V2_EXPRESSION_TYPE_COMPARE_NOTEQUAL:
        return apply(t, TAMIS_OP_NE, e, EXACT);
    case DUCKDB_V2_EXPRESSION_TYPE_COMPARE_LESSTHAN:
        return apply(t, TAMIS_OP_LT, e, EXACT);
    case DUCKDB_V2_EXPRESSION_TYPE_COMPARE_LESSTHANOREQUALTO:
        return apply(t, TAMIS_OP_LE, e, EXACT);
    case DUCKDB_V2_EXPRESSION_TYPE_COMPARE_GREATERTHAN:
        return apply(t, TAMIS_OP_GT, e, EXACT);
    case DUCKDB_V2_EXPRESSION_TYPE_COMPARE_GREATERTHANOREQUALTO:
        return apply(t, TAMIS_OP_GE, e, EXACT);
    case DUCKDB_V2_EXPRESSION_TYPE_COMPARE_NOT_DISTINCT_FROM:
        return apply(t, TAMIS_OP_NOT_DISTINCT, e, EXACT);
    case DUCKDB_V2_EXPRESSION_TYPE_COMPARE_DISTINCT_FROM:
        return negate(t, apply(t, TAMIS_OP_NOT_DISTINCT, e, EXACT));
    case DUCKDB_V2_EXPRESSION_TYPE_COMPARE_IN:
        return apply(t, TAMIS_OP_IN, e, EXACT);
    case DUCKDB_V2_EXPRESSION_TYPE_COMPARE_NOT_IN:
        return negate(t, apply(t, TAMIS_OP_IN, e, EXACT));
    case DUCKDB_V2_EXPRESSION_TYPE_COMPARE_BETWEEN:
        /* `a > 1 AND a < 5` arrives as BETWEEN too, with no sign that its bounds are open. */
        return fidelity == MAY_PASS_MORE ? apply(t, TAMIS_OP_BETWEEN, e, EXACT) : NULL;
    default:
        return NULL;
    }
}

static tamis_expr *translate(struct translator *t, expression e, enum fidelity fidelity)
{
    tamis_expr *result = ++t->depth < MOST_DEPTH ? translate_node(t, e, fidelity) : NULL;

    t->depth--;
    if (result || fidelity == EXACT)
        return result;
    tamis_builder_recover(t->builder);
    return tamis_expr_bool(t->builder, true);
}

/* Keeps the conjuncts that Tamis can evaluate on these columns. */
static int join_conjuncts(struct table *table, tamis_expr **conjuncts, bool *pushed, size_t n,
                          tamis_error *error)
{
    const int status = tamis_pushdown_conjuncts(&table->schema, table->builder, conjuncts, n, NULL,
                                                TAMIS_PUSH_ALL, pushed, error);
    size_t n_pushed = 0;

    for (size_t i = 0; !status && i < n; i++)
        if (pushed[i])
            conjuncts[n_pushed++] = conjuncts[i];
    table->filter = tamis_expr_op(table->builder, TAMIS_OP_AND, conjuncts, n_pushed);
    return status;
}

/* A later call offers again the filters that still lie on the scan, so it replaces the filter. */
void push_filters(duckdb_v2_table_function_filter_pushdown_info_handle info,
                  duckdb_v2_context_handle context, error_slot err)
{
    struct table *table;
    tamis_error error;
    idx_t n;

    (void)context;
    if (duckdb_v2_table_function_filter_pushdown_get_bind_data(info, (void **)&table, err) ||
        duckdb_v2_table_function_filter_pushdown_get_filter_count(info, &n, err) ||
        (!table->builder && from_tamis(tamis_builder_new(&table->builder, &error), &error, err)))
        return;

    struct translator t = {.info = info, .schema = &table->schema, .builder = table->builder};
    tamis_expr **conjuncts = calloc(n + 1, sizeof(void *));
    bool *pushed = calloc(n + 1, sizeof *pushed);

    for (idx_t i = 0; conjuncts && i < n; i++) {
        expression filter;

        if (!duckdb_v2_table_function_filter_pushdown_get_filter(info, i, &filter, NULL))
            conjuncts[i] = translate(&t, filter, MAY_PASS_MORE);
    }
    if (conjuncts && pushed)
        from_tamis(join_conjuncts(table, conjuncts, pushed, n, &error), &error, err);
    else
        out_of_memory(err);
    free(conjuncts);
    free(pushed);
}
