/* Decides whether a filter is portable: whether DuckDB, Spark and DataFusion give it the meaning
 * that Tamis does, in a session of any time zone. An engine that rejects the filter outright does
 * not count as disagreeing. The section "Pushdown" of docs/filters.md lists the differences. */
#ifndef TAMIS_FILTER_PLAN_PORTABLE_H
#define TAMIS_FILTER_PLAN_PORTABLE_H

#include "filter/plan/bind.h"

/* Sets *out to whether `expr` is portable. `expr` must bind without an error. Fails only when out
 * of memory. */
TAM_MUST_USE int tam_expr_is_portable(const struct tam_binder *binder, const tamis_expr *expr,
                                      bool *out);

#endif
