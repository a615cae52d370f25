#include "zonemap/measure.h"

#include "arrow/strings.h"
#include "base/mask.h"
#include "filter/plan/compare.h"

/* The most rows measured at once, and the largest dictionary whose codes are counted. Both bound
 * what is kept on the stack. */
enum { PIECE_ROWS = 32768, MOST_CODES = 4096 };

_Static_assert(PIECE_ROWS <= UINT16_MAX, "a code's count fits 16 bits");

/* Up to PIECE_ROWS rows of one zone. */
struct piece {
    const struct tamis_kernels *kernels;
    const struct tam_field *type;
    struct tam_zone zone;
    struct tam_extremes extremes; /* what the bounds may point to */
    uint64_t valid[PIECE_ROWS / 64];
};

/* Descends through structs, dictionaries and runs to a row's value. False if it meets a null. */
static bool find_value(struct tam_descent at, struct tam_cell *cell)
{
    size_t row = at.slot - (size_t)at.array->offset;

    for (; tam_cell_find(at.field, at.array, row, cell); at.n_steps--) {
        if (!at.n_steps)
            return true;
        at.field = *at.steps++;
        at.array = cell->array->children[at.field->position];
        row = cell->slot;
    }
    return false;
}

/* Takes in one value that stands for `weight` rows. */
static void add_value(struct piece *piece, struct tam_descent at, size_t weight)
{
    struct tam_cell cell;

    if (!find_value(at, &cell)) {
        piece->zone.null_count += (int64_t)weight;
        return;
    }

    const struct tam_bytes value = tam_cell_value(&cell);

    if (tam_value_is_nan(piece->type, value))
        piece->zone.nan_count += (int64_t)weight;
    else
        tam_zone_widen(piece->type, &piece->zone, value, value);
}

/* The remainder keeps a corrupt code inside `uses`. */
static TAM_INLINE void count_codes(uint16_t *uses, const uint8_t *codes, size_t start, size_t end,
                                   size_t width)
{
    for (size_t i = start; i < end; i++)
        uses[tam_load_uint(codes, i, width) % MOST_CODES]++;
}

static void measure_few_codes(struct piece *piece, struct tam_descent at, size_t n)
{
    const uint8_t *codes = tam_value_at(at.field, at.array, at.slot);
    const size_t size = (size_t)at.array->dictionary->length;
    uint16_t uses[MOST_CODES] = {0};

    for (size_t start, end = 0; tam_next_run(piece->valid, n, &start, &end);) {
        if (at.field->width == 1)
            count_codes(uses, codes, start, end, 1);
        else if (at.field->width == 4)
            count_codes(uses, codes, start, end, 4);
        else
            count_codes(uses, codes, start, end, at.field->width);
    }
    for (size_t code = 0; code < size; code++)
        if (uses[code])
            add_value(piece, tam_descent_decode(at, code), uses[code]);
}

static void measure_codes(struct piece *piece, struct tam_descent at, size_t n)
{
    const size_t size = (size_t)at.array->dictionary->length;

    if (size <= TAM_MIN(n, MOST_CODES) && n >= MOST_CODES / 16) {
        measure_few_codes(piece, at, n);
        return;
    }
    for (size_t i = tam_next_set(piece->valid, 0, n); i < n;
         i = tam_next_set(piece->valid, i + 1, n))
        add_value(piece,
                  tam_descent_decode(at, (size_t)tam_int_at(at.field, at.array, at.slot + i)), 1);
}

static void measure_runs(struct piece *piece, struct tam_descent at, size_t n)
{
    for (size_t run = tam_run_at(at.field, at.array, at.slot), start = 0; start < n; run++) {
        const size_t end = TAM_MIN(tam_run_end(at.field, at.array, run) - at.slot, n);
        const size_t weight = piece->kernels->bitmap.count(piece->valid, start, end - start);

        if (weight)
            add_value(piece, tam_descent_decode(at, run), weight);
        start = end;
    }
}

