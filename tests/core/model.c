/* Random predicates on random batches, against a model that goes a row at a time. Each is made as
 * text and with the builder, and goes through every kind of output in every tier. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "tests/core/expect.h"

/* So that AND is the least of its operands, OR the greatest, and NOT the mirror image. */
enum truth { NO, UNKNOWN, YES };

/* The model holds values as doubles, which is exact for the small ones that it draws. */
static const struct type {
    const char *format;
    size_t width;
    enum { BOOLEAN, SIGNED, UNSIGNED, REAL, HUNDREDTHS, DAYS, SECONDS } kind;
} types[] = {
    {"b", 1, BOOLEAN},  {"c", 1, SIGNED},     {"s", 2, SIGNED},   {"i", 4, SIGNED},
    {"l", 8, SIGNED},   {"C", 1, UNSIGNED},   {"S", 2, UNSIGNED}, {"I", 4, UNSIGNED},
    {"L", 8, UNSIGNED}, {"f", 4, REAL},       {"g", 8, REAL},     {"d:15,2", 16, HUNDREDTHS},
    {"tdD", 4, DAYS},   {"tss:", 8, SECONDS},
};

enum { N_TYPES = TAM_COUNT(types), BATCH_OFFSET = 5, LONGEST_TEXT = 4096 };

struct model {
    uint64_t random;
    size_t rows;
    struct data batch; /* a column of each type, then the numbers of the rows */
    double *values[N_TYPES];
    bool *valid[N_TYPES];
    tamis_float_order order;
    tamis_builder *builder;
};

struct predicate {
    char text[LONGEST_TEXT];
    tamis_expr *expr;
    uint8_t *truth;
};

static size_t draw(struct model *m, size_t n)
{
    return next_random(&m->random) % n;
}

static double draw_value(struct model *m, const struct type *type)
{
    static const double special[] = {NAN, -NAN, INFINITY, -INFINITY, -0.0};
    const double small = (double)draw(m, 13) - 6;

    switch (type->kind) {
    case BOOLEAN:
        return small > 0;
    case UNSIGNED:
        return fabs(small);
    case REAL:
        return draw(m, 4) ? small / 2 : special[draw(m, TAM_COUNT(special))];
    case HUNDREDTHS:
        return small / 4;
    default:
        return small;
    }
}

static void store(uint8_t *to, const struct type *type, double value)
{
    if (type->kind == REAL) {
        memcpy(to, type->width == 4 ? (void *)&(float){(float)value} : &value, type->width);
    } else {
        const tam_int128 integer = (int64_t)(type->kind == HUNDREDTHS ? 100 * value : value);

        memcpy(to, &integer, type->width);
    }
}

/* The column has an offset of its own on top of the batch's, and live values under its nulls. */
static struct data make_column(struct model *m, size_t c)
{
    const size_t offset = draw(m, 70), n = offset + BATCH_OFFSET + m->rows, skipped = n - m->rows;
    const bool has_nulls = draw(m, 4);
    uint8_t *stored = calloc(n, types[c].width);
    double *values = m->values[c] = calloc(n, sizeof *values);
    bool *valid = m->valid[c] = calloc(n, sizeof *valid);

    for (size_t i = 0; i < n; i++) {
        values[i] = draw_value(m, &types[c]);
        valid[i] = !has_nulls || draw(m, 5);
        store(stored + i * types[c].width, &types[c], values[i]);
    }

    const struct data whole = column_of(text("c%zu", c), types[c].format, stored, valid, n);

    memmove(values, values + skipped, m->rows * sizeof *values);
    memmove(valid, valid + skipped, m->rows * sizeof *valid);
    free(stored);
    return slice(whole, offset, n - offset);
}

static void make_batch(struct model *m)
{
    struct data columns[N_TYPES + 1];
    uint32_t *numbers = calloc(BATCH_OFFSET + m->rows, sizeof *numbers);

    for (size_t c = 0; c < N_TYPES; c++)
        columns[c] = make_column(m, c);
    for (size_t i = 0; i < m->rows; i++)
        numbers[BATCH_OFFSET + i] = (uint32_t)i;
    columns[N_TYPES] = column_of("row", "I", numbers, NULL, BATCH_OFFSET + m->rows);
    m->batch = slice(struct_of("", NULL, columns, N_TYPES + 1), BATCH_OFFSET, m->rows);
    free(numbers);
}

