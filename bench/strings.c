/* The input holds the offsets or views, whose width is the variant, and then the data. */
#include <errno.h>
#include <stdlib.h>

#include "bench/bench.h"
#include "kernels/string_table.h"

enum { TILE_ROWS = 16384, LISTED = 1000, CODE_BYTES = 4, TEXT_BYTES = 25 };

struct state {
    struct tam_strings strings;
    const void *buffer;
    int64_t buffer_size;
    struct tam_bytes listed[LISTED];
    const struct tam_string_table *table;
    uint64_t mask[TILE_ROWS / 64];
    uint64_t table_room[];
};

#define BYTES(literal)                                                                             \
    {                                                                                              \
        (const uint8_t *)(literal), sizeof(literal) - 1                                            \
    }

static const struct tam_bytes codes[] = {BYTES("MAIL"),   BYTES("SHIP"), BYTES("AIR"),
                                         BYTES("FOB"),    BYTES("RAIL"), BYTES("TRUCK"),
                                         BYTES("REG AIR")};

static size_t write_code(struct job *job, uint8_t *out)
{
    const struct tam_bytes code = codes[job_random(job) % TAM_COUNT(codes)];

    memcpy(out, code.data, code.size);
    return code.size;
}

/* 10 to 41 bytes, in 16 letters. */
static size_t write_text(struct job *job, uint8_t *out)
{
    for (size_t i = 0; i < 6; i++)
        tam_store_int(out, i, 8,
                      (int64_t)((job_random(job) & 0x0f0f0f0f0f0f0f0f) + 0x6161616161616161));
    return 10 + job_random(job) % 32;
}

static void make_column(struct job *job, size_t (*write)(struct job *job, uint8_t *out))
{
    const size_t width = (size_t)job->bench->variant;
    struct state *state = job->state = calloc(1, sizeof *state + tam_string_table_size(LISTED));
    uint8_t *data = job->input + (job->n + 1) * width, string[48];
    const size_t room = (size_t)(job->input + job->size - data);
    size_t used = 0, n = 0;

    if (!state) {
        job_require(job, ENOMEM);
        return;
    }
    for (; n < job->n && used + sizeof string <= room; n++) {
        const size_t size = write(job, string);
        uint8_t *row = job->input + n * width;

        if (width != TAM_VIEW_BYTES) {
            tam_store_int(row, 0, width, (int64_t)used);
            tam_store_int(row, 1, width, (int64_t)(used + size));
        } else {
            tam_store_int(row, 0, 4, (int64_t)size);
            memcpy(row + 4, string, TAM_VIEW_ROOM);
            if (size <= TAM_VIEW_ROOM)
                continue;
            tam_store_int(row, 1, 8, (int64_t)(used << 32));
        }
        memcpy(data + used, string, sizeof string);
        used += size;
    }
    job->n = n / 64 * 64;
    state->buffer = data;
    state->buffer_size = (int64_t)room;
    state->strings = (struct tam_strings){width == 4   ? TAM_OFFSETS_32
                                          : width == 8 ? TAM_OFFSETS_64
                                                       : TAM_VIEWS,
                                          job->input,
                                          width,
                                          data,
                                          data,
                                          data + used,
                                          &state->buffer,
                                          &state->buffer_size};
    /* The list has the first rows: one in 16, at the most. */
    for (size_t i = 0; i < LISTED; i++)
        state->listed[i] =
            tam_string_at(&state->strings, i % TAM_MAX(job->n / 16, 1), state->strings.layout);
    state->table = tam_string_table_build(state->table_room, state->listed, LISTED);
}

static void make_codes(struct job *job)
{
    /* Views hold these strings themselves, so a little room is left for make_column(). */
    job->n -= 8;
    make_column(job, write_code);
}

static void make_text(struct job *job)
{
    make_column(job, write_text);
}

/* A tile of rows, all selected, as a filter would pass it. */
struct tile {
    struct tam_strings strings;
    uint64_t *mask;
    size_t row, n;
};

static bool next_tile(const struct job *job, struct tile *tile)
{
    struct state *state = job->state;
    struct tam_strings *s = &tile->strings;

    tile->row += tile->n;
    tile->n = TAM_MIN(job->n - tile->row, TILE_ROWS);
    *s = state->strings;
    s->rows += tile->row * s->width;
    if (s->layout != TAM_VIEWS) {
        s->begin = tam_string_start(s, 0, s->layout);
        s->end = tam_string_start(s, tile->n, s->layout);
    }
    tam_mask_fill(tile->mask = state->mask, tile->n);
    return tile->n;
}

