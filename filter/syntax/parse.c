/* The grammar of operands and operators, and the parser's main loop. */
#include "filter/syntax/parse.h"

#include <string.h>

#include "filter/syntax/foreign.h"
#include "filter/syntax/parser.h"
#include "filter/syntax/pasted.h"

static const struct infix {
    const char *spelling;
    enum precedence precedence;
    tamis_op op;
    const char *opaque, *call;
} infixes[] = {
    {"=", COMPARISON, .op = TAMIS_OP_EQ},
    {"==", COMPARISON, .op = TAMIS_OP_EQ},
    {"<>", COMPARISON, .op = TAMIS_OP_NE},
    {"!=", COMPARISON, .op = TAMIS_OP_NE},
    {"<", COMPARISON, .op = TAMIS_OP_LT},
    {"<=", COMPARISON, .op = TAMIS_OP_LE},
    {">", COMPARISON, .op = TAMIS_OP_GT},
    {">=", COMPARISON, .op = TAMIS_OP_GE},
    {"<=>", COMPARISON, .op = TAMIS_OP_NOT_DISTINCT},
    {"BETWEEN", RANGE, .op = TAMIS_OP_BETWEEN},
    {"LIKE", RANGE, .op = TAMIS_OP_LIKE},
    {"ILIKE", RANGE, .call = "ilike"},
    {"RLIKE", RANGE, .call = "rlike"},
    {"REGEXP", RANGE, .call = "regexp"},
    {"GLOB", RANGE, .opaque = "GLOB"},
    {"OVERLAPS", RANGE, .opaque = "OVERLAPS"},
    {"XOR", OTHER, .opaque = "XOR"},
    {"||", OTHER, .opaque = "concatenation (||)"},
    {"&", OTHER, .opaque = "arithmetic (&)"},
    {"|", OTHER, .opaque = "arithmetic (|)"},
    {"^", OTHER, .opaque = "arithmetic (^)"},
    {"<<", OTHER, .opaque = "arithmetic (<<)"},
    {">>", OTHER, .opaque = "arithmetic (>>)"},
    {"+", SUM, .call = "+"},
    {"-", SUM, .call = "-"},
    {"*", PRODUCT, .call = "*"},
    {"/", PRODUCT, .call = "/"},
    {"%", PRODUCT, .call = "%"},
    {"//", PRODUCT, .call = "//"},
    {"DIV", PRODUCT, .call = "div"},
    {"**", PRODUCT, .opaque = "arithmetic (**)"},
};

static const char adjacent_strings[] = "two strings without an operator between them";
static const char field_of_expression[] = "a field of an expression";

/* A word and a parenthesis, unless they start a typed literal such as TIMESTAMP(3) '..'. */
static bool at_call(const struct tam_lexer *lexer)
{
    struct tam_lexer ahead = *lexer;
    struct tam_sql_type type;

    if (lexer->token != TAM_TOKEN_WORD)
        return false;
    tam_lexer_next(&ahead);
    if (!tam_lexer_at(&ahead, "(") || tam_lexer_at(lexer, "AND") || tam_lexer_at(lexer, "OR") ||
        tam_lexer_at(lexer, "IN"))
        return false;
    ahead = *lexer;
    return !tam_take_sql_type(&ahead, &type) || ahead.token != TAM_TOKEN_STRING;
}

static bool take_keyword(struct parser *p, const char *keyword)
{
    return tam_lexer_at(&p->lexer, keyword) && !tam_keyword_is_name(&p->lexer) && take(p, keyword);
}

static int parse_select(struct parser *p, const struct tam_lexer *start)
{
    if (top(p)->precedence == BRACKET && top(p)->role != CASE && p->pending.count > 1)
        return tam_parser_skip_bracket(p, "subqueries");
    tam_error_set(p->builder->error, "a filter is the text after WHERE, without subqueries");
    tam_lexer_locate(start, "SELECT is not supported", p->builder->error);
    return ENOTSUP;
}

/* Whether some engine lets the bracket go on without the operand that is due, as in (1,), [],
 * s[:2] and count(*). */
static bool may_omit_operand(const struct parser *p)
{
    if (top(p)->role == SQUARE)
        return tam_lexer_at_any(&p->lexer, "] : :: *");
    if (top(p)->role == CALL || top(p)->role == LIST)
        return tam_lexer_at_any(&p->lexer,
                                top(p)->opaque || top(p)->role == LIST ? ") * **" : "* **");
    return top(p)->role == GROUP && n_gathered(p) && tam_lexer_at(&p->lexer, ")");
}

