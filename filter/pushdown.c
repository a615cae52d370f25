/* Splits a WHERE clause for <tamis/pushdown.h>. A conjunct is pushed if it parses and binds to the
 * schema and, unless the scope is TAMIS_PUSH_ALL, means the same in other engines. Both parts keep
 * the user's own text. */
#include <tamis/pushdown.h>

#include "filter/plan/bind.h"
#include "filter/plan/portable.h"
#include "filter/syntax/conjuncts.h"
#include "filter/syntax/parse.h"
#include "filter/syntax/pasted.h"
#include "filter/value/characters.h"

struct part {
    struct tam_text sql;
    bool *needs; /* by position in the schema */
    const char **columns;
    size_t n_columns;
};

struct tamis_pushdown {
    struct tam_arena arena;
    struct part parts[2];
};

struct splitter {
    struct part *parts;
    struct tam_binder binder;
    struct tam_terms terms; /* only for TAMIS_PUSH_ALL, as engines differ on most functions */
    tamis_pushdown_scope scope;
    char *text;        /* a copy, in which a NUL can end one conjunct at a time */
    size_t spare_work; /* shared, as it will be when the pushed part is compiled */
    bool residual_needs_all;
    struct tam_stack unvisited;
};

/* Whether the parser stopped where no dialect goes on: at a missing operand. `=>`, `->` and a list
 * that ends in a comma are some engine's. */
static bool lacks_operand(const char *start, const char *stop)
{
    const char *before = stop;

    while (before > start && tam_is_space(before[-1]))
        before--;
    if (*stop == ')')
        return before == start || before[-1] != ',';
    return !*stop || ((*stop == '=' || *stop == '>') && (before < stop || stop == start));
}

static int note_pushed_columns(struct splitter *s, const tamis_expr *root)
{
    const struct tam_binder *b = &s->binder;
    struct tam_literal literal;
    struct tam_column column;

    for (const tamis_expr *expr = root;;) {
        const bool is_op = expr->kind == TAM_EXPR_OP || tam_expr_is_computed(expr);

        for (size_t i = 0; i < (is_op ? expr->n_operands : 1); i++) {
            const tamis_expr *operand = is_op ? expr->operands[i] : expr, **later;

            if (tam_as_literal(b, operand, &literal) || tam_is_bare_call(b, operand))
                continue;
            if (operand->kind == TAM_EXPR_OP || tam_expr_is_computed(operand)) {
                if (!(later = tam_stack_push(&s->unvisited, sizeof(void *))))
                    return tam_out_of_memory(b->error);
                *later = operand;
            } else if (operand->kind == TAM_EXPR_COLUMN) {
                TAM_TRY(tam_column_find(b->arena, b->schema, operand->path, &column, b->error));
                s->parts[TAMIS_PART_PUSHED].needs[column.steps[0]->position] = true;
            }
        }
        if (!s->unvisited.count)
            return 0;
        expr = ((const tamis_expr **)s->unvisited.items)[--s->unvisited.count];
    }
}

/* Any name in the text may be a column, unless it is a function, a literal's type or a struct's
 * field. Engines differ on case, so every spelling counts. */
static int guess_columns(struct splitter *s, const char *text)
{
    const struct tam_field *schema = s->binder.schema, *parent = NULL;
    struct tam_lexer next = {.source = text, .text = text}, before = next;
    bool *needs = s->parts[TAMIS_PART_RESIDUAL].needs;

    tam_lexer_next(&next);
    for (struct tam_lexer at; (at = next).token != TAM_TOKEN_END; before = at) {
        tam_lexer_next(&next);

        const bool is_call = tam_lexer_at(&next, "(");
        struct tam_bytes name = {(const uint8_t *)at.text, at.length};

        /* hash(*), t.*, #1 and COLUMNS('a.*') reach columns without naming them. */
        s->residual_needs_all |= (tam_lexer_at(&next, "*") && tam_lexer_at_any(&at, "( , .") &&
                                  !tam_lexer_at(&before, "COUNT")) ||
                                 (*at.text == '#' && next.token == TAM_TOKEN_NUMBER) ||
                                 (is_call && tam_lexer_at_any(&at, "COLUMNS IDENTIFIER"));
        if (at.token == TAM_TOKEN_QUOTED)
            name = tam_unquote(s->binder.arena, at.text, at.length);
        else if (at.token != TAM_TOKEN_WORD || is_call || next.token == TAM_TOKEN_STRING) {
            parent = tam_lexer_at(&at, ".") ? parent : NULL;
            continue;
        }
        if (!name.data)
            return tam_out_of_memory(s->binder.error);
        if (parent && tam_lexer_at(&before, ".") &&
            (parent = tam_next_child_ignoring_case(tam_field_values(parent), name, NULL)))
            continue;
        parent = tam_next_child_ignoring_case(schema, name, NULL);
        for (const struct tam_field *column = parent; column && !needs[column->position];
             column = tam_next_child_ignoring_case(schema, name, column))
            needs[column->position] = true;
    }
    return 0;
}