/* A column, or else a constant, which is valid or NULL. */
struct operand {
    const char *text;
    tamis_expr *expr;
    const double *values;
    const bool *valid;
    double constant;
    bool is_null;
};

static struct operand column_operand(struct model *m, size_t c)
{
    const char *name = text("c%zu", c);

    return (struct operand){name, tamis_expr_column(m->builder, &name, 1), .values = m->values[c],
                            .valid = m->valid[c]};
}

/* Times are drawn in halves of their unit, around the start of 1970. */
static struct operand time_operand(struct model *m, const struct type *type)
{
    const int halves = (int)draw(m, 25) - 12;
    const int ms = halves * (type->kind == DAYS ? 43200000 : 500);
    const int day = (ms + 7 * 86400000) / 86400000 - 7, in_day = ms - day * 86400000;

    return (struct operand){
        text("TIMESTAMP '%s-%02d %02d:%02d:%02d.%03d'", day < 0 ? "1969-12" : "1970-01",
             day < 0 ? 32 + day : 1 + day, in_day / 3600000, in_day / 60000 % 60,
             in_day / 1000 % 60, in_day % 1000),
        tamis_expr_timestamp(m->builder, ms, TAMIS_UNIT_MILLISECONDS), .constant = halves / 2.0};
}

static struct operand draw_operand(struct model *m, size_t c)
{
    const struct type *type = &types[c];
    const size_t choice = draw(m, 16);
    const int32_t thousandths = ((int32_t)draw(m, 41) - 20) * (draw(m, 2) ? 125 : 500);
    const double value = choice % 2 ? draw_value(m, type) : thousandths / 1000.0;

    if (choice == 0)
        return (struct operand){"NULL", tamis_expr_null(m->builder), .is_null = true};
    if (type->kind == BOOLEAN)
        return (struct operand){value > 0 ? "TRUE" : "FALSE",
                                tamis_expr_bool(m->builder, value > 0), .constant = value > 0};
    if (type->kind >= DAYS)
        return time_operand(m, type);
    if (choice == 2)
        return column_operand(m, 1 + draw(m, N_TYPES - 3));
    if (choice % 2)
        return (struct operand){text("CAST('%g' AS DOUBLE)", value),
                                tamis_expr_double(m->builder, value), .constant = value};
    return (struct operand){text("%g", value), tamis_expr_decimal(m->builder, &thousandths, 4, 3),
                            .constant = value};
}

static bool is_null(const struct operand *x, size_t row)
{
    return x->values ? !x->valid[row] : x->is_null;
}

static enum truth compare(const struct model *m, tamis_op op, const struct operand *x,
                          const struct operand *y, size_t row)
{
    double a = x->values ? x->values[row] : x->constant;
    double b = y->values ? y->values[row] : y->constant;

    if (is_null(x, row) || is_null(y, row))
        return op != TAMIS_OP_NOT_DISTINCT          ? UNKNOWN
               : is_null(x, row) == is_null(y, row) ? YES
                                                    : NO;
    if (m->order == TAMIS_FLOAT_SQL && (isnan(a) || isnan(b))) {
        a = isnan(a) != 0;
        b = isnan(b) != 0;
    }

    const bool results[] = {a == b, a != b, a<b, a <= b, a> b, a >= b, a == b};

    return results[op] ? YES : NO;
}

static void set_text(struct predicate *p, const char *sql)
{
    cr_assert_lt(snprintf(p->text, sizeof p->text, "(%s)", sql), LONGEST_TEXT);
}

