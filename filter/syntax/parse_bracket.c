/* The grammar of what brackets hold: the arguments of calls, CAST, CASE and lists. */
#include <stdio.h>
#include <string.h>

#include "filter/syntax/foreign.h"
#include "filter/syntax/parser.h"

static const struct function {
    const char *name;
    tamis_op op;
} functions[] = {
    {"starts_with", TAMIS_OP_STARTS_WITH}, {"startswith", TAMIS_OP_STARTS_WITH},
    {"ends_with", TAMIS_OP_ENDS_WITH},     {"endswith", TAMIS_OP_ENDS_WITH},
    {"contains", TAMIS_OP_CONTAINS},       {"isnan", TAMIS_OP_IS_NAN},
};

static bool in_foreign_bracket(const struct parser *p)
{
    return (top(p)->role == CALL && top(p)->opaque) || top(p)->role == SQUARE;
}

int tam_parser_skip_bracket(struct parser *p, const char *what)
{
    TAM_TRY(tam_skip_to_closer(&p->lexer, top(p)->role == SQUARE ? ']' : ')', p->builder->error));
    tam_lexer_next(&p->lexer);
    if (!in_foreign_bracket(p))
        top(p)->opaque = what;
    top(p)->role = CALL;
    top(p)->op = 0;
    top(p)->call = NULL;
    return tam_parser_reduce(p);
}

/* Takes the words that start EXTRACT(YEAR FROM d) and TRIM(LEADING 'x' FROM s). */
static int take_call_keywords(struct parser *p, const struct tam_lexer *name)
{
    const struct tam_lexer first = p->lexer;
    struct tam_lexer second = first;

    tam_lexer_next(&second);
    if (tam_lexer_at(name, "EXTRACT") &&
        (first.token == TAM_TOKEN_WORD || first.token == TAM_TOKEN_STRING) &&
        tam_lexer_take(&second, "FROM")) {
        const size_t quote = first.token == TAM_TOKEN_STRING;

        p->lexer = second;
        top(p)->call = "date_part";
        TAM_TRY(tam_parser_push_operand(
            p, tamis_expr_string(p->builder, first.text + quote, first.length - 2 * quote)));
        p->wants_operand = true;
    } else if (tam_lexer_at(name, "TRIM") && tam_lexer_at_any(&first, "BOTH LEADING TRAILING") &&
               !tam_lexer_at_any(&second, ", ) .")) {
        p->lexer = second;
        top(p)->call = tam_lexer_at(&first, "BOTH")      ? "trim"
                       : tam_lexer_at(&first, "LEADING") ? "ltrim"
                                                         : "rtrim";
        take(p, "FROM");
    }
    return 0;
}

int tam_parser_open_call(struct parser *p, const struct tam_lexer *name)
{
    static const char format[] = "the function %.*s()";
    struct pending call = {.role = tam_lexer_at(name, "CAST") ? CAST : CALL};
    const int length = (int)TAM_MIN(name->length, 100);

    for (size_t i = 0; i < TAM_COUNT(functions); i++) {
        if (tam_lexer_at(name, functions[i].name)) {
            call.op = functions[i].op;
            return tam_parser_push_pending(p, call, 0);
        }
    }

    char *what = tam_builder_alloc(p->builder, sizeof format + (size_t)length, 1);

    if (!what)
        return p->builder->status;
    snprintf(what, sizeof format + (size_t)length, format, length, name->text);
    call.opaque = what;
    if (!(call.call = tam_arena_copy(&p->builder->arena, name->text, name->length)))
        return tam_out_of_memory(p->builder->error);
    TAM_TRY(tam_parser_push_pending(p, call, 0));
    return call.role == CALL && take(p, ")") ? tam_parser_reduce(p) : take_call_keywords(p, name);
}

int tam_parse_type(struct parser *p)
{
    const struct tam_lexer place = p->lexer;
    struct tam_sql_type type;
    const char *what;

    TAM_TRY(tam_skip_foreign_type(&p->lexer, &what, p->builder->error));
    if (what)
        return tam_parser_make_opaque(p, what, 1);
    if (!tam_take_sql_type(&p->lexer, &type))
        return expected(p, "a type, such as INT or DECIMAL(9, 2)");
    return tam_parse_cast(p->builder, &place, &type, last_operand(p));
}

