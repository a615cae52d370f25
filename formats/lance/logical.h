/* Parses the strings by which Lance names types, such as `fixed_size_list:float:128`. */
#ifndef TAMIS_FORMATS_LANCE_LOGICAL_H
#define TAMIS_FORMATS_LANCE_LOGICAL_H

#include "arrow/field.h"

/* Gives a field, whose listed children are in place, its format, and the item or the dictionary
 * that the type spells out. ENOTSUP for an unknown type. `depth` is the field's in the schema. */
TAM_MUST_USE int tam_lance_type_parse(struct tam_arena *arena, const char *type, int depth,
                                      struct tam_field *field, tamis_error *error);

#endif
