/* Splits a WHERE clause into the part that Tamis evaluates exactly and a residual for the engine.
 * A row passes the clause when it passes both. docs/filters.md has the rules. */
#ifndef TAMIS_PUSHDOWN_H
#define TAMIS_PUSHDOWN_H

#include <tamis/filter.h>

#ifdef __cplusplus
extern "C" {
#endif

/* It never changes, so threads may share it. What it returns lasts until it is freed. */
typedef struct tamis_pushdown tamis_pushdown;

typedef enum tamis_pushdown_part { TAMIS_PART_PUSHED, TAMIS_PART_RESIDUAL } tamis_pushdown_part;

/* Which of the conjuncts that Tamis can evaluate are pushed. */
typedef enum tamis_pushdown_scope {
    /* Those that DuckDB, Spark and DataFusion read as Tamis does, in a session of any time zone. */
    TAMIS_PUSH_PORTABLE,
    /* All of them, for a caller that means by the clause what docs/filters.md says. */
    TAMIS_PUSH_ALL,
} tamis_pushdown_scope;

/* SQL that Tamis does not know, or a name that the schema lacks, is no failure: it is residual.
 * EINVAL for what no engine would take, such as unbalanced text or a missing operand; EOVERFLOW
 * past the limits of a filter. `options` are those that the pushed part is to be compiled with. */
TAMIS_API int tamis_pushdown_new_scoped(const struct ArrowSchema *schema, const char *where,
                                        const tamis_filter_options *options,
                                        tamis_pushdown_scope scope, tamis_pushdown **out,
                                        tamis_error *error);

/* tamis_pushdown_new_scoped() with TAMIS_PUSH_PORTABLE. */
TAMIS_API int tamis_pushdown_new(const struct ArrowSchema *schema, const char *where,
                                 const tamis_filter_options *options, tamis_pushdown **out,
                                 tamis_error *error);

/* The part's conjuncts as they were written, but with plain spaces, joined by AND; NULL if it has
 * none. */
TAMIS_API const char *tamis_pushdown_sql(const tamis_pushdown *pushdown, tamis_pushdown_part part);

/* The names of the top-level columns that the part needs, each once, in the schema's order. Those
 * of the residual may be more than it needs. Never NULL. */
TAMIS_API const char *const *tamis_pushdown_columns(const tamis_pushdown *pushdown,
                                                    tamis_pushdown_part part, size_t *n_columns);

TAMIS_API void tamis_pushdown_free(tamis_pushdown *pushdown);

#ifdef __cplusplus
}
#endif

#endif