static int bind(const struct splitter *s, const tamis_expr *expr, size_t size, size_t *spare_work,
                tamis_error *error)
{
    struct tam_binder binder = s->binder;
    struct tam_terms terms = s->terms;
    struct tam_node *node;

    binder.error = terms.maker.error = error;
    terms.maker.arena = binder.arena;
    binder.terms = s->scope == TAMIS_PUSH_ALL ? &terms : NULL;
    return tam_bind(&binder, expr, size, spare_work, &node);
}

/* First without a message, as that for an unknown name takes a look at every column. */
static int try_binding(struct splitter *s, const tamis_expr *expr, size_t size)
{
    size_t spare_work = s->spare_work;
    const int status = bind(s, expr, size, &s->spare_work, NULL);

    if (status == EOVERFLOW)
        return bind(s, expr, size, &spare_work, s->binder.error);
    return status == ENOMEM ? tam_out_of_memory(s->binder.error) : status;
}

/* Sets *pushed, and notes the columns. Most failures to parse or bind are none of ours: even a
 * name that the schema lacks may be the engine's, such as _rowid or a table's alias. */
static int judge(struct splitter *s, tamis_builder *builder, struct tam_conjunct conjunct,
                 bool *pushed)
{
    char *end = s->text + (conjunct.end - s->text);
    const char after = *end;
    struct tam_lexer lexer = {.source = conjunct.start, .text = conjunct.start};
    const tamis_expr *expr = NULL;

    *end = '\0';

    int status = tam_parse_part(builder, &lexer, &expr);

    if (status == EINVAL && lacks_operand(conjunct.start, lexer.text)) {
        /* Once more in its surroundings, for the message. Finding a position takes long. */
        *end = after;
        lexer = (struct tam_lexer){.source = s->text, .text = conjunct.start};
        status = tam_parse_part(builder, &lexer, &expr);
        return status == ENOMEM ? status : EINVAL;
    }
    if (!status)
        status = try_binding(s, expr, builder->size);
    if (status && status != EINVAL && status != ENOTSUP)
        return status;
    *pushed = !status;
    if (*pushed && s->scope == TAMIS_PUSH_PORTABLE) {
        TAM_TRY(tam_expr_is_portable(&s->binder, expr, pushed));
        *pushed &= tam_find_escapes(conjunct.start) == TAM_ESCAPES_NOTHING;
    }
    TAM_TRY(*pushed ? note_pushed_columns(s, expr) : guess_columns(s, conjunct.start));
    *end = after;
    return 0;
}

/* As it was written, but with plain spaces between its tokens: engines know few others. */
static void print_conjunct(struct tam_text *sql, struct tam_conjunct conjunct,
                           bool backslash_escapes)
{
    struct tam_lexer lexer = {.text = conjunct.start, .backslash_escapes = backslash_escapes};
    const char *printed = conjunct.start;

    for (const char *at = printed; at < conjunct.end; at = lexer.text + lexer.length) {
        for (tam_lexer_next(&lexer); at < lexer.text; at++) {
            if (tam_space_length(at) > 1) {
                tam_text_append(sql, printed, (size_t)(at - printed));
                tam_text_puts(sql, " ");
                printed = at + tam_space_length(at);
            }
        }
    }
    tam_text_append(sql, printed, (size_t)(conjunct.end - printed));
}

