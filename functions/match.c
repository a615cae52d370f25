#include "functions/match.h"

#include <stdlib.h>

#include "base/text.h"
#include "base/utf8.h"
#include "functions/rows.h"

enum {
    /* The quick code may take its steps from each place in the subject, and each step may run over
     * all of it. So it gets QUICK_WORK / size / size of them. */
    QUICK_WORK = 1 << 30,
    MOST_QUICK_STEPS = 4096,
    LONGEST_QUICK_SUBJECT = 16384,

    /* The metered code pays 1 for each byte that it runs over. */
    STEP_COST = 8,
    LEAST_BUDGET = 1 << 24,
    BUDGET_FOR_A_BYTE = 1024,
    SHARE_BEFORE_LINEAR = 16, /* it gets this much less if the linear code can take over */

    /* The stack for backtracking is not the thread's, and takes memory only as it fills. */
    LEAST_STACK = 1 << 20,
    STACK_FOR_A_BYTE = 1024,
    MOST_STACK = 1 << 30,

    MOST_VISITED_BYTES = 1 << 28,
};

/* What one call needs. Threads share only the regexp. */
struct matcher {
    const struct tam_regexp *regexp;
    pcre2_match_data *data;
    pcre2_match_context *quick, *metered;
    pcre2_jit_stack *stack;
    size_t stack_size;
};

struct meter {
    uint64_t spent, budget;
    size_t place;
    /* NULL, or for each place in the subject a bit for each of the pattern's `n_items` places. */
    uint8_t *visited;
    size_t n_items;
};

/* PCRE2 calls it before each item of the pattern. To return 1 makes it backtrack. */
static int charge_step(pcre2_callout_block *step, void *state)
{
    struct meter *meter = state;
    const size_t place = step->current_position;

    meter->spent += STEP_COST + (place > meter->place ? place - meter->place : 0);
    meter->place = place;
    if (meter->spent > meter->budget)
        return PCRE2_ERROR_MATCHLIMIT;
    if (!meter->visited)
        return 0;

    /* What led to no match once will not do so now. */
    const size_t bit = place * meter->n_items + step->pattern_position;
    const int was_visited = meter->visited[bit / 8] >> bit % 8 & 1;

    meter->visited[bit / 8] |= (uint8_t)(1 << bit % 8);
    return was_visited;
}

/* This and the match_ functions for one subject return what pcre2_match() does. */
static inline int run_code(const struct tam_regexp_code *code, tamis_string subject,
                           pcre2_match_data *data, pcre2_match_context *context)
{
    const PCRE2_SPTR bytes = (PCRE2_SPTR)subject.data;

    if (code->is_native)
        return pcre2_jit_match(code->code, bytes, subject.size, 0, 0, data, context);
    return pcre2_match(code->code, bytes, subject.size, 0, PCRE2_NO_UTF_CHECK, data, context);
}

static bool prepare_metered(struct matcher *m, size_t size)
{
    const size_t stack_size = TAM_MIN(LEAST_STACK + STACK_FOR_A_BYTE * size, MOST_STACK);

    if (!m->metered)
        m->metered = pcre2_match_context_create(NULL);
    if (!m->metered)
        return false;
    pcre2_set_match_limit(m->metered, UINT32_MAX);
    pcre2_set_depth_limit(m->metered, UINT32_MAX);
    pcre2_set_heap_limit(m->metered, (uint32_t)(stack_size / 1024));
    if (!m->regexp->metered.is_native || stack_size <= m->stack_size)
        return true;
    pcre2_jit_stack_free(m->stack);
    m->stack = pcre2_jit_stack_create(LEAST_STACK, stack_size, NULL);
    m->stack_size = stack_size;
    pcre2_jit_stack_assign(m->metered, NULL, m->stack);
    return m->stack;
}

/* Enough to try each item twice at each place, however long the pattern. */
static uint64_t budget_for(const struct tam_regexp_code *code, size_t size)
{
    return LEAST_BUDGET + (BUDGET_FOR_A_BYTE + code->pattern_size * 2 * STEP_COST) * size;
}

static TAM_NOINLINE int match_metered(struct matcher *m, tamis_string subject)
{
    const struct tam_regexp_code *metered = &m->regexp->metered, *linear = &m->regexp->linear;
    const tamis_string required = m->regexp->facts.required;
    const size_t n_items = linear->pattern_size + 1;
    const size_t visited_size = (subject.size + 1) * n_items / 8 + 1;
    const bool has_linear = linear->code && visited_size <= MOST_VISITED_BYTES;
    struct meter meter = {.budget = budget_for(metered, subject.size)};

    if (required.size && !memmem(subject.data, subject.size, required.data, required.size))
        return PCRE2_ERROR_NOMATCH;
    if (!prepare_metered(m, subject.size))
        return PCRE2_ERROR_NOMEMORY;
    if (has_linear)
        meter.budget = (meter.budget - LEAST_BUDGET) / SHARE_BEFORE_LINEAR;
    pcre2_set_callout(m->metered, charge_step, &meter);

    int result = run_code(metered, subject, m->data, m->metered);

    if (result != PCRE2_ERROR_MATCHLIMIT || !has_linear)
        return result;
    meter = (struct meter){
        .budget = budget_for(linear, subject.size),
        .visited = calloc(visited_size, 1),
        .n_items = n_items,
    };
    result = meter.visited ? run_code(linear, subject, m->data, m->metered) : PCRE2_ERROR_NOMEMORY;
    free(meter.visited);
    return result;
}

