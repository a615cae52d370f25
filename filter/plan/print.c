#include "filter/plan/print.h"

#include <stdlib.h>

#include "arrow/print.h"
#include "filter/plan/computed.h"
#include "filter/value/key.h"

enum { MOST_SHOWN = 12, DEEPEST_INDENT = 24 };

struct printer {
    struct tam_text *text;
    struct tam_powers powers;
};

static void print_column(struct printer *p, const struct tam_column *column)
{
    if (tam_term_behind(column))
        tam_term_print(p->text, tam_term_behind(column));
    else
        tam_column_print(p->text, column);
}

struct spelling {
    char text[TAM_SCALAR_MAX + 3];
};

static struct spelling spell(struct printer *p, const struct tam_field *type,
                             const struct tam_value *value)
{
    struct spelling out = {{0}};

    if (type->type == TAM_TYPE_BOOL) {
        out = value->words[0] & 1 ? (struct spelling){"TRUE"} : (struct spelling){"FALSE"};
    } else if (tam_type_is_number(type->type)) {
        tam_print_scalar(out.text, &p->powers, type, value);
    } else {
        out.text[0] = '\'';
        *tam_print_temporal(out.text + 1, type, value) = '\'';
    }
    return out;
}

static void print_bytes(struct printer *p, const struct tam_field *type, struct tam_bytes bytes)
{
    if (type->type == TAM_TYPE_STRING) {
        tam_quote(p->text, bytes, '\'');
        return;
    }
    tam_text_puts(p->text, "X'");
    for (size_t i = 0; i < TAM_MIN(bytes.size, 32); i++)
        tam_text_printf(p->text, "%02x", bytes.data[i]);
    tam_text_puts(p->text, bytes.size > 32 ? "'..." : "'");
}

/* A bound lies between two values, and is shown by the one that is shorter to write. */
static void print_bound(struct printer *p, const struct tam_field *type, struct tam_bytes bound,
                        bool is_start)
{
    static const char *const signs[2][2] = {{" < ", " <= "}, {" >= ", " > "}};

    if (tam_type_is_bytes(type->type)) {
        const bool by_lower = !bound.data[bound.size - 1];

        tam_text_puts(p->text, signs[is_start][by_lower]);
        print_bytes(p, type, (struct tam_bytes){bound.data, bound.size - by_lower});
        return;
    }

    const struct tam_range under =
        tam_interval_range(type, &(struct tam_interval){TAM_FIRST_KEY, bound});
    const struct tam_range over =
        tam_interval_range(type, &(struct tam_interval){bound, TAM_NO_KEY});
    const struct spelling lower = spell(p, type, &under.hi), upper = spell(p, type, &over.lo);
    const bool by_lower = strlen(lower.text) < strlen(upper.text);

    tam_text_puts(p->text, signs[is_start][by_lower]);
    tam_text_puts(p->text, by_lower ? lower.text : upper.text);
}

static void print_point(struct printer *p, const struct tam_field *type,
                        const struct tam_interval *interval)
{
    if (tam_type_is_bytes(type->type)) {
        print_bytes(p, type, interval->start);
    } else {
        const struct tam_range range = tam_interval_range(type, interval);

        tam_text_puts(p->text, spell(p, type, &range.lo).text);
    }
}

static void print_interval(struct printer *p, const struct tam_column *column,
                           const struct tam_interval *interval)
{
    const struct tam_field *type = tam_column_values(column);

    print_column(p, column);
    if (tam_interval_is_point(type, interval)) {
        tam_text_puts(p->text, " = ");
        print_point(p, type, interval);
    } else if (tam_type_is_bytes(type->type) && tam_interval_is_prefix(interval)) {
        tam_text_puts(p->text, " starts with ");
        print_bytes(p, type, interval->start);
    } else {
        if (interval->start.size)
            print_bound(p, type, interval->start, true);
        if (interval->start.size && interval->end.data) {
            tam_text_puts(p->text, " AND ");
            print_column(p, column);
        }
        if (interval->end.data)
            print_bound(p, type, interval->end, false);
    }
}

/* The index-th interval of a set, or of the gaps between its intervals. */
static struct tam_interval part_at(struct tam_set set, size_t index, bool of_gaps)
{
    return of_gaps ? (struct tam_interval){set.intervals[index].end, set.intervals[index + 1].start}
                   : set.intervals[index];
}

static void print_intervals(struct printer *p, const struct tam_column *column, struct tam_set set)
{
    const struct tam_field *type = tam_column_values(column);
    const bool of_gaps = !set.intervals[0].start.size && !set.intervals[set.count - 1].end.data;
    const size_t count = set.count - of_gaps;
    bool is_list = count > 1;

    for (size_t i = 0; i < count; i++) {
        const struct tam_interval part = part_at(set, i, of_gaps);

        is_list &= tam_interval_is_point(type, &part);
    }
    tam_text_puts(p->text, of_gaps ? "NOT (" : "");
    if (is_list) {
        print_column(p, column);
        tam_text_puts(p->text, " IN (");
    }
    for (size_t i = 0; i < TAM_MIN(count, MOST_SHOWN); i++) {
        const struct tam_interval part = part_at(set, i, of_gaps);

        tam_text_puts(p->text, !i ? "" : is_list ? ", " : " OR ");
        if (is_list)
            print_point(p, type, &part);
        else
            print_interval(p, column, &part);
    }
    if (count > MOST_SHOWN)
        tam_text_printf(p->text, " and %zu more", count - MOST_SHOWN);
    tam_text_puts(p->text, is_list ? ")" : "");
    tam_text_puts(p->text, of_gaps ? ")" : "");
}