static void draw_leaf(struct model *m, struct predicate *p)
{
    static const char *const symbols[] = {"=", "<>", "<", "<=", ">", ">=", "<=>"};
    const size_t c = draw(m, N_TYPES), shape = draw(m, 8);
    const tamis_op op = (tamis_op)draw(m, TAM_COUNT(symbols));
    struct operand x[3];

    x[0] = column_operand(m, c);
    x[1] = draw_operand(m, c);
    x[2] = draw_operand(m, c);

    tamis_expr *const exprs[] = {x[0].expr, x[1].expr, x[2].expr};

    if (shape == 0) {
        set_text(p, text("%s IS NULL", x[0].text));
        p->expr = tamis_expr_unary(m->builder, TAMIS_OP_IS_NULL, x[0].expr);
        for (size_t i = 0; i < m->rows; i++)
            p->truth[i] = is_null(x, i) ? YES : NO;
    } else if (shape == 1) {
        set_text(p, text("%s BETWEEN %s AND %s", x[0].text, x[1].text, x[2].text));
        p->expr = tamis_expr_op(m->builder, TAMIS_OP_BETWEEN, exprs, 3);
        for (size_t i = 0; i < m->rows; i++)
            p->truth[i] =
                TAM_MIN(compare(m, TAMIS_OP_GE, x, x + 1, i), compare(m, TAMIS_OP_LE, x, x + 2, i));
    } else if (shape == 2) {
        set_text(p, text("%s IN (%s, %s)", x[0].text, x[1].text, x[2].text));
        p->expr = tamis_expr_op(m->builder, TAMIS_OP_IN, exprs, 3);
        for (size_t i = 0; i < m->rows; i++)
            p->truth[i] =
                TAM_MAX(compare(m, TAMIS_OP_EQ, x, x + 1, i), compare(m, TAMIS_OP_EQ, x, x + 2, i));
    } else {
        const struct operand *left = &x[shape == 3], *right = &x[shape != 3];

        set_text(p, text("%s %s %s", left->text, symbols[op], right->text));
        p->expr = tamis_expr_binary(m->builder, op, left->expr, right->expr);
        for (size_t i = 0; i < m->rows; i++)
            p->truth[i] = compare(m, op, left, right, i);
    }
}

static void draw_predicate(struct model *m, size_t depth, struct predicate *p)
{
    static const struct {
        const char *before, *after;
        tamis_op op;
        uint8_t truth[3];
    } unary[] = {
        {"NOT ", "", TAMIS_OP_NOT, {YES, UNKNOWN, NO}},
        {"", " IS NULL", TAMIS_OP_IS_NULL, {NO, YES, NO}},
        {"", " IS TRUE", TAMIS_OP_IS_TRUE, {NO, NO, YES}},
        {"", " IS FALSE", TAMIS_OP_IS_FALSE, {YES, NO, NO}},
    };
    const size_t shape = draw(m, 10);

    if (!depth) {
        draw_leaf(m, p);
        return;
    }
    draw_predicate(m, depth - 1, p);
    if (shape < TAM_COUNT(unary)) {
        set_text(p, text("%s%s%s", unary[shape].before, p->text, unary[shape].after));
        p->expr = tamis_expr_unary(m->builder, unary[shape].op, p->expr);
        for (size_t i = 0; i < m->rows; i++)
            p->truth[i] = unary[shape].truth[p->truth[i]];
        return;
    }

    struct predicate q = {.truth = calloc(m->rows + 1, 1)};
    const bool both = shape % 2;

    draw_predicate(m, draw(m, depth), &q);
    set_text(p, text("%s %s %s", p->text, both ? "AND" : "OR", q.text));
    p->expr = tamis_expr_binary(m->builder, both ? TAMIS_OP_AND : TAMIS_OP_OR, p->expr, q.expr);
    for (size_t i = 0; i < m->rows; i++)
        p->truth[i] = both ? TAM_MIN(p->truth[i], q.truth[i]) : TAM_MAX(p->truth[i], q.truth[i]);
    free(q.truth);
}

/* What one run should give. Every buffer has just the size that the interface promises. */
struct answer {
    const char *where;
    uint8_t *selection, *bitmap;
    uint32_t *indices;
    size_t count;
};

static struct answer answer_of(struct model *m, const struct predicate *p, bool with_selection)
{
    const size_t bytes = TAM_MAX((m->rows + 7) / 8, 1), sparseness = 1 + draw(m, 2) * 20;
    struct answer answer = {p->text, with_selection ? calloc(bytes, 1) : NULL, calloc(bytes, 1),
                            calloc(m->rows + 1, sizeof(uint32_t)), 0};

    for (size_t i = 0; with_selection && i < bytes; i++)
        answer.selection[i] = draw(m, sparseness) ? 0 : (uint8_t)draw(m, 256);
    for (size_t i = 0; i < m->rows; i++) {
        if (p->truth[i] == YES && (!with_selection || tam_bit(answer.selection, i))) {
            answer.bitmap[i / 8] |= 1 << i % 8;
            answer.indices[answer.count++] = (uint32_t)i;
        }
    }
    return answer;
}

