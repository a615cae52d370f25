/* Removes CASE and COALESCE from a test. `CASE WHEN c THEN a ELSE b END < 5` is `a < 5` where c is
 * TRUE, and `b < 5` elsewhere. So each value is computed only for the rows that choose it, and
 * zones can judge the parts. */
#ifndef TAMIS_FILTER_PLAN_CHOICE_H
#define TAMIS_FILTER_PLAN_CHOICE_H

#include "filter/plan/bind.h"

/* Whether it is a choice, or has one among its computed operands. */
bool tam_has_choice(const tamis_expr *expr);

/* Returns an equal expression with one condition less in that choice, or NULL if `rewrites` failed.
 */
const tamis_expr *tam_lift_choice(const struct tam_binder *b, tamis_builder *rewrites,
                                  const tamis_expr *expr);

#endif
