/* Finds the conjuncts in one pass. The text inside every bracket is split at its ANDs, and those
 * splits are undone if the bracket turns out to be anything but a plain AND in parentheses. When in
 * doubt the text stays in one piece, which is always correct. */
#include "filter/syntax/conjuncts.h"

#include <string.h>

#include "filter/syntax/parse.h"

/* A bracket, a CASE or the whole text, and the piece of it since its last AND. */
struct level {
    char closer;   /* 'E' for END, and NUL for the end of the text */
    bool is_whole; /* its ANDs are not the loosest of what it holds */
    size_t first;  /* its first conjunct's place on the stack */
    size_t n_open_betweens;

    const char *start, *piece_start;
    size_t piece_first, piece_length; /* in which a bracket counts once */
};

struct cutter {
    struct tam_lexer lexer;
    struct tam_stack levels, *conjuncts;
    const char *last_end; /* of the token before */
    bool wants_operand, after_dot;
    tamis_error *error;
};

static struct level *top(const struct cutter *c)
{
    return (struct level *)c->levels.items + c->levels.count - 1;
}

/* Replaces the conjuncts from `first` on by one, which reaches up to the current token. */
static int merge(struct cutter *c, size_t first, const char *start, bool in_parentheses)
{
    c->conjuncts->count = first;

    struct tam_conjunct *conjunct = tam_stack_push(c->conjuncts, sizeof *conjunct);

    if (!conjunct)
        return tam_out_of_memory(c->error);
    *conjunct = (struct tam_conjunct){start, TAM_MAX(start, c->last_end), in_parentheses};
    return 0;
}

static int end_piece(struct cutter *c)
{
    struct level *level = top(c);
    const char *start = level->piece_length ? level->piece_start : c->lexer.text;
    const bool in_parentheses = level->piece_length == 1 && *start == '(';

    if (level->piece_first == level->first)
        level->start = start;
    if (!in_parentheses || c->conjuncts->count - level->piece_first < 2)
        TAM_TRY(merge(c, level->piece_first, start, in_parentheses));
    level->piece_first = c->conjuncts->count;
    level->piece_length = 0;
    return 0;
}

static int open_level(struct cutter *c, char closer)
{
    const size_t first = c->conjuncts->count;

    if (c->levels.count > TAM_MAX_NESTING)
        return tam_nested_too_deeply(&c->lexer, c->error);
    if (!tam_stack_push(&c->levels, sizeof(struct level)))
        return tam_out_of_memory(c->error);
    *top(c) = (struct level){closer, .first = first, .piece_first = first};
    c->wants_operand = true;
    return 0;
}

static int unexpected(const struct cutter *c)
{
    const char closer = top(c)->closer, quoted[] = {'\'', closer, '\'', '\0'};
    const char *what = !closer ? "an operator, AND or OR" : closer == 'E' ? "END" : quoted;

    return tam_lexer_expected(&c->lexer, what, c->error);
}

static int close_level(struct cutter *c, char closer)
{
    const struct level *level = top(c);

    if (closer != level->closer)
        return unexpected(c);
    TAM_TRY(end_piece(c));
    if (level->is_whole)
        TAM_TRY(merge(c, level->first, level->start, false));
    c->levels.count--;
    c->wants_operand = false;
    return 0;
}

/* Takes a word, a name or a literal that does not end a piece or a level. */
static int take_word(struct cutter *c, bool is_name)
{
    const struct tam_lexer *lexer = &c->lexer;
    struct level *level = top(c);
    const bool is_first = level->piece_length == 1 && level->piece_first == level->first;

    c->wants_operand = false;
    if (is_name)
        return 0;
    if (tam_lexer_at(lexer, "CASE"))
        return open_level(c, 'E');
    if (tam_lexer_at(lexer, "SELECT") && !level->closer)
        return tam_lexer_expected(lexer, "only the text after WHERE", c->error);
    if (tam_lexer_at(lexer, "BETWEEN"))
        level->n_open_betweens++;
    if (tam_lexer_at(lexer, "AND"))
        level->n_open_betweens--;
    /* What binds more loosely than AND, or shows that this is a query. */
    level->is_whole |= tam_lexer_at_any(lexer, "OR WHEN THEN ELSE SELECT") ||
                       (is_first && level->closer && tam_lexer_at_any(lexer, "FROM WITH VALUES"));
    c->wants_operand = tam_lexer_at_any(lexer, "AND OR NOT BETWEEN LIKE FROM WHEN THEN ELSE");
    return 0;
}

static int take_token(struct cutter *c)
{
    const struct tam_lexer *lexer = &c->lexer;
    struct level *level = top(c);
    const char first = lexer->token == TAM_TOKEN_END ? '\0' : *lexer->text;
    const bool is_name = lexer->token != TAM_TOKEN_WORD || c->after_dot ||
                         (c->wants_operand && tam_keyword_is_name(lexer));

    if (lexer->token == TAM_TOKEN_UNCLOSED || first == ';' || (first == ',' && !level->closer))
        return unexpected(c);
    if (strchr(")]}", first)) /* or the NUL at the end */
        return close_level(c, first);
    if (level->closer == 'E' && !c->wants_operand && tam_lexer_at(lexer, "END"))
        return close_level(c, 'E');
    if (!is_name && !level->n_open_betweens && tam_lexer_at(lexer, "AND")) {
        c->wants_operand = true;
        return end_piece(c);
    }

    if (!level->piece_length++)
        level->piece_start = lexer->text;
    if (first == '(' || first == '[' || first == '{')
        return open_level(c, first == '(' ? ')' : first == '[' ? ']' : '}');
    /* Where an operand is due, `xor` is a column or a function. */
    level->is_whole |= first == ',' || (!c->wants_operand && tam_lexer_at(lexer, "XOR"));
    if (lexer->token != TAM_TOKEN_SYMBOL)
        return take_word(c, is_name);
    c->wants_operand |= !tam_lexer_at(lexer, "!"); /* a prefix, or a factorial */
    return 0;
}

int tam_find_conjuncts(const char *text, struct tam_stack *out, tamis_error *error)
{
    struct cutter c = {.lexer = {.source = text, .text = text}, .conjuncts = out, .error = error};
    int status = open_level(&c, '\0');

    while (!status && c.levels.count) {
        c.after_dot = tam_lexer_at(&c.lexer, ".");
        c.last_end = c.lexer.text + c.lexer.length;
        tam_lexer_next(&c.lexer);
        status = take_token(&c);
    }
    free(c.levels.items);
    return status;
}
