/* Tests of the items of a list: list_contains(), array_has_any() and array_has_all(). The items of
 * many rows are tested together, as a column of their own. As in DuckDB and DataFusion, an item
 * that is NULL equals nothing. */
#ifndef TAMIS_FILTER_PLAN_ITEMS_H
#define TAMIS_FILTER_PLAN_ITEMS_H

#include "filter/plan/bind.h"

bool tam_is_item_test(const tamis_expr *call);

/* Returns a boolean term. A failure is left in the maker. */
const struct tam_term *tam_item_test(const struct tam_binder *b, const tamis_expr *call);

#endif