static inline int match_utf8(struct matcher *m, tamis_string subject)
{
    if (subject.size > LONGEST_QUICK_SUBJECT)
        return match_metered(m, subject);

    const uint32_t square = (uint32_t)(subject.size * subject.size);
    const bool is_limited = square > QUICK_WORK / MOST_QUICK_STEPS;

    if (is_limited)
        pcre2_set_match_limit(m->quick, QUICK_WORK / square);

    const int result = run_code(&m->regexp->quick, subject, m->data, m->quick);

    if (is_limited)
        pcre2_set_match_limit(m->quick, MOST_QUICK_STEPS);
    if (result >= PCRE2_ERROR_NOMATCH || result == PCRE2_ERROR_NOMEMORY)
        return result;
    return match_metered(m, subject);
}

/* PCRE2_MATCH_INVALID_UTF would need no copy. But with it, the native code of PCRE2 10.42 finds no
 * \D, \S or \W in a character beyond ASCII. */
static TAM_NOINLINE int match_repaired(struct matcher *m, tamis_string subject)
{
    struct tam_text copy = {0};

    for (size_t i = 0; i < subject.size;) {
        uint32_t code_point;
        const size_t length =
            tam_utf8_decode((const uint8_t *)subject.data + i, subject.size - i, &code_point);

        if (length)
            tam_text_append(&copy, subject.data + i, length);
        else
            tam_text_puts(&copy, TAM_REPLACEMENT_CHARACTER);
        i += TAM_MAX(length, 1);
    }

    const int result =
        copy.failed ? PCRE2_ERROR_NOMEMORY : match_utf8(m, (tamis_string){copy.data, copy.size});

    tam_text_free(&copy);
    return result;
}

static inline bool is_ascii(tamis_string text)
{
    uint64_t seen = 0;

    if (text.size < 8) {
        for (size_t i = 0; i < text.size; i++)
            seen |= (uint8_t)text.data[i];
    } else {
        for (size_t i = 0; i + 8 < text.size; i += 8)
            seen |= tam_load_uint(text.data + i, 0, 8);
        seen |= tam_load_uint(text.data + text.size - 8, 0, 8);
    }
    return !(seen & UINT64_C(0x8080808080808080));
}

static int describe_failure(const struct tam_regexp *regexp, int result, size_t size,
                            tamis_error *error)
{
    enum { MOST_SHOWN = 60 };

    if (result == PCRE2_ERROR_NOMEMORY)
        return tam_out_of_memory(error);
    return TAM_FAIL(error, EOVERFLOW,
                    "the regular expression '%.*s%s' needs too much %s for a string of %zu bytes",
                    MOST_SHOWN, regexp->text, regexp->quick.pattern_size > MOST_SHOWN ? "..." : "",
                    result == PCRE2_ERROR_MATCHLIMIT ? "time" : "stack", size);
}

static int match_rows(struct matcher *m, tamis_call *call, tamis_error *error)
{
    const tamis_string *subjects = call->arguments[0].strings;

    pcre2_set_match_limit(m->quick, MOST_QUICK_STEPS);
    for (size_t row = 0; (row = tam_call_next_row(call, row)) < call->n_rows; row++) {
        const tamis_string subject = subjects[row].size ? subjects[row] : (tamis_string){"", 0};
        const int result = is_ascii(subject) || tam_is_utf8(subject.data, subject.size)
                               ? match_utf8(m, subject)
                               : match_repaired(m, subject);

        if (result < PCRE2_ERROR_NOMATCH)
            return describe_failure(m->regexp, result, subject.size, error);
        call->integers[row] = result >= 0;
    }
    return 0;
}

int tam_regexp_match_rows(const struct tam_regexp *regexp, tamis_call *call, tamis_error *error)
{
    struct matcher m = {
        .regexp = regexp,
        .data = pcre2_match_data_create(1, NULL),
        .quick = pcre2_match_context_create(NULL),
    };
    const int status = m.data && m.quick ? match_rows(&m, call, error) : tam_out_of_memory(error);

    pcre2_jit_stack_free(m.stack);
    pcre2_match_context_free(m.metered);
    pcre2_match_context_free(m.quick);
    pcre2_match_data_free(m.data);
    return status;
}
