/* Binds the predicates that match text. A pattern that is a prefix or a whole value becomes an
 * interval, which prunes. */
#include "base/utf8.h"
#include "filter/plan/constant.h"
#include "filter/plan/leaf.h"
#include "filter/value/key.h"

static int compile_pattern(const struct tam_binder *b, const struct tam_text_test *test,
                           struct tam_bytes pattern, struct tam_like *like)
{
    if (test->op == TAMIS_OP_LIKE)
        return tam_like_compile(b->arena, pattern, test->escape, test->by_code_point, like,
                                b->error);

    *like =
        (struct tam_like){TAM_FIRST_KEY, TAM_FIRST_KEY, TAM_FIRST_KEY, .shape = TAM_LIKE_ONE_PART};
    if (!(pattern.data = tam_arena_copy(b->arena, pattern.data, pattern.size)))
        return tam_out_of_memory(b->error);
    *(test->op == TAMIS_OP_STARTS_WITH ? &like->prefix
      : test->op == TAMIS_OP_ENDS_WITH ? &like->suffix
                                       : &like->infix) = pattern;
    return 0;
}

static int bind_constant_pattern(const struct tam_binder *b, const struct tam_text_test *test,
                                 const struct tam_operand *x, struct tam_bytes pattern,
                                 unsigned accepted, struct tam_node *out)
{
    struct tam_like *like = tam_arena_alloc(b->arena, 1, sizeof *like);
    struct tam_interval interval;

    if (!like)
        return tam_out_of_memory(b->error);
    TAM_TRY(compile_pattern(b, test, pattern, like));
    if (!x->type) {
        /* Matching may take the product of the lengths, and compiling must stay linear. */
        enum { LONG_TEXT = 256 };

        if (test->op == TAMIS_OP_LIKE && TAM_MIN(x->literal.bytes.size, pattern.size) > LONG_TEXT)
            return TAM_FAIL(b->error, ENOTSUP,
                            "not supported in a filter: LIKE between two literals of over %d bytes",
                            LONG_TEXT);

        const bool matches = tam_text_matches(test->op, x->literal.bytes, pattern, test->escape,
                                              test->by_code_point);

        return tam_leaf_constant(matches ? TAM_TRUE : TAM_FALSE, accepted, out);
    }
    if (like->shape == TAM_LIKE_EQUALS) {
        TAM_TRY(tam_leaf_equal_values(
            b, x, (struct tam_literal){TAM_LITERAL_BINARY, .bytes = like->prefix}, &interval));
        return tam_leaf_intervals(b, x, &interval, 1, accepted, out);
    }
    if (test->matches_pass == test->others_pass ||
        (like->shape == TAM_LIKE_ONE_PART && !like->suffix.size && !like->infix.size)) {
        TAM_TRY(tam_prefix_interval(b->arena, like->prefix, &interval, b->error));
        return tam_leaf_intervals(b, x, &interval, 1, accepted, out);
    }
    *out = (struct tam_node){TAM_NODE_LIKE, accepted & TAM_NULL, x->column, .like = like,
                             .negated = test->others_pass};
    return 0;
}

static int bind_pattern_column(const struct tam_binder *b, struct tam_text_test test,
                               const struct tam_operand *x, const struct tam_operand *pattern,
                               unsigned accepted, struct tam_node *out)
{
    test.subject = x->type ? TAM_FIRST_KEY : x->literal.bytes;
    test.subject.data = tam_arena_copy(b->arena, test.subject.data, test.subject.size);
    test.escape.data = tam_arena_copy(b->arena, test.escape.data, test.escape.size);
    *out = (struct tam_node){TAM_NODE_TEXT, accepted & TAM_NULL, pattern->column, x->column,
                             .text = tam_arena_copy(b->arena, &test, sizeof test)};
    return test.subject.data && test.escape.data && out->text ? 0 : tam_out_of_memory(b->error);
}

static bool is_one_character(struct tam_bytes text)
{
    uint32_t code_point;

    return text.size <= 1 || tam_utf8_decode(text.data, text.size, &code_point) == text.size;
}

int tam_bind_text(const struct tam_binder *b, tamis_op op, struct tam_operand *x, size_t n,
                  unsigned accepted, struct tam_node *out)
{
    struct tam_text_test test = {
        .op = op,
        .escape = {(const uint8_t *)"\\", 1},
        .by_code_point =
            x->type ? x->type->type == TAM_TYPE_STRING : x->literal.kind == TAM_LITERAL_STRING,
        .matches_pass = accepted & TAM_TRUE,
        .others_pass = accepted & TAM_FALSE,
    };
    bool any_null = false;

    if (op == TAMIS_OP_CONTAINS && x->type &&
        (x->type->type == TAM_TYPE_LIST || x->type->type == TAM_TYPE_MAP))
        return tam_leaf_refuse(b, ENOTSUP, "contains() on ", x, "", NULL);
    for (size_t i = 0; i < n; i++) {
        if (tam_operand_is_null(&x[i]))
            any_null = true;
        else if (x[i].type ? !tam_type_is_bytes(x[i].type->type)
                           : !tam_literal_is_bytes(&x[i].literal))
            return tam_leaf_refuse(b, EINVAL, "matching text needs a string, not ", &x[i], "",
                                   NULL);
    }
    if (any_null)
        return tam_leaf_constant(TAM_NULL, accepted, out);
    if (n == 3) {
        if (x[2].type)
            return tam_leaf_refuse(b, ENOTSUP, "ESCAPE with ", &x[2], "", NULL);
        if (!is_one_character(x[2].literal.bytes))
            return TAM_FAIL(b->error, EINVAL,
                            "ESCAPE needs one character in quotes, or '' for none");
        test.escape = x[2].literal.bytes;
    }
    if (x[0].type && x[1].type)
        TAM_TRY(tam_leaf_compute_both(b, x, x + 1));
    return x[1].type ? bind_pattern_column(b, test, x, &x[1], accepted, out)
                     : bind_constant_pattern(b, &test, x, x[1].literal.bytes, accepted, out);
}