static const char *verb_of(tamis_op op)
{
    return op == TAMIS_OP_STARTS_WITH ? " starts with "
           : op == TAMIS_OP_ENDS_WITH ? " ends with "
           : op == TAMIS_OP_CONTAINS  ? " contains "
                                      : " LIKE ";
}

static void print_escape(struct printer *p, struct tam_bytes escape)
{
    if (escape.size == 1 && *escape.data == '\\')
        return;
    tam_text_puts(p->text, " ESCAPE ");
    tam_quote(p->text, escape, '\'');
}

static void print_like(struct printer *p, const struct tam_node *node)
{
    const struct tam_field *type = tam_column_values(&node->column);
    const struct tam_like *like = node->like;

    tam_text_puts(p->text, node->negated ? "NOT (" : "");
    print_column(p, &node->column);
    if (like->shape == TAM_LIKE_GENERAL) {
        tam_text_puts(p->text, verb_of(TAMIS_OP_LIKE));
        print_bytes(p, type, like->pattern);
        print_escape(p, like->escape);
    } else {
        tam_text_puts(p->text, verb_of(like->suffix.size ? TAMIS_OP_ENDS_WITH : TAMIS_OP_CONTAINS));
        print_bytes(p, type, like->suffix.size ? like->suffix : like->infix);
    }
    tam_text_puts(p->text, node->negated ? ")" : "");
}

static void print_text_test(struct printer *p, const struct tam_node *node)
{
    /* By whether matches pass, and whether the others do. */
    static const char *const around[2][2][2] = {{{"(", ") IS NULL"}, {"NOT (", ")"}},
                                                {{"", ""}, {"(", ") IS NOT NULL"}}};
    const struct tam_text_test *test = node->text;
    const char *const *ends = around[test->matches_pass][test->others_pass];

    tam_text_puts(p->text, ends[0]);
    if (node->other.depth)
        print_column(p, &node->other);
    else
        tam_quote(p->text, test->subject, '\'');
    tam_text_puts(p->text, verb_of(test->op));
    print_column(p, &node->column);
    print_escape(p, test->escape);
    tam_text_puts(p->text, ends[1]);
}

static void print_pair(struct printer *p, const struct tam_node *node)
{
    static const char *const signs[] = {
        " is unordered with ", " < ", " = ", " <= ", " > ", " <> ", " >= ", " is ordered with "};

    print_column(p, &node->column);
    tam_text_puts(p->text, signs[node->relations % TAM_UNORDERED]);
    print_column(p, &node->other);
}

static TAM_NOINLINE void print_leaf(struct printer *p, const struct tam_node *node)
{
    if (node->kind == TAM_NODE_COMPUTED)
        node = &node->computed->test;
    if (node->kind == TAM_NODE_THRESHOLD) {
        print_column(p, &node->column);
        tam_text_puts(p->text, " is within a threshold");
        return;
    }
    if (node->kind == TAM_NODE_SET && (!node->set.count || tam_set_is_full(node->set))) {
        print_column(p, &node->column);
        tam_text_puts(p->text, node->set.count ? " IS NOT NULL" : " IS NULL");
        return;
    }
    if (node->kind == TAM_NODE_SET)
        print_intervals(p, &node->column, node->set);
    else if (node->kind == TAM_NODE_LIKE)
        print_like(p, node);
    else if (node->kind == TAM_NODE_TEXT)
        print_text_test(p, node);
    else
        print_pair(p, node);
    tam_text_puts(p->text, node->nulls_pass ? ", or null" : "");
}

static void print_node(struct printer *p, const struct tam_node *node, size_t indent)
{
    tam_text_printf(p->text, "%*s", (int)indent, "");
    if (!tam_node_is_junction(node)) {
        print_leaf(p, node);
        tam_text_puts(p->text, "\n");
        return;
    }
    if (!node->n_children) {
        tam_text_puts(p->text, node->kind == TAM_NODE_AND ? "TRUE\n" : "FALSE\n");
        return;
    }

    const size_t shown = indent < DEEPEST_INDENT ? TAM_MIN(node->n_children, MOST_SHOWN) : 0;

    tam_text_puts(p->text, node->kind == TAM_NODE_AND ? "all of\n" : "any of\n");
    for (size_t i = 0; i < shown; i++)
        print_node(p, node->children[i], indent + 2);
    if (shown < node->n_children)
        tam_text_printf(p->text, "%*s%zu more\n", (int)indent + 2, "", node->n_children - shown);
}

void tam_node_print(struct tam_text *text, const struct tam_node *node, size_t indent)
{
    struct printer printer = {.text = text};

    print_node(&printer, node, indent);
}
