/* An operator-precedence parser. Pending operators and brackets are kept on a stack on the heap,
 * not on the thread's stack, so deep nesting is safe on any thread of the host. */
#include "filter/syntax/parse.h"

#include <stdio.h>
#include <string.h>

#include "base/stack.h"
#include "filter/syntax/call.h"
#include "filter/syntax/foreign.h"
#include "filter/syntax/pasted.h"

/* As in PostgreSQL. No operator reaches across a bracket. */
enum precedence { BRACKET, OR, AND, NOT, IS, COMPARISON, RANGE, OTHER, SUM, PRODUCT, SIGN };

enum role { OPERATOR, MINUS, PLUS, GROUP, CALL, LIST, CAST, CASE, SQUARE };

/* An operator or bracket that still gathers operands. */
struct pending {
    enum role role;
    enum precedence precedence;
    tamis_op op;
    const char *opaque; /* what it is, if it is not `op` */
    const char *call;   /* the function that it stands for, which goes before `opaque` */
    bool negated;
    bool is_reversed; /* the function takes its two operands in the other order */
    bool has_subject; /* as in CASE x WHEN 1 */
    bool has_else;
    size_t first;   /* its first operand's place on the stack */
    bool may_slice; /* the innermost bracket is square, so a colon parts the bounds of a slice */
};

struct parser {
    tamis_builder *builder;
    struct tam_lexer lexer;
    struct tam_stack pending, operands;
    size_t nesting;
    size_t *n_unnamed_parameters; /* NULL in a part of a clause */
    const tamis_expr *parameter;  /* the latest */
    bool wants_operand;
};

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

static const struct function {
    const char *name;
    tamis_op op;
} functions[] = {
    {"starts_with", TAMIS_OP_STARTS_WITH}, {"startswith", TAMIS_OP_STARTS_WITH},
    {"ends_with", TAMIS_OP_ENDS_WITH},     {"endswith", TAMIS_OP_ENDS_WITH},
    {"contains", TAMIS_OP_CONTAINS},       {"isnan", TAMIS_OP_IS_NAN},
};

static bool take(struct parser *p, const char *spelling)
{
    return tam_lexer_take(&p->lexer, spelling);
}

static int expected(const struct parser *p, const char *what)
{
    return tam_lexer_expected(&p->lexer, what, p->builder->error);
}

/* The bottom of the stack is a bracket that stands for the whole text. */
static struct pending *top(const struct parser *p)
{
    return (struct pending *)p->pending.items + p->pending.count - 1;
}

static size_t n_gathered(const struct parser *p)
{
    return p->operands.count - top(p)->first;
}

static const tamis_expr **last_operand(const struct parser *p)
{
    return (const tamis_expr **)p->operands.items + p->operands.count - 1;
}

/* `expr` is NULL if the builder failed. */
static int push_operand(struct parser *p, const tamis_expr *expr)
{
    if (!expr)
        return p->builder->status;
    if (!tam_stack_push(&p->operands, sizeof(void *)))
        return tam_out_of_memory(p->builder->error);
    *last_operand(p) = expr;
    p->wants_operand = false;
    return 0;
}

int tam_nested_too_deeply(const struct tam_lexer *lexer, tamis_error *error)
{
    tam_error_set(error, "the limit is %d levels of parentheses", TAM_MAX_NESTING);
    tam_lexer_locate(lexer, "nested too deeply", error);
    return EOVERFLOW;
}

/* `n_taken` of the operands already on the stack are its own. */
static int push_pending(struct parser *p, struct pending pending, size_t n_taken)
{
    if (pending.precedence == BRACKET && p->nesting++ > TAM_MAX_NESTING)
        return tam_nested_too_deeply(&p->lexer, p->builder->error);
    pending.may_slice = pending.precedence == BRACKET ? pending.role == SQUARE : top(p)->may_slice;
    if (!tam_stack_push(&p->pending, sizeof pending))
        return tam_out_of_memory(p->builder->error);
    pending.first = p->operands.count - n_taken;
    *top(p) = pending;
    p->wants_operand = true;
    return 0;
}

static const tamis_expr *call_sign(tamis_builder *builder, const tamis_expr *operand, bool minus)
{
    tamis_expr *expr = tam_expr_call(builder, minus ? "-" : "+", &operand, 1);

    if (expr)
        expr->sign = minus ? -1 : 1;
    return expr;
}

