/* Reads arrays. */
#include <stdarg.h>
#include <stdio.h>

#include "base/bits.h"
#include "tests/core/data.h"
#include "tests/core/layout.h"

/* The place for a new text: that of the oldest, which is freed. */
static char **next_text(void)
{
    static _Thread_local char *texts[32];
    static _Thread_local size_t count;
    char **slot = &texts[count++ % TAM_COUNT(texts)];

    free(*slot);
    *slot = NULL;
    return slot;
}

const char *text(const char *format, ...)
{
    char **slot = next_text();
    va_list args;

    va_start(args, format);
    if (vasprintf(slot, format, args) < 0)
        abort();
    va_end(args);
    return *slot;
}

static void print_integer(FILE *to, const uint8_t *value, size_t width, bool is_signed)
{
    const bool negative = is_signed && value[width - 1] >> 7;
    uint64_t limbs[4];
    char digits[80], *first = digits + sizeof digits;

    memset(limbs, negative ? 0xff : 0, sizeof limbs);
    memcpy(limbs, value, width);
    if (negative)
        tam_limbs_negate(limbs, 4);
    do
        *--first = (char)('0' + tam_limbs_divide(limbs, tam_limbs_used(limbs, 4), 10));
    while (limbs[0] | limbs[1] | limbs[2] | limbs[3]);
    fprintf(to, "%s%.*s", negative ? "-" : "", (int)(digits + sizeof digits - first), first);
}

static void print_bytes(FILE *to, const void *bytes, size_t start, size_t size)
{
    fwrite(size ? (const char *)bytes + start : "''", 1, size ? size : 2, to);
}

static void print_flat(FILE *to, const char *format, const void **buffers, size_t slot)
{
    if (*format == 'b') {
        fputc(tam_bit(buffers[1], slot) ? 'T' : 'F', to);
        return;
    }

    const size_t width = width_of(format);
    const uint8_t *value = (const uint8_t *)buffers[1] + slot * width;
    union {
        float narrow;
        double real;
        uint32_t view[4];
    } as;

    memcpy(&as, value, TAM_MIN(width, sizeof as));
    if (*format == 'v' && as.view[0] > 12)
        print_bytes(to, buffers[2 + as.view[2]], as.view[3], as.view[0]);
    else if (*format == 'v')
        print_bytes(to, value, 4, as.view[0]);
    else if (is_string(format))
        print_bytes(to, buffers[2], tam_load_uint(value, 0, width),
                    tam_load_uint(value, 1, width) - tam_load_uint(value, 0, width));
    else if (*format == 'w')
        print_bytes(to, value, 0, width);
    else if (*format == 'f' || *format == 'g')
        fprintf(to, "%.17g", *format == 'f' ? as.narrow : as.real);
    else
        print_integer(to, value, width, !strchr("CSILe", *format));
}

static bool is_null(const struct ArrowSchema *schema, const struct ArrowArray *array, size_t row)
{
    return *schema->format == 'n' || (array->n_buffers && array->buffers[0] &&
                                      !tam_bit(array->buffers[0], (size_t)array->offset + row));
}

static void print_row(FILE *to, const struct ArrowSchema *schema, const struct ArrowArray *array,
                      size_t row)
{
    const char *format = schema->format;
    const size_t slot = (size_t)array->offset + row, width = width_of(format);

    if (row >= (size_t)array->length)
        cr_assert_fail("'%s' has no row %zu", schema->name, row);
    if (is_null(schema, array, row)) {
        fputc('_', to);
    } else if (schema->dictionary) {
        print_row(to, schema->dictionary, array->dictionary,
                  tam_load_uint(array->buffers[1], slot, width));
    } else if (*format != '+') {
        print_flat(to, format, array->buffers, slot);
    } else if (format[1] == 'r') {
        const struct ArrowArray *ends = array->children[0];
        size_t run = 0;

        while (tam_load_uint(ends->buffers[1], (size_t)ends->offset + run, 4) <= slot)
            run++;
        print_row(to, schema->children[1], array->children[1], run);
    } else if (format[1] == 's') {
        fputc('{', to);
        for (int64_t i = 0; i < schema->n_children; i++) {
            fputs(i ? "," : "", to);
            print_row(to, schema->children[i], array->children[i], slot);
        }
        fputc('}', to);
    } else {
        const bool fixed = format[1] == 'w';
        const size_t start = fixed ? slot * width : tam_load_uint(array->buffers[1], slot, width);
        const size_t end =
            fixed ? start + width : tam_load_uint(array->buffers[1], slot + 1, width);

        fputc('[', to);
        for (size_t i = start; i < end; i++) {
            fputs(i > start ? "," : "", to);
            print_row(to, schema->children[0], array->children[0], i);
        }
        fputc(']', to);
    }
}

static const char *show_rows(const struct ArrowSchema *schema, const struct ArrowArray *array,
                             size_t start, size_t end)
{
    char **slot = next_text();
    size_t size;
    FILE *to = open_memstream(slot, &size);

    for (size_t row = start; row < end; row++) {
        fputs(row > start ? " " : "", to);
        print_row(to, schema, array, row);
    }
    fclose(to);
    return *slot;
}

const char *show_row(const struct ArrowSchema *schema, const struct ArrowArray *array, size_t row)
{
    return show_rows(schema, array, row, row + 1);
}

static void check_shape(const struct ArrowSchema *schema, const struct ArrowArray *array)
{
    int64_t nulls = 0;

    for (size_t row = 0; row < (size_t)array->length; row++)
        nulls += is_null(schema, array, row);
    if (!array->release || array->n_children != schema->n_children)
        cr_assert_fail("'%s' is released, or has the wrong children", schema->name);
    if (array->null_count != -1 && array->null_count != nulls)
        cr_assert_fail("'%s' has the wrong null count", schema->name);
    for (int64_t i = 0; i < schema->n_children; i++)
        check_shape(schema->children[i], array->children[i]);
    if (schema->dictionary)
        check_shape(schema->dictionary, array->dictionary);
}

const char *show(const struct ArrowSchema *schema, const struct ArrowArray *array)
{
    check_shape(schema, array);
    return show_rows(schema, array, 0, (size_t)array->length);
}
