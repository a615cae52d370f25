/* A filter after binding to a schema, as a tree of nodes. Three-valued logic has been removed: each
 * node stands for the set of rows that pass it. NOT has been pushed into the leaves, and each leaf
 * says whether its nulls pass. */
#ifndef TAMIS_FILTER_PLAN_NODE_H
#define TAMIS_FILTER_PLAN_NODE_H

#include <tamis/filter.h>

#include "arrow/column.h"
#include "filter/value/like.h"
#include "filter/value/set.h"

/* How one value stands to another. A comparison is the set of those that make it true. */
enum tam_relation {
    TAM_LESS = 1,
    TAM_EQUAL = 2,
    TAM_GREATER = 4,
    TAM_UNORDERED = 8, /* a NaN, in IEEE order */
    TAM_ANY_RELATION = 15,
};

enum tam_node_kind {
    TAM_NODE_AND,  /* of its children; so without any, TRUE */
    TAM_NODE_OR,   /* without any, FALSE */
    TAM_NODE_SET,  /* the value is in `set`. Null tests, on any type, have all values or none. */
    TAM_NODE_LIKE, /* it matches a constant pattern that no set describes */
    TAM_NODE_PAIR, /* two columns are in one of `relations` */
    TAM_NODE_TEXT, /* a string test whose pattern is a column */
    /* One of those, on computed operands. `column` is what they read, if that is only one. */
    TAM_NODE_COMPUTED,
    TAM_NODE_THRESHOLD, /* a set that may shrink at any time; see threshold.h */
};

struct tam_node {
    enum tam_node_kind kind;
    bool nulls_pass;
    struct tam_column column, other;
    union {
        struct {
            struct tam_node **children;
            size_t n_children;
        };
        struct tam_set set;
        struct {
            const struct tam_like *like;
            bool negated;
        };
        unsigned relations;
        const struct tam_text_test *text;
        const struct tam_computed *computed;
        struct tamis_threshold *threshold;
    };

    /* Filled in by tam_program_compile(). */
    const struct tam_method *method;               /* sets of any type but strings */
    const struct tam_string_method *string_method; /* sets of strings */
    bool takes_codes;      /* sets and LIKE: the column is a plain one with only structs above it */
    bool flat;             /* pairs: neither column has a dictionary or runs */
    float cost, pass_rate; /* guesses, for one row */
    size_t state; /* in an evaluator: a junction's first edge, or a leaf's first dictionary */
    size_t
        symbols; /* in an evaluator: the verdicts on FSST symbols, if a string test takes codes */
};

/* `subject` is tested against the pattern in the node's `column`. It is the node's `other` column,
 * or else a constant. */
struct tam_text_test {
    tamis_op op;
    struct tam_bytes subject, escape;
    bool by_code_point, matches_pass, others_pass;
};

static inline bool tam_node_is_junction(const struct tam_node *node)
{
    return node->kind == TAM_NODE_AND || node->kind == TAM_NODE_OR;
}

static inline bool tam_node_is_constant(const struct tam_node *node)
{
    return tam_node_is_junction(node) && !node->n_children;
}

#endif