static const tamis_expr *apply_sign(tamis_builder *builder, const tamis_expr *operand, bool minus)
{
    struct tam_literal literal = {.kind = TAM_LITERAL_STRING};

    if (operand->kind == TAM_EXPR_LITERAL)
        literal = operand->literal;
    if (tam_literal_is_number(&literal))
        literal.number.negative ^= minus && literal.number.n_digits;
    else if (literal.kind == TAM_LITERAL_FLOAT)
        literal.real = minus ? -literal.real : literal.real;
    else if (literal.kind != TAM_LITERAL_NULL)
        return call_sign(builder, operand, minus);
    return tam_expr_literal(builder, literal);
}

static const tamis_expr *make_call(tamis_builder *builder, const struct pending *pending,
                                   const tamis_expr **x, size_t n)
{
    if (pending->is_reversed && n == 2)
        return tam_expr_call(builder, pending->call, (const tamis_expr *[]){x[1], x[0]}, 2);
    if (!pending->has_subject)
        return tam_expr_call(builder, pending->call, x, n);
    for (size_t i = 1; i + 1 < n; i += 2)
        x[i] = tam_expr_binary(builder, TAMIS_OP_EQ, x[0], x[i]);
    return tam_expr_call(builder, pending->call, x + 1, n - 1);
}

/* As in `x IN [1, 2]`, `x IN $list` and `x IN ($list)`. */
static bool is_in_list_value(const struct parser *p)
{
    return top(p)->op == TAMIS_OP_IN && n_gathered(p) == 2 && tam_expr_is_list(*last_operand(p)) &&
           (top(p)->role == OPERATOR || *last_operand(p) == p->parameter);
}

/* Replaces the top of the stack and its operands by the expression that they make. */
static int reduce(struct parser *p)
{
    const struct pending pending = *top(p);
    const size_t n = n_gathered(p);
    const tamis_expr **operands = n ? last_operand(p) + 1 - n : NULL;
    const tamis_expr *expr;

    if (pending.role == MINUS || pending.role == PLUS)
        expr = apply_sign(p->builder, *last_operand(p), pending.role == MINUS);
    else if ((pending.role == GROUP || pending.role == CAST) && n == 1)
        expr = *operands;
    else if (pending.op == TAMIS_OP_IN && n == 2 && tam_expr_keys(*last_operand(p)))
        expr = tam_expr_op(p->builder, TAMIS_OP_IN, operands, n);
    else if (is_in_list_value(p))
        expr = tam_expr_in_list(p->builder, last_operand(p)[-1], *last_operand(p));
    else if (pending.call)
        expr = make_call(p->builder, &pending, operands, n);
    else if (pending.opaque)
        expr = tam_expr_opaque(p->builder, pending.opaque, operands, n);
    else if (pending.op == TAMIS_OP_BETWEEN && n < 3)
        return expected(p, "the AND of BETWEEN");
    else
        expr = tam_expr_op(p->builder, pending.op, operands, n);

    /* Only the parser has seen the expression so far. */
    if (expr && expr != p->parameter && expr->kind == TAM_EXPR_OP &&
        (pending.role == GROUP || pending.role == CALL))
        ((tamis_expr *)expr)->is_enclosed = true;
    p->operands.count -= n;
    p->pending.count--;
    p->nesting -= pending.precedence == BRACKET;
    return push_operand(p, pending.negated ? tam_expr_unary(p->builder, TAMIS_OP_NOT, expr) : expr);
}

/* Finishes the operators that bind at least this tightly. */
static int reduce_from(struct parser *p, enum precedence precedence)
{
    while (top(p)->precedence >= precedence)
        TAM_TRY(reduce(p));
    return 0;
}

/* Makes the last `n` operands one that Tamis does not evaluate. */
static int make_opaque(struct parser *p, const char *what, size_t n)
{
    TAM_TRY(push_pending(p, (struct pending){.precedence = SIGN, .opaque = what}, n));
    return reduce(p);
}

/* Starts a prefix (n is 0) or an infix (1) that Tamis does not evaluate. So its precedence does not
 * matter. */
static int push_opaque(struct parser *p, const char *what, size_t n)
{
    TAM_TRY(reduce_from(p, n ? OTHER : SIGN + 1));
    return push_pending(p, (struct pending){.precedence = n ? OTHER : SIGN, .opaque = what}, n);
}