/* Moves the pushed conjuncts to their text, and leaves the others. */
static int push_conjuncts(struct splitter *s, struct tam_stack *conjuncts)
{
    struct tam_conjunct *items = conjuncts->items;
    struct tam_text *sql = &s->parts[TAMIS_PART_PUSHED].sql;
    size_t n_left = 0;

    for (size_t i = 0; i < conjuncts->count; i++) {
        tamis_builder builder = {.error = s->binder.error,
                                 .session =
                                     s->scope == TAMIS_PUSH_ALL ? &s->terms.maker.session : NULL};
        bool pushed = false;

        s->binder.arena = &builder.arena;

        const int status = judge(s, &builder, items[i], &pushed);

        s->binder.arena = NULL;
        tam_arena_free(&builder.arena);
        TAM_TRY(status);
        if (pushed) {
            tam_text_puts(sql, sql->size ? " AND " : "");
            print_conjunct(sql, items[i], false);
        } else {
            items[n_left++] = items[i];
        }
    }
    conjuncts->count = n_left;
    /* It can grow by the spaces around its ANDs. */
    return sql->data ? tam_check_filter_length(sql->data, s->binder.error) : 0;
}

/* Only the engine knows how tightly its own operators bind. */
static void print_residual(struct tam_text *sql, const struct tam_conjunct *items, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        const bool wrap = n > 1 && !items[i].in_parentheses;

        tam_text_puts(sql, i ? " AND " : "");
        tam_text_append(sql, "(", wrap);
        print_conjunct(sql, items[i], false);
        tam_text_append(sql, ")", wrap);
    }
}

/* For text in which a backslash may escape a quote. Where its strings end depends on the engine,
 * so it cannot be cut. */
static void leave_whole(struct splitter *s)
{
    struct tam_lexer lexer = {.text = s->text, .backslash_escapes = true};

    tam_lexer_next(&lexer);

    struct tam_conjunct all = {lexer.text, lexer.text, false};

    for (; lexer.token != TAM_TOKEN_END; tam_lexer_next(&lexer))
        all.end = lexer.text + lexer.length;
    print_conjunct(&s->parts[TAMIS_PART_RESIDUAL].sql, all, true);
    s->residual_needs_all = true;
}

static int divide(struct splitter *s, struct tam_stack *conjuncts)
{
    const int status = tam_find_conjuncts(s->text, conjuncts, s->binder.error);

    if (status != ENOMEM && (status || s->scope == TAMIS_PUSH_PORTABLE) &&
        tam_find_escapes(s->text) == TAM_ESCAPES_QUOTES) {
        leave_whole(s);
        return 0;
    }
    TAM_TRY(status);
    TAM_TRY(push_conjuncts(s, conjuncts));
    print_residual(&s->parts[TAMIS_PART_RESIDUAL].sql, conjuncts->items, conjuncts->count);
    return 0;
}

static void list_columns(struct part *part, const struct tam_field *schema, bool all)
{
    for (size_t i = 0; i < schema->n_children; i++) {
        const char *name = schema->children[i].name;

        if ((all || part->needs[i]) && tam_child_named(schema, name)->position == i)
            part->columns[part->n_columns++] = name;
    }
}

static int split(tamis_pushdown *pushdown, struct splitter *s, struct tam_stack *conjuncts)
{
    struct tam_arena *arena = &pushdown->arena;
    struct part *parts = s->parts = pushdown->parts;
    const struct tam_field *schema = s->binder.schema;
    tamis_error *error = s->binder.error;

    for (int i = 0; i < 2; i++)
        if (!(parts[i].needs = tam_arena_alloc(arena, schema->n_children, sizeof(bool))) ||
            !(parts[i].columns = tam_arena_alloc(arena, schema->n_children, sizeof(char *))))
            return tam_out_of_memory(error);

    TAM_TRY(tam_filter_status(tam_check_pasted(schema, s->text, error), error));
    TAM_TRY(tam_filter_status(divide(s, conjuncts), error));
    for (int i = 0; i < 2; i++) {
        if (parts[i].sql.failed)
            return tam_out_of_memory(error);
        list_columns(&parts[i], schema, i == TAMIS_PART_RESIDUAL && s->residual_needs_all);
    }
    return 0;
}

static int init_splitter(struct splitter *s, struct tam_arena *arena,
                         const struct ArrowSchema *arrow, const tamis_filter_options *given,
                         tamis_pushdown_scope scope, tamis_error *error)
{
    tamis_filter_options options;
    struct tam_field *schema;

    if ((unsigned)scope > TAMIS_PUSH_ALL)
        return TAM_FAIL(error, EINVAL, "%d is not a scope of pushdown", (int)scope);
    TAM_TRY(tam_options_copy(&options, sizeof options, given, error));
    TAM_TRY(tam_check_float_order(options.float_order, error));
    TAM_TRY(tam_schema_import(arena, arrow, &schema, error));
    TAM_TRY(tam_index_names(arena, schema, error));
    s->binder =
        (struct tam_binder){.schema = schema, .float_order = options.float_order, .error = error};
    s->scope = scope;
    s->spare_work = TAM_SPARE_WORK;
    return tam_maker_init(&s->terms.maker, arena, options.session, error);
}

