/* A made-up year of orders, in date order: a source that computes its rows as they are read. */
#ifndef TAMIS_DEMO_ORDERS_H
#define TAMIS_DEMO_ORDERS_H

#include <tamis/source.h>

enum { ORDER_COUNT = 2000000 };

int open_orders(tamis_source **out, tamis_error *error);

#endif