static bool in_foreign_bracket(const struct parser *p)
{
    return (top(p)->role == CALL && top(p)->opaque) || top(p)->role == SQUARE;
}

/* Gives up on the rest of the innermost bracket, which has a grammar of its own. `what` names the
 * result, unless the bracket is already something that Tamis does not evaluate. */
static int skip_bracket(struct parser *p, const char *what)
{
    TAM_TRY(tam_skip_to_closer(&p->lexer, top(p)->role == SQUARE ? ']' : ')', p->builder->error));
    tam_lexer_next(&p->lexer);
    if (!in_foreign_bracket(p))
        top(p)->opaque = what;
    top(p)->role = CALL;
    top(p)->op = 0;
    top(p)->call = NULL;
    return reduce(p);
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
        TAM_TRY(push_operand(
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

static int open_call(struct parser *p, const struct tam_lexer *name)
{
    static const char format[] = "the function %.*s()";
    struct pending call = {.role = tam_lexer_at(name, "CAST") ? CAST : CALL};
    const int length = (int)TAM_MIN(name->length, 100);

    for (size_t i = 0; i < TAM_COUNT(functions); i++) {
        if (tam_lexer_at(name, functions[i].name)) {
            call.op = functions[i].op;
            return push_pending(p, call, 0);
        }
    }

    char *what = tam_builder_alloc(p->builder, sizeof format + (size_t)length, 1);

    if (!what)
        return p->builder->status;
    snprintf(what, sizeof format + (size_t)length, format, length, name->text);
    call.opaque = what;
    if (!(call.call = tam_arena_copy(&p->builder->arena, name->text, name->length)))
        return tam_out_of_memory(p->builder->error);
    TAM_TRY(push_pending(p, call, 0));
    return call.role == CALL && take(p, ")") ? reduce(p) : take_call_keywords(p, name);
}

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
        return skip_bracket(p, "subqueries");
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
        return reduce(p);
    TAM_TRY(tam_parse_parameter(p->builder, &p->lexer, p->n_unnamed_parameters, &atom));
    if (atom)
        return push_operand(p, p->parameter = atom);
    if (may_omit_operand(p))
        return skip_bracket(p, *start.text == '*' ? "a star" : "a comma at the end of a list");
    TAM_TRY(tam_skip_foreign_operand(&p->lexer, &what, p->builder->error));
    if (what)
        return make_opaque(p, what, 0);
    if (take(p, "("))
        return push_pending(p, (struct pending){.role = GROUP, .call = "row"}, 0);
    if (take(p, "[") || tam_lexer_take_pair(&p->lexer, "ARRAY", "["))
        return push_pending(
            p, (struct pending){.role = SQUARE, .opaque = "a list of values", .call = "list"}, 0);
    if (take(p, "-") || take(p, "+"))
        return push_pending(
            p, (struct pending){.role = *start.text == '-' ? MINUS : PLUS, .precedence = SIGN}, 0);
    if (take(p, "~") || take(p, "~~") || take(p, "@"))
        return push_opaque(p, *start.text == '~' ? "arithmetic (~)" : "arithmetic (@)", 0);
    if (take(p, "!"))
        return push_opaque(p, "! for NOT", 0);
    if (take_keyword(p, "NOT"))
        return push_pending(p, (struct pending){.precedence = NOT, .op = TAMIS_OP_NOT}, 0);
    if (take_keyword(p, "CASE"))
        return push_pending(
            p, (struct pending){.role = CASE, .call = "case", .has_subject = !take(p, "WHEN")}, 0);
    if (take_keyword(p, "SELECT"))
        return parse_select(p, &start);
    if (at_call(&start)) {
        tam_lexer_next(&p->lexer);
        tam_lexer_next(&p->lexer);
        return open_call(p, &start);
    }
    TAM_TRY(tam_parse_atom(p->builder, &p->lexer, &atom));
    return push_operand(p, atom);
}

/* A chain of one connective is one expression, however long. */
static int parse_connective(struct parser *p, tamis_op op, enum precedence precedence)
{
    TAM_TRY(reduce_from(p, RANGE + 1));

    const bool ends_between =
        op == TAMIS_OP_AND && top(p)->op == TAMIS_OP_BETWEEN && n_gathered(p) == 2;

    if (!ends_between)
        TAM_TRY(reduce_from(p, precedence + 1));
    tam_lexer_next(&p->lexer);
    p->wants_operand = true;
    if (ends_between || top(p)->precedence == precedence)
        return 0;
    return push_pending(p, (struct pending){.precedence = precedence, .op = op}, 1);
}

static int parse_is(struct parser *p)
{
    struct pending is = {.precedence = IS};

    TAM_TRY(reduce_from(p, IS));
    tam_lexer_next(&p->lexer);
    is.negated = take(p, "NOT");
    if (tam_lexer_take_pair(&p->lexer, "DISTINCT", "FROM")) {
        is.op = TAMIS_OP_NOT_DISTINCT;
        is.negated = !is.negated;
        return push_pending(p, is, 1);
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
    TAM_TRY(push_pending(p, is, 1));
    return reduce(p);
}

static int parse_in(struct parser *p, bool negated)
{
    TAM_TRY(reduce_from(p, RANGE));
    if (p->lexer.token == TAM_TOKEN_NUMBER || tam_lexer_is_stuck(&p->lexer))
        return expected(p, "the list of IN, in parentheses");
    if (!take(p, "("))
        return push_pending(p,
                            (struct pending){OPERATOR, RANGE, TAMIS_OP_IN, "IN without parentheses",
                                             .negated = negated},
                            1);
    TAM_TRY(
        push_pending(p, (struct pending){.role = LIST, .op = TAMIS_OP_IN, .negated = negated}, 1));
    return take(p, ")") ? reduce(p) : 0;
}

static int parse_escape(struct parser *p)
{
    TAM_TRY(reduce_from(p, RANGE + 1));
    if (top(p)->precedence != RANGE || top(p)->op == TAMIS_OP_BETWEEN || n_gathered(p) != 2)
        return expected(p, "an operator; ESCAPE belongs after LIKE and its pattern");
    tam_lexer_next(&p->lexer);
    p->wants_operand = true;
    return 0;
}

static int parse_type(struct parser *p)
{
    const struct tam_lexer place = p->lexer;
    struct tam_sql_type type;
    const char *what;

    TAM_TRY(tam_skip_foreign_type(&p->lexer, &what, p->builder->error));
    if (what)
        return make_opaque(p, what, 1);
    if (!tam_take_sql_type(&p->lexer, &type))
        return expected(p, "a type, such as INT or DECIMAL(9, 2)");
    return tam_parse_cast(p->builder, &place, &type, last_operand(p));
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
        return make_opaque(p, field_of_expression, 1);
    TAM_TRY(push_pending(p, (struct pending){.precedence = SIGN, .call = "[]"}, 1));
    TAM_TRY(push_operand(p, tamis_expr_string(p->builder, name.text, name.length)));
    return reduce(p);
}

static int parse_time_zone(struct parser *p)
{
    if (!take(p, "ZONE"))
        return expected(p, "the ZONE of AT TIME ZONE");
    TAM_TRY(reduce_from(p, SIGN));
    return push_pending(
        p, (struct pending){.precedence = SIGN, .call = "timezone", .is_reversed = true}, 1);
}

static int close_call(struct parser *p)
{
    const size_t needed = top(p)->op == TAMIS_OP_IS_NAN ? 1 : 2;

    if (!top(p)->opaque && n_gathered(p) != needed)
        return expected(p, needed == 1 ? "one argument" : "two arguments");
    return take(p, ")") ? reduce(p) : expected(p, "an operator, ',' or ')'");
}

/* Whether the last operand was one of these keywords, which only the token after it shows. */
static bool follows_keyword(const struct parser *p, const char *keywords)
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
    if (follows_keyword(p, "DESCRIBE FROM PIVOT SUMMARIZE TABLE UNPIVOT WITH"))
        return true;
    if (top(p)->role == CALL && tam_lexer_at_any(&p->lexer, ":= =>"))
        return true;
    if (tam_lexer_at_any(&p->lexer, "EXCEPT INTERSECT LIMIT ORDER UNION"))
        return (*last_operand(p))->kind > TAM_EXPR_OP || in_foreign_bracket(p);
    return in_foreign_bracket(p) &&
           (follows_keyword(p, "ALL BOTH DISTINCT LAMBDA LEADING TRAILING VARIADIC") ||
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
    return take(p, "END") ? reduce(p) : expected(p, top(p)->has_else ? "END" : "WHEN, ELSE or END");
}

/* After an operand that no operator follows: the bracket around it goes on or ends. */
static int parse_in_bracket(struct parser *p)
{
    TAM_TRY(reduce_from(p, BRACKET + 1));
    if (p->pending.count == 1) {
        p->pending.count = 0;
        return p->lexer.token == TAM_TOKEN_END ? 0 : expected(p, "an operator, AND or OR");
    }

    if ((p->wants_operand = take_argument_keyword(p)))
        return 0;
    if (has_own_grammar(p))
        return skip_bracket(p, top(p)->role == CALL ? "named arguments" : "subqueries");

    switch (top(p)->role) {
    case CASE:
        return parse_in_case(p);
    case SQUARE:
        if ((p->wants_operand = take(p, ",")))
            return 0;
        return take(p, "]") ? reduce(p) : expected(p, "']'");
    case CAST:
        if (!take(p, "AS"))
            return expected(p, "AS and a type");
        TAM_TRY(parse_type(p));
        return take(p, ")") ? reduce(p) : expected(p, "')'");
    case CALL:
        p->wants_operand = take(p, ",");
        return p->wants_operand ? 0 : close_call(p);
    default:
        if ((p->wants_operand = take(p, ",")))
            return 0;
        return take(p, ")") ? reduce(p) : expected(p, top(p)->role == LIST ? "',' or ')'" : "')'");
    }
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
        return push_opaque(p, what, 1);
    if (is_string && p->lexer.token == TAM_TOKEN_STRING) {
        tam_lexer_next(&p->lexer);
        return make_opaque(p, adjacent_strings, 1);
    }
    if (top(p)->op == TAMIS_OP_BETWEEN && follows_keyword(p, "SYMMETRIC ASYMMETRIC"))
        return push_opaque(p, "BETWEEN SYMMETRIC", 1);
    if (follows_keyword(p, "MAP") && tam_lexer_at(&p->lexer, "{"))
        return push_opaque(p, "a map in braces", 1);
    /* s.lower(), main.lower(s) or "lower"(s) */
    if ((last->kind == TAM_EXPR_COLUMN ||
         (last->kind == TAM_EXPR_OPAQUE && last->what == field_of_expression)) &&
        take(p, "("))
        return push_pending(p, (struct pending){.role = CALL, .opaque = "a function or a method"},
                            1);
    if (tam_lexer_at(&p->lexer, ":") && top(p)->may_slice)
        return parse_in_bracket(p);
    TAM_TRY(tam_skip_foreign_suffix(&p->lexer, &what, p->builder->error));
    return what ? make_opaque(p, what, 1) : parse_in_bracket(p);
}

static int parse_operator(struct parser *p)
{
    if (p->lexer.token == TAM_TOKEN_END || tam_lexer_at(&p->lexer, ",") ||
        tam_lexer_at(&p->lexer, ")"))
        return parse_in_bracket(p);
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
                   ? push_opaque(p, "a slice", 1)
                   : parse_type(p);
    if (take(p, "."))
        return parse_field(p);
    if (take(p, "["))
        return push_pending(
            p, (struct pending){.role = SQUARE, .opaque = "a subscript", .call = "[]"}, 1);

    if (tam_lexer_take_pair(&p->lexer, "NOT", "NULL"))
        return make_opaque(p, "NOT NULL without IS", 1);

    const bool negated = take(p, "NOT");

    if (tam_lexer_take_pair(&p->lexer, "SIMILAR", "TO")) {
        TAM_TRY(reduce_from(p, RANGE));
        return push_pending(p, (struct pending){.precedence = RANGE, .opaque = "SIMILAR TO"}, 1);
    }
    if (take(p, "IN"))
        return parse_in(p, negated);
    for (const struct infix *infix = infixes; infix < infixes + TAM_COUNT(infixes); infix++) {
        if ((!negated || infix->precedence == RANGE) && tam_lexer_at(&p->lexer, infix->spelling)) {
            TAM_TRY(reduce_from(p, infix->precedence));
            tam_lexer_next(&p->lexer);
            return push_pending(p,
                                (struct pending){OPERATOR, infix->precedence, infix->op,
                                                 infix->opaque, infix->call, .negated = negated},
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
    int status = push_pending(&p, (struct pending){.role = GROUP}, 0);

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