/* All the conjuncts share one budget, as they will when they are compiled. */
static int judge_tree(struct splitter *s, const tamis_expr *conjunct, bool *pushed)
{
    struct tam_arena arena = {0};

    s->binder.arena = &arena;

    int status = bind(s, conjunct, 0, &s->spare_work, NULL);

    *pushed = !status;
    if (*pushed && s->scope == TAMIS_PUSH_PORTABLE)
        status = tam_expr_is_portable(&s->binder, conjunct, pushed);
    s->binder.arena = NULL;
    tam_arena_free(&arena);
    return status == ENOMEM ? tam_out_of_memory(s->binder.error) : 0;
}

int tamis_pushdown_conjuncts(const struct ArrowSchema *schema, const tamis_builder *builder,
                             tamis_expr *const *conjuncts, size_t n_conjuncts,
                             const tamis_filter_options *options, tamis_pushdown_scope scope,
                             bool *pushed, tamis_error *error)
{
    struct tam_arena arena = {0};
    struct splitter s = {0};

    if (!builder || (n_conjuncts && (!conjuncts || !pushed)))
        return TAM_FAIL(error, EINVAL, "the builder, the conjuncts or their results are NULL");

    int status = init_splitter(&s, &arena, schema, options, scope, error);

    s.spare_work += builder->size;
    for (size_t i = 0; i < n_conjuncts; i++) {
        pushed[i] = false;
        if (!status && conjuncts[i])
            status = judge_tree(&s, conjuncts[i], &pushed[i]);
    }
    tam_arena_free(&arena);
    return status;
}

int tamis_pushdown_new_scoped(const struct ArrowSchema *schema, const char *where,
                              const tamis_filter_options *given, tamis_pushdown_scope scope,
                              tamis_pushdown **out, tamis_error *error)
{
    *out = NULL;
    if (!where)
        return TAM_FAIL(error, EINVAL, "the filter's text is NULL");
    TAM_TRY(tam_filter_status(tam_check_filter_length(where, error), error));

    const size_t size = strlen(where) + 1;
    tamis_pushdown *pushdown = calloc(1, sizeof *pushdown);
    struct splitter s = {.text = malloc(size)};
    struct tam_stack conjuncts = {0};

    if (s.text)
        memcpy(s.text, where, size);

    int status = pushdown && s.text
                     ? init_splitter(&s, &pushdown->arena, schema, given, scope, error)
                     : tam_out_of_memory(error);

    if (!status)
        status = split(pushdown, &s, &conjuncts);
    if (status)
        tamis_pushdown_free(pushdown);
    else
        *out = pushdown;
    free(conjuncts.items);
    free(s.unvisited.items);
    free(s.text);
    return status;
}

int tamis_pushdown_new(const struct ArrowSchema *schema, const char *where,
                       const tamis_filter_options *options, tamis_pushdown **out,
                       tamis_error *error)
{
    return tamis_pushdown_new_scoped(schema, where, options, TAMIS_PUSH_PORTABLE, out, error);
}

const char *tamis_pushdown_sql(const tamis_pushdown *pushdown, tamis_pushdown_part part)
{
    return pushdown->parts[part != TAMIS_PART_PUSHED].sql.data;
}

const char *const *tamis_pushdown_columns(const tamis_pushdown *pushdown, tamis_pushdown_part part,
                                          size_t *n_columns)
{
    *n_columns = pushdown->parts[part != TAMIS_PART_PUSHED].n_columns;
    return pushdown->parts[part != TAMIS_PART_PUSHED].columns;
}

void tamis_pushdown_free(tamis_pushdown *pushdown)
{
    if (!pushdown)
        return;
    tam_text_free(&pushdown->parts[TAMIS_PART_PUSHED].sql);
    tam_text_free(&pushdown->parts[TAMIS_PART_RESIDUAL].sql);
    tam_arena_free(&pushdown->arena);
    free(pushdown);
}