static int parse_operand(struct parser *p)
{
    const struct tam_lexer start = p->lexer;
    const tamis_expr *atom;
    const char *what;

    if (top(p)->role == SQUARE && !n_gathered(p) && take(p, "]"))
        return tam_parser_reduce(p);
    TAM_TRY(tam_parse_parameter(p->builder, &p->lexer, p->n_unnamed_parameters, &atom));
    if (atom)
        return tam_parser_push_operand(p, p->parameter = atom);
    if (may_omit_operand(p))
        return tam_parser_skip_bracket(p, *start.text == '*' ? "a star"
                                                             : "a comma at the end of a list");
    TAM_TRY(tam_skip_foreign_operand(&p->lexer, &what, p->builder->error));
    if (what)
        return tam_parser_make_opaque(p, what, 0);
    if (take(p, "("))
        return tam_parser_push_pending(p, (struct pending){.role = GROUP, .call = "row"}, 0);
    if (take(p, "[") || tam_lexer_take_pair(&p->lexer, "ARRAY", "["))
        return tam_parser_push_pending(
            p, (struct pending){.role = SQUARE, .opaque = "a list of values", .call = "list"}, 0);
    if (take(p, "-") || take(p, "+"))
        return tam_parser_push_pending(
            p, (struct pending){.role = *start.text == '-' ? MINUS : PLUS, .precedence = SIGN}, 0);
    if (take(p, "~") || take(p, "~~") || take(p, "@"))
        return tam_parser_push_opaque(p, *start.text == '~' ? "arithmetic (~)" : "arithmetic (@)",
                                      0);
    if (take(p, "!"))
        return tam_parser_push_opaque(p, "! for NOT", 0);
    if (take_keyword(p, "NOT"))
        return tam_parser_push_pending(p, (struct pending){.precedence = NOT, .op = TAMIS_OP_NOT},
                                       0);
    if (take_keyword(p, "CASE"))
        return tam_parser_push_pending(
            p, (struct pending){.role = CASE, .call = "case", .has_subject = !take(p, "WHEN")}, 0);
    if (take_keyword(p, "SELECT"))
        return parse_select(p, &start);
    if (at_call(&start)) {
        tam_lexer_next(&p->lexer);
        tam_lexer_next(&p->lexer);
        return tam_parser_open_call(p, &start);
    }
    TAM_TRY(tam_parse_atom(p->builder, &p->lexer, &atom));
    return tam_parser_push_operand(p, atom);
}

/* A chain of one connective is one expression, however long. */
static int parse_connective(struct parser *p, tamis_op op, enum precedence precedence)
{
    TAM_TRY(tam_parser_reduce_from(p, RANGE + 1));

    const bool ends_between =
        op == TAMIS_OP_AND && top(p)->op == TAMIS_OP_BETWEEN && n_gathered(p) == 2;

    if (!ends_between)
        TAM_TRY(tam_parser_reduce_from(p, precedence + 1));
    tam_lexer_next(&p->lexer);
    p->wants_operand = true;
    if (ends_between || top(p)->precedence == precedence)
        return 0;
    return tam_parser_push_pending(p, (struct pending){.precedence = precedence, .op = op}, 1);
}

static int parse_is(struct parser *p)
{
    struct pending is = {.precedence = IS};

    TAM_TRY(tam_parser_reduce_from(p, IS));
    tam_lexer_next(&p->lexer);
    is.negated = take(p, "NOT");
    if (tam_lexer_take_pair(&p->lexer, "DISTINCT", "FROM")) {
        is.op = TAMIS_OP_NOT_DISTINCT;
        is.negated = !is.negated;
        return tam_parser_push_pending(p, is, 1);
    }
    if (take(p, "NULL") || take(p, "UNKNOWN"))
        is.op = TAMIS_OP_IS_NULL;
    else if (take(p, "TRUE"))
        is.op = TAMIS_OP_IS_TRUE;
    else if (take(p, "FALSE"))
        is.op = TAMIS_OP_IS_FALSE;
    else if (take(p, "NAN"))
        is.op = TAMIS_OP_IS_NAN;
    else if (tam_lexer_at_any(&p->lexer, "JSON NORMALIZED NFC NFD NFKC NFKD"))
        is.opaque = "this kind of IS";
    else
        return expected(p, "NULL, TRUE, FALSE, NAN or DISTINCT FROM");
    while (is.opaque && tam_lexer_at_any(&p->lexer, "JSON NORMALIZED NFC NFD NFKC NFKD"))
        tam_lexer_next(&p->lexer);
    TAM_TRY(tam_parser_push_pending(p, is, 1));
    return tam_parser_reduce(p);
}

