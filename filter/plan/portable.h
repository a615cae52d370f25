/* Whether DuckDB, Spark and DataFusion give a filter the meaning that Tamis does, whatever the time
 * zone of their session. An engine that refuses a spelling does not count against it. The section
 * "Pushdown" of docs/filters.md lists the differences. */
#ifndef TAMIS_FILTER_PLAN_PORTABLE_H
#define TAMIS_FILTER_PLAN_PORTABLE_H

#include "filter/plan/bind.h"

/* For an expression that binds. Fails only for lack of memory. */
TAM_MUST_USE int tam_expr_is_portable(const struct tam_binder *binder, const tamis_expr *expr,
                                      bool *out);

#endif