static void measure_bits(struct piece *piece, struct tam_descent at, size_t n)
{
    static const uint8_t truths[] = {0, 1};
    const size_t n_valid = n - (size_t)piece->zone.null_count;

    if (!n_valid)
        return;
    piece->kernels->bitmap.logic[TAM_AND](piece->valid, at.array->buffers[1], at.slot, n);

    const size_t n_true = piece->kernels->bitmap.count(piece->valid, 0, n);

    piece->zone.min = (struct tam_bytes){&truths[n_true == n_valid], 1};
    piece->zone.max = (struct tam_bytes){&truths[n_true > 0], 1};
}

static void measure_strings(struct piece *piece, struct tam_descent at, size_t n)
{
    const size_t first = tam_next_set(piece->valid, 0, n);

    if (first == n)
        return;

    const struct tam_strings strings = tam_strings_at(at.field, at.array, at.slot, n);
    struct tam_bytes min = tam_bytes_at(at.field, at.array, at.slot + first), max = min;

    piece->kernels->strings.minmax(&min, &max, &strings, piece->valid, n);
    tam_zone_widen(piece->type, &piece->zone, min, max);
}

static void measure_numbers(struct piece *piece, struct tam_descent at, const void *validity,
                            size_t offset, size_t n)
{
    const size_t width = at.field->width;
    struct tam_extremes *found = &piece->extremes;

    piece->kernels->minmax.numbers[tam_order_of(at.field)][tam_width_of(width)](
        found, tam_value_at(at.field, at.array, at.slot), validity, offset, n);
    piece->zone.null_count = (int64_t)found->null_count;
    piece->zone.nan_count = (int64_t)found->nan_count;
    if (found->null_count + found->nan_count < n) {
        piece->zone.min = (struct tam_bytes){(const uint8_t *)&found->min, width};
        piece->zone.max = (struct tam_bytes){(const uint8_t *)&found->max, width};
    }
}

static bool holds_numbers(const struct tam_descent *at)
{
    return !at->n_steps && !tam_descent_is_encoded(at) && at->field->layout == TAM_LAYOUT_FIXED &&
           !tam_type_is_bytes(at->field->type);
}

static void measure_piece(struct piece *piece, struct tam_descent at, size_t n)
{
    if (holds_numbers(&at)) {
        measure_numbers(piece, at, tam_validity(at.field, at.array), at.slot, n);
        return;
    }

    tam_mask_fill(piece->valid, n);
    do {
        const void *validity = tam_validity(at.field, at.array);

        if (validity)
            piece->kernels->bitmap.logic[TAM_AND](piece->valid, validity, at.slot, n);
    } while (tam_descend(&at));
    piece->zone.null_count = (int64_t)(n - piece->kernels->bitmap.count(piece->valid, 0, n));

    if (holds_numbers(&at))
        measure_numbers(piece, at, piece->zone.null_count ? piece->valid : NULL, 0, n);
    else if (at.field->dictionary)
        measure_codes(piece, at, n);
    else if (at.field->layout == TAM_LAYOUT_RUN_END)
        measure_runs(piece, at, n);
    else if (at.field->layout == TAM_LAYOUT_BITS)
        measure_bits(piece, at, n);
    else
        measure_strings(piece, at, n);
}

int tam_measure(const struct tamis_kernels *kernels, const struct tam_column *column,
                struct tam_column_rows rows, int64_t rows_per_zone, struct tam_zone_list *zones,
                tamis_error *error)
{
    struct piece piece;

    piece.kernels = kernels;
    piece.type = tam_column_values(column);
    for (size_t done = 0, n; done < rows.length; done += n) {
        const int64_t start = rows.fragment_row + (int64_t)done;
        const size_t left_in_zone = (size_t)(rows_per_zone - start % rows_per_zone);

        n = TAM_MIN(TAM_MIN(rows.length - done, left_in_zone), PIECE_ROWS);
        piece.zone = (struct tam_zone){.start = start, .length = (int64_t)n};
        measure_piece(&piece, tam_descent_begin(column, rows.array, rows.start + done), n);
        TAM_TRY(tam_zone_extend(zones, &piece.zone, rows_per_zone, error));
    }
    return 0;
}