static void equal(struct job *job)
{
    for (struct tile t = {0}; next_tile(job, &t);)
        job->kernels.strings.equal(t.mask, &t.strings, t.n, codes, 1);
}

static void in_four(struct job *job)
{
    for (struct tile t = {0}; next_tile(job, &t);)
        job->kernels.strings.equal(t.mask, &t.strings, t.n, codes, 4);
}

static void in_table(struct job *job)
{
    const struct state *state = job->state;

    for (struct tile t = {0}; next_tile(job, &t);)
        job->kernels.strings.in(t.mask, &t.strings, t.n, state->table);
}

static void prefix(struct job *job)
{
    for (struct tile t = {0}; next_tile(job, &t);)
        job->kernels.strings.start(t.mask, &t.strings, t.n, (struct tam_bytes)BYTES("abacab"));
}

static void suffix(struct job *job)
{
    for (struct tile t = {0}; next_tile(job, &t);)
        job->kernels.strings.end(t.mask, &t.strings, t.n, (struct tam_bytes)BYTES("ing"));
}

static void contains(struct job *job)
{
    for (struct tile t = {0}; next_tile(job, &t);)
        job->kernels.strings.contain(t.mask, &t.strings, t.n, (struct tam_bytes)BYTES("hidden"));
}

static void range(struct job *job)
{
    static const struct tam_string_range bounds = {BYTES("dab"), BYTES("leaking")};

    for (struct tile t = {0}; next_tile(job, &t);)
        job->kernels.strings.within(t.mask, &t.strings, t.n, &bounds);
}

/* Each row against the next. */
static void pair(struct job *job)
{
    for (struct tile t = {0}; next_tile(job, &t);) {
        struct tam_strings next = t.strings;

        next.rows += next.width;
        tam_clear_bit(t.mask, t.n - 1);
        job->kernels.strings.pair(t.mask, &t.strings, &next, t.n - 1, 1);
    }
}

static void minmax(struct job *job)
{
    for (struct tile t = {0}; next_tile(job, &t);) {
        struct tam_bytes min = tam_string_at(&t.strings, 0, t.strings.layout), max = min;

        job->kernels.strings.minmax(&min, &max, &t.strings, t.mask, t.n);
    }
}

static const struct bench benches[] = {
    {"strings/equal", 8 * (4 + CODE_BYTES), equal, make_codes, .variant = 4},
    {"strings/equal-large", 8 * (8 + CODE_BYTES), equal, make_codes, .variant = 8},
    {"strings/equal-views", 8 * 16, equal, make_codes, .variant = 16},
    {"strings/in-4", 8 * (4 + CODE_BYTES), in_four, make_codes, .variant = 4},
    {"strings/in-4-views", 8 * 16, in_four, make_codes, .variant = 16},
    {"strings/in-table", 8 * (4 + TEXT_BYTES), in_table, make_text, .variant = 4},
    {"strings/in-table-views", 8 * (16 + TEXT_BYTES), in_table, make_text, .variant = 16},
    {"strings/prefix", 8 * (4 + TEXT_BYTES), prefix, make_text, .variant = 4},
    {"strings/prefix-views", 8 * (16 + TEXT_BYTES), prefix, make_text, .variant = 16},
    {"strings/suffix", 8 * (4 + TEXT_BYTES), suffix, make_text, .variant = 4},
    {"strings/suffix-views", 8 * (16 + TEXT_BYTES), suffix, make_text, .variant = 16},
    {"strings/contains", 8 * (4 + TEXT_BYTES), contains, make_text, .variant = 4},
    {"strings/contains-large", 8 * (8 + TEXT_BYTES), contains, make_text, .variant = 8},
    {"strings/contains-views", 8 * (16 + TEXT_BYTES), contains, make_text, .variant = 16},
    {"strings/range", 8 * (4 + TEXT_BYTES), range, make_text, .variant = 4},
    {"strings/range-views", 8 * (16 + TEXT_BYTES), range, make_text, .variant = 16},
    {"strings/pair", 8 * (4 + TEXT_BYTES), pair, make_text, .variant = 4},
    {"strings/pair-views", 8 * (16 + TEXT_BYTES), pair, make_text, .variant = 16},
    {"strings/minmax", 8 * (4 + TEXT_BYTES), minmax, make_text, .variant = 4},
    {"strings/minmax-views", 8 * (16 + TEXT_BYTES), minmax, make_text, .variant = 16},
};

BENCH_TABLE(benches)