static int close_call(struct parser *p)
{
    const size_t needed = top(p)->op == TAMIS_OP_IS_NAN ? 1 : 2;

    if (!top(p)->opaque && n_gathered(p) != needed)
        return expected(p, needed == 1 ? "one argument" : "two arguments");
    return take(p, ")") ? tam_parser_reduce(p) : expected(p, "an operator, ',' or ')'");
}

bool tam_parser_follows_keyword(const struct parser *p, const char *keywords)
{
    const tamis_expr *last = *last_operand(p);

    return last->kind == TAM_EXPR_COLUMN && last->path.length == 1 && !last->path.names->exact &&
           tam_is_any_word(last->path.names->text, strlen(last->path.names->text), keywords);
}

/* Whether what a bracket holds turns out to be no list of expressions. */
static bool has_own_grammar(const struct parser *p)
{
    if (tam_lexer_at_any(&p->lexer, ", ) ]") || top(p)->role == CASE || top(p)->role == CAST)
        return false;
    if (tam_parser_follows_keyword(p, "DESCRIBE FROM PIVOT SUMMARIZE TABLE UNPIVOT WITH"))
        return true;
    if (top(p)->role == CALL && tam_lexer_at_any(&p->lexer, ":= =>"))
        return true;
    if (tam_lexer_at_any(&p->lexer, "EXCEPT INTERSECT LIMIT ORDER UNION"))
        return (*last_operand(p))->kind > TAM_EXPR_OP || in_foreign_bracket(p);
    return in_foreign_bracket(p) &&
           (tam_parser_follows_keyword(p, "ALL BOTH DISTINCT LAMBDA LEADING TRAILING VARIADIC") ||
            tam_lexer_at_any(&p->lexer, ": AS EXCLUDE FOR FROM PLACING RENAME REPLACE TO USING"));
}

/* Takes the word that parts the arguments of SUBSTRING(s FROM 2 FOR 3) or TRIM('x' FROM s). */
static bool take_argument_keyword(struct parser *p)
{
    const char *name = top(p)->role == CALL && top(p)->call ? top(p)->call : "";

    if (tam_is_any_word(name, strlen(name), "substring substr"))
        return n_gathered(p) < 3 && take(p, n_gathered(p) == 1 ? "FROM" : "FOR");
    return tam_is_any_word(name, strlen(name), "trim ltrim rtrim") && n_gathered(p) == 1 &&
           (top(p)->is_reversed = take(p, "FROM"));
}

static int parse_in_case(struct parser *p)
{
    const size_t n = n_gathered(p) - top(p)->has_subject;

    p->wants_operand = true;
    if (!n || (n % 2 && !top(p)->has_else))
        return take(p, n ? "THEN" : "WHEN") ? 0 : expected(p, n ? "THEN" : "WHEN");
    if (!top(p)->has_else && (take(p, "WHEN") || (top(p)->has_else = take(p, "ELSE"))))
        return 0;
    return take(p, "END") ? tam_parser_reduce(p)
                          : expected(p, top(p)->has_else ? "END" : "WHEN, ELSE or END");
}

int tam_parse_in_bracket(struct parser *p)
{
    TAM_TRY(tam_parser_reduce_from(p, BRACKET + 1));
    if (p->pending.count == 1) {
        p->pending.count = 0;
        return p->lexer.token == TAM_TOKEN_END ? 0 : expected(p, "an operator, AND or OR");
    }

    if ((p->wants_operand = take_argument_keyword(p)))
        return 0;
    if (has_own_grammar(p))
        return tam_parser_skip_bracket(p, top(p)->role == CALL ? "named arguments" : "subqueries");

    switch (top(p)->role) {
    case CASE:
        return parse_in_case(p);
    case SQUARE:
        if ((p->wants_operand = take(p, ",")))
            return 0;
        return take(p, "]") ? tam_parser_reduce(p) : expected(p, "']'");
    case CAST:
        if (!take(p, "AS"))
            return expected(p, "AS and a type");
        TAM_TRY(tam_parse_type(p));
        return take(p, ")") ? tam_parser_reduce(p) : expected(p, "')'");
    case CALL:
        p->wants_operand = take(p, ",");
        return p->wants_operand ? 0 : close_call(p);
    default:
        if ((p->wants_operand = take(p, ",")))
            return 0;
        return take(p, ")") ? tam_parser_reduce(p)
                            : expected(p, top(p)->role == LIST ? "',' or ')'" : "')'");
    }
}
