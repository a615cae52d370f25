/* Prints a bound filter as text, for tamis_scan_explain(). */
#ifndef TAMIS_FILTER_PLAN_PRINT_H
#define TAMIS_FILTER_PLAN_PRINT_H

#include "filter/plan/node.h"

/* Appends a line for each test, in the order in which they are first tried. Long lists and deep
 * trees are cut short. */
void tam_node_print(struct tam_text *text, const struct tam_node *node, size_t indent);

#endif