static int parse_in(struct parser *p, bool negated)
{
    TAM_TRY(tam_parser_reduce_from(p, RANGE));
    if (p->lexer.token == TAM_TOKEN_NUMBER || tam_lexer_is_stuck(&p->lexer))
        return expected(p, "the list of IN, in parentheses");
    if (!take(p, "("))
        return tam_parser_push_pending(p,
                                       (struct pending){OPERATOR, RANGE, TAMIS_OP_IN,
                                                        "IN without parentheses",
                                                        .negated = negated},
                                       1);
    TAM_TRY(tam_parser_push_pending(
        p, (struct pending){.role = LIST, .op = TAMIS_OP_IN, .negated = negated}, 1));
    return take(p, ")") ? tam_parser_reduce(p) : 0;
}

static int parse_escape(struct parser *p)
{
    TAM_TRY(tam_parser_reduce_from(p, RANGE + 1));
    if (top(p)->precedence != RANGE || top(p)->op == TAMIS_OP_BETWEEN || n_gathered(p) != 2)
        return expected(p, "an operator; ESCAPE belongs after LIKE and its pattern");
    tam_lexer_next(&p->lexer);
    p->wants_operand = true;
    return 0;
}

/* After anything but a column, whose own path has taken its names. */
static int parse_field(struct parser *p)
{
    if (p->lexer.token != TAM_TOKEN_WORD && p->lexer.token != TAM_TOKEN_QUOTED &&
        !tam_lexer_at(&p->lexer, "*"))
        return expected(p, "the name of a field");

    const struct tam_lexer name = p->lexer;

    tam_lexer_next(&p->lexer);
    if (name.token != TAM_TOKEN_WORD || tam_lexer_at(&p->lexer, "("))
        return tam_parser_make_opaque(p, field_of_expression, 1);
    TAM_TRY(tam_parser_push_pending(p, (struct pending){.precedence = SIGN, .call = "[]"}, 1));
    TAM_TRY(tam_parser_push_operand(p, tamis_expr_string(p->builder, name.text, name.length)));
    return tam_parser_reduce(p);
}

static int parse_time_zone(struct parser *p)
{
    if (!take(p, "ZONE"))
        return expected(p, "the ZONE of AT TIME ZONE");
    TAM_TRY(tam_parser_reduce_from(p, SIGN));
    return tam_parser_push_pending(
        p, (struct pending){.precedence = SIGN, .call = "timezone", .is_reversed = true}, 1);
}

/* After an operand that none of Tamis's own operators follows. */
static int parse_foreign_operator(struct parser *p)
{
    const tamis_expr *last = *last_operand(p);
    const bool is_string =
        last->kind == TAM_EXPR_OPAQUE
            ? last->what == adjacent_strings
            : last->kind == TAM_EXPR_LITERAL && last->literal.kind == TAM_LITERAL_STRING;
    const char *what = tam_take_foreign_infix(&p->lexer);

    if (what)
        return tam_parser_push_opaque(p, what, 1);
    if (is_string && p->lexer.token == TAM_TOKEN_STRING) {
        tam_lexer_next(&p->lexer);
        return tam_parser_make_opaque(p, adjacent_strings, 1);
    }
    if (top(p)->op == TAMIS_OP_BETWEEN && tam_parser_follows_keyword(p, "SYMMETRIC ASYMMETRIC"))
        return tam_parser_push_opaque(p, "BETWEEN SYMMETRIC", 1);
    if (tam_parser_follows_keyword(p, "MAP") && tam_lexer_at(&p->lexer, "{"))
        return tam_parser_push_opaque(p, "a map in braces", 1);
    /* s.lower(), main.lower(s) or "lower"(s) */
    if ((last->kind == TAM_EXPR_COLUMN ||
         (last->kind == TAM_EXPR_OPAQUE && last->what == field_of_expression)) &&
        take(p, "("))
        return tam_parser_push_pending(
            p, (struct pending){.role = CALL, .opaque = "a function or a method"}, 1);
    if (tam_lexer_at(&p->lexer, ":") && top(p)->may_slice)
        return tam_parse_in_bracket(p);
    TAM_TRY(tam_skip_foreign_suffix(&p->lexer, &what, p->builder->error));
    return what ? tam_parser_make_opaque(p, what, 1) : tam_parse_in_bracket(p);
}

