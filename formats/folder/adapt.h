/* Converts the arrays of one file to the schema that several files share. No value changes. */
#ifndef TAMIS_FORMATS_FOLDER_ADAPT_H
#define TAMIS_FORMATS_FOLDER_ADAPT_H

#include "arrow/match.h"
#include "arrow/select.h"

/* These functions tell which conversions exist. A dictionary's codes and values convert apart. */

static inline bool tam_is_same_type(const struct tam_field *a, const struct tam_field *b)
{
    return !tam_match_types(a, b, NULL);
}

/* Whether numbers, or times, of one kind convert. A value that does not fit is an error. */
bool tam_can_cast(const struct tam_field *from, const struct tam_field *to);

/* Whether both are strings, or both binary values, in any layouts. */
bool tam_can_copy_strings(const struct tam_field *from, const struct tam_field *to);

/* Whether both are structs, maps, or lists that differ at most in the width of their offsets. */
bool tam_can_adapt_children(const struct tam_field *from, const struct tam_field *to);

/* Whether a file that lacks the field can give nulls for it. */
bool tam_can_be_absent(const struct tam_field *field);

/* The values that fields have in a file that lacks them. Any other field has nulls. */
struct tam_fills {
    struct tam_fill {
        size_t id; /* as in tam_field */
        struct tam_bytes value;
    } * items;
    size_t count;
};

/* Returns the value of a field in a file that lacks it. Its `data` is NULL for nulls. */
struct tam_bytes tam_fill_of(struct tam_fills fills, const struct tam_field *field);

/* Flags in `stored` the fields of `from` that give those of `to` which are flagged in `wanted`.
 * Both lists start at their field. `stored` starts as zeros. */
TAM_MUST_USE int tam_adapt_wanted(const struct tam_field *from, const struct tam_field *to,
                                  const uint8_t *wanted, uint8_t *stored, tamis_error *error);

/* Converts the wanted fields of an array, which selector->owner keeps alive. EINVAL if there is no
 * such conversion, or if a value does not fit. The caller releases *out, also after a failure. Only
 * the whole of it may be kept: its children cannot be moved out.
 *
 * `fills` is NULL unless `to` is of a table's own schema. There a date may become a timestamp. */
TAM_MUST_USE int tam_adapt(const struct tam_selector *selector, const struct tam_field *from,
                           const struct tam_field *to, const uint8_t *wanted,
                           const struct tam_fills *fills, const struct ArrowArray *array,
                           struct ArrowArray *out);

/* Makes an array of n copies of a boolean, a value of fixed width or a string. If its `data` is
 * NULL they are nulls, of any type that can be absent. The caller releases *out, also after a
 * failure. */
TAM_MUST_USE int tam_repeat(const struct tam_selector *selector, const struct tam_field *type,
                            struct tam_bytes value, size_t n, struct ArrowArray *out);

#endif
