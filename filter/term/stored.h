/* Terms that read Arrow arrays: columns, and the values within lists, maps and structs. */
#ifndef TAMIS_FILTER_TERM_STORED_H
#define TAMIS_FILTER_TERM_STORED_H

#include "filter/term/term.h"

/* A result is TAM_TERM_STORED only if its type is a nested one, or another that has no order. Its
 * rows are then those of the values, under any dictionary or runs. */

const struct tam_term *tam_term_of_column(struct tam_maker *m, struct tam_column column);

/* `field` is a child of the struct. */
const struct tam_term *tam_stored_field(struct tam_maker *m, const struct tam_term *x,
                                        const struct tam_field *field);

/* The index counts from 1, or from -1 at the end. NULL if the list has no such item. */
const struct tam_term *tam_stored_item(struct tam_maker *m, const struct tam_term *list,
                                       const struct tam_term *index);

/* The key is of the type of the map's keys: an integer, a string or binary. NULL if it is not
 * there. */
const struct tam_term *tam_stored_value(struct tam_maker *m, const struct tam_term *map,
                                        const struct tam_term *key);

/* Of a list or a map. */
const struct tam_term *tam_stored_length(struct tam_maker *m, const struct tam_term *x);

/* If a TAM_TERM_STORED term is just a column, returns that column. Else NULL. */
const struct tam_column *tam_column_found(const struct tam_term *term);

/* If an exact term is just the stored integers of a column, returns that column. Else NULL. */
const struct tam_column *tam_column_of_term(const struct tam_term *term);

#endif