static int parse_operator(struct parser *p)
{
    if (p->lexer.token == TAM_TOKEN_END || tam_lexer_at(&p->lexer, ",") ||
        tam_lexer_at(&p->lexer, ")"))
        return tam_parse_in_bracket(p);
    if (tam_lexer_at(&p->lexer, "AND"))
        return parse_connective(p, TAMIS_OP_AND, AND);
    if (tam_lexer_at(&p->lexer, "OR"))
        return parse_connective(p, TAMIS_OP_OR, OR);
    if (tam_lexer_at(&p->lexer, "IS"))
        return parse_is(p);
    if (tam_lexer_at(&p->lexer, "ESCAPE"))
        return parse_escape(p);
    if (tam_lexer_take_pair(&p->lexer, "AT", "TIME"))
        return parse_time_zone(p);
    if (take(p, "::")) /* or the step of a slice, as in s[1::2] */
        return p->lexer.token != TAM_TOKEN_WORD && p->lexer.token != TAM_TOKEN_QUOTED &&
                       top(p)->may_slice
                   ? tam_parser_push_opaque(p, "a slice", 1)
                   : tam_parse_type(p);
    if (take(p, "."))
        return parse_field(p);
    if (take(p, "["))
        return tam_parser_push_pending(
            p, (struct pending){.role = SQUARE, .opaque = "a subscript", .call = "[]"}, 1);

    if (tam_lexer_take_pair(&p->lexer, "NOT", "NULL"))
        return tam_parser_make_opaque(p, "NOT NULL without IS", 1);

    const bool negated = take(p, "NOT");

    if (tam_lexer_take_pair(&p->lexer, "SIMILAR", "TO")) {
        TAM_TRY(tam_parser_reduce_from(p, RANGE));
        return tam_parser_push_pending(
            p, (struct pending){.precedence = RANGE, .opaque = "SIMILAR TO"}, 1);
    }
    if (take(p, "IN"))
        return parse_in(p, negated);
    for (const struct infix *infix = infixes; infix < infixes + TAM_COUNT(infixes); infix++) {
        if ((!negated || infix->precedence == RANGE) && tam_lexer_at(&p->lexer, infix->spelling)) {
            TAM_TRY(tam_parser_reduce_from(p, infix->precedence));
            tam_lexer_next(&p->lexer);
            return tam_parser_push_pending(p,
                                           (struct pending){OPERATOR, infix->precedence, infix->op,
                                                            infix->opaque, infix->call,
                                                            .negated = negated},
                                           1);
        }
    }
    return negated ? expected(p, "IN, BETWEEN or LIKE") : parse_foreign_operator(p);
}

static int parse(tamis_builder *builder, struct tam_lexer *lexer, size_t *n_unnamed_parameters,
                 const tamis_expr **out)
{
    tam_lexer_next(lexer);

    struct parser p = {
        .builder = builder, .lexer = *lexer, .n_unnamed_parameters = n_unnamed_parameters};
    int status = tam_parser_push_pending(&p, (struct pending){.role = GROUP}, 0);

    while (!status && p.pending.count) {
        *lexer = p.lexer;
        status = p.wants_operand ? parse_operand(&p) : parse_operator(&p);
    }
    if (!status)
        *out = *last_operand(&p);
    free(p.pending.items);
    free(p.operands.items);
    return status;
}

int tam_parse_part(tamis_builder *builder, struct tam_lexer *lexer, const tamis_expr **out)
{
    return parse(builder, lexer, NULL, out);
}

int tam_check_filter_length(const char *text, tamis_error *error)
{
    if (strnlen(text, TAM_MAX_FILTER_BYTES + 1) > TAM_MAX_FILTER_BYTES)
        return TAM_FAIL(error, EOVERFLOW, "the filter is longer than the limit, 64 MiB");
    return 0;
}

int tam_parse(tamis_builder *builder, const struct tam_field *schema, const char *text,
              const tamis_expr **out)
{
    TAM_TRY(tam_check_filter_length(text, builder->error));
    TAM_TRY(tam_check_pasted(schema, text, builder->error));

    const int status =
        parse(builder, &(struct tam_lexer){.source = text, .text = text}, &(size_t){0}, out);

    if (status == EINVAL && tam_find_escapes(text) == TAM_ESCAPES_QUOTES)
        return TAM_FAIL(builder->error, ENOTSUP,
                        "not supported in a filter: a backslash before a quote; double the quote "
                        "instead, as in 'it''s'");
    return status;
}