static void check_bitmap(const struct model *m, tamis_filter *filter, const struct answer *answer)
{
    const size_t bytes = (m->rows + 7) / 8;
    uint8_t *bitmap = memset(malloc(TAM_MAX(bytes, 1)), 0xa5, bytes);
    tamis_error error;

    if (answer->selection)
        OK(tamis_filter_refine(filter, &m->batch.array, memcpy(bitmap, answer->selection, bytes),
                               &error));
    else
        OK(tamis_filter_mask(filter, &m->batch.array, bitmap, &error));
    cr_assert(!memcmp(bitmap, answer->bitmap, bytes), "the bitmap of %s", answer->where);
    free(bitmap);
}

static void check_indices(const struct model *m, tamis_filter *filter, const struct answer *answer)
{
    uint32_t *indices = malloc(TAM_MAX(m->rows, 1) * sizeof *indices);
    tamis_error error;
    int64_t count;

    OK(tamis_filter_indices(filter, &m->batch.array, answer->selection, indices, &count, &error));
    cr_assert((size_t)count == answer->count &&
                  !memcmp(indices, answer->indices, answer->count * 4),
              "the indices of %s", answer->where);
    free(indices);
}

static void mark_released(struct ArrowArray *array)
{
    array->release = NULL;
}

/* The numbers of all rows, and the values of some. */
static void check_batch(struct model *m, tamis_filter *filter, const struct answer *answer)
{
    struct ArrowArray lent = m->batch.array, out;
    tamis_error error;

    lent.release = mark_released;
    if (draw(m, 2))
        OK(tamis_filter_consume(filter, &lent, answer->selection, &out, &error));
    else
        OK(tamis_filter_apply_selected(filter, &lent, answer->selection, &out, &error));

    const struct ArrowArray *numbers = out.children[N_TYPES];

    cr_assert((size_t)out.length == answer->count && !out.offset &&
                  !memcmp((const uint32_t *)numbers->buffers[1] + numbers->offset, answer->indices,
                          answer->count * 4),
              "the batch of %s", answer->where);
    for (size_t i = answer->count; i; i /= 2)
        cr_assert_str_eq(show_row(&m->batch.schema, &out, i - 1),
                         show_row(&m->batch.schema, &m->batch.array, answer->indices[i - 1]));
    out.release(&out);
}

static void check_predicate(struct model *m)
{
    struct predicate p = {.truth = calloc(m->rows + 1, 1)};
    tamis_error error;

    m->order = draw(m, 2) ? TAMIS_FLOAT_SQL : TAMIS_FLOAT_IEEE;
    OK(tamis_builder_new(&m->builder, &error));
    draw_predicate(m, draw(m, 5), &p);

    struct answer answer = answer_of(m, &p, draw(m, 2));

    for (tamis_isa isa = next_isa(0); isa; isa = next_isa(isa)) {
        const tamis_filter_options options = {sizeof options, isa, .float_order = m->order};
        tamis_filter *from_text = compile(&m->batch, p.text, options), *built;

        OK(tamis_filter_compile_expr(&m->batch.schema, m->builder, p.expr, &options, &built,
                                     &error));
        check_bitmap(m, from_text, &answer);
        check_indices(m, built, &answer);
        check_batch(m, from_text, &answer);
        tamis_filter_free(from_text);
        tamis_filter_free(built);
    }
    tamis_builder_free(m->builder);
    free(p.truth);
    free(answer.selection);
    free(answer.bitmap);
    free(answer.indices);
}

static void check_predicates(size_t rows, size_t n_predicates)
{
    struct model m = {.random = rows, .rows = rows};

    make_batch(&m);
    for (size_t i = 0; i < n_predicates; i++)
        check_predicate(&m);
    for (size_t c = 0; c < N_TYPES; c++) {
        free(m.values[c]);
        free(m.valid[c]);
    }
    data_free(&m.batch);
}

Test(model, short_batches)
{
    static const size_t lengths[] = {0, 1, 7, 15, 16, 17, 63, 64, 65, 79, 80, 128, 200, 1024};

    for (size_t i = 0; i < TAM_COUNT(lengths); i++)
        check_predicates(lengths[i], 80);
}

/* A filter works on 16,384 rows at a time, and reorders its conjuncts in between. */
Test(model, long_batches)
{
    check_predicates(16384, 10);
    check_predicates(16384 + 9, 20);
    check_predicates(3 * 16384 + 777, 20);
}
