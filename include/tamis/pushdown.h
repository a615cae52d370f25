/* Splits a WHERE clause in two: the pushed part, which Tamis evaluates exactly, and the residual,
 * which the engine must evaluate. The clause is cut into conjuncts, the operands of its top-level
 * ANDs, and each goes to one part. A row passes the clause when it passes both parts.
 * docs/filters.md has the rules. */
#ifndef TAMIS_PUSHDOWN_H
#define TAMIS_PUSHDOWN_H

#include <tamis/filter.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A clause that has been split. It is immutable, so threads may share it. Pointers obtained from it
 * are valid until it is freed. */
typedef struct tamis_pushdown tamis_pushdown;

typedef enum tamis_pushdown_part { TAMIS_PART_PUSHED, TAMIS_PART_RESIDUAL } tamis_pushdown_part;

/* Which conjuncts to push, among those that Tamis can evaluate. */
typedef enum tamis_pushdown_scope {
    /* Only those that mean the same in DuckDB, Spark and DataFusion as in Tamis, whatever the
     * session's time zone. */
    TAMIS_PUSH_PORTABLE,
    /* All of them. Use this if the clause is meant exactly as docs/filters.md defines it. A
     * conjunct with `?` still goes to the residual, as the parts would number those anew. */
    TAMIS_PUSH_ALL,
} tamis_pushdown_scope;

/* Splits `where` for a table of `schema`. Pass the same `options` that the pushed part will be
 * compiled with.
 *
 * SQL that Tamis does not know, or a name that the schema lacks, is not an error: that conjunct
 * goes to the residual. Returns EINVAL for text that no engine would accept, such as unbalanced
 * brackets or a missing operand. Returns EOVERFLOW beyond the limits of a filter. */
TAMIS_API int tamis_pushdown_new_scoped(const struct ArrowSchema *schema, const char *where,
                                        const tamis_filter_options *options,
                                        tamis_pushdown_scope scope, tamis_pushdown **out,
                                        tamis_error *error);

/* Calls tamis_pushdown_new_scoped() with TAMIS_PUSH_PORTABLE. */
TAMIS_API int tamis_pushdown_new(const struct ArrowSchema *schema, const char *where,
                                 const tamis_filter_options *options, tamis_pushdown **out,
                                 tamis_error *error);

/* Returns the SQL of one part, or NULL if the part is empty. Its conjuncts are joined by AND. Each
 * keeps its original text, except that Unicode spaces between words become ASCII spaces. */
TAMIS_API const char *tamis_pushdown_sql(const tamis_pushdown *pushdown, tamis_pushdown_part part);

/* Returns the names of the top-level columns that one part needs, in schema order and without
 * duplicates, and sets *n_columns to their number. The list for the residual may include columns
 * that it does not need. Never returns NULL. */
TAMIS_API const char *const *tamis_pushdown_columns(const tamis_pushdown *pushdown,
                                                    tamis_pushdown_part part, size_t *n_columns);

TAMIS_API void tamis_pushdown_free(tamis_pushdown *pushdown);

/* For an engine that has expression trees: sets pushed[i] to whether conjuncts[i] would be pushed.
 * The AND of those then compiles with the same options. A conjunct may be NULL, as when the engine
 * or the builder could not make it, and is then not pushed; see tamis_builder_recover(). */
TAMIS_API int tamis_pushdown_conjuncts(const struct ArrowSchema *schema,
                                       const tamis_builder *builder, tamis_expr *const *conjuncts,
                                       size_t n_conjuncts, const tamis_filter_options *options,
                                       tamis_pushdown_scope scope, bool *pushed,
                                       tamis_error *error);

#ifdef __cplusplus
}
#endif

#endif
