#include "filter/term/text.h"

#include "base/utf8.h"
#include "filter/term/host.h"

#define HIGH_BITS UINT64_C(0x8080808080808080)

/* The bytes that continue a character. */
static size_t count_continuations(struct tam_bytes text)
{
    size_t count = 0, at = 0;

    for (; at + 8 <= text.size; at += 8) {
        const uint64_t word = tam_load_uint(text.data + at, 0, 8);

        if (word & HIGH_BITS)
            count += tam_popcount(word & ~(word << 1) & HIGH_BITS);
    }
    for (; at < text.size; at++)
        count += tam_utf8_is_continuation(text.data[at]);
    return count;
}

/* One pass over all the bytes beats one for each live row, unless few are. */
static bool is_worth_whole(const struct tam_strip *strip, const struct tam_strings *strings)
{
    return strings->layout != TAM_VIEWS &&
           8 * strip->kernels->bitmap.count(strip->live, 0, strip->n) >= strip->n;
}

struct casing {
    const struct tam_host_use *use;
    bool to_upper;
};

/* `text` has its ASCII letters changed already. */
static int change_other_letters(struct tam_strip *strip, const struct casing *casing,
                                struct tam_strip_values *text)
{
    const tamis_string *before = tam_strip_list(strip, text);
    tamis_string *after = tam_strip_list(strip, text);
    uint64_t rows[TAM_STRIP_ROWS / 64] = {0};

    if (!before || !after)
        return ENOMEM;
    for (size_t i = tam_next_live(strip, 0); i < strip->n; i = tam_next_live(strip, i + 1))
        if (count_continuations(tam_text_at(text, i)))
            tam_set_bit(rows, i);
    TAM_TRY(tam_host_run(
        strip, casing->use,
        (tamis_call){&(tamis_argument){.strings = before}, 1, .rows = rows, .strings = after}));
    return tam_strip_pack(strip, after, text);
}

static int change_case(struct tam_strip *strip, const struct tam_term *term,
                       struct tam_strip_values *x, struct tam_strip_values *out)
{
    const struct casing *casing = term->detail;
    struct tam_strings *strings = &out->strings;

    *strings = x->strings;
    if (!is_worth_whole(strip, strings)) {
        const tamis_string *list = tam_strip_list(strip, x);

        TAM_TRY(list ? tam_strip_pack(strip, list, out) : ENOMEM);
    }

    const size_t size = (size_t)(strings->end - strings->begin);
    uint8_t *changed = tam_strip_alloc(strip, size);

    if (!changed)
        return ENOMEM;

    const bool is_ascii =
        strip->kernels->arithmetic.change_case(changed, strings->begin, size, casing->to_upper);

    /* The offsets stay, so the data must seem to start as far before the copy as before the
     * original. */
    strings->data =
        (const uint8_t *)((uintptr_t)changed -
                          (uintptr_t)(strings->begin -
                                      strings->data)); /* NOLINT(performance-no-int-to-ptr) */
    strings->begin = changed;
    strings->end = changed + size;
    return is_ascii ? 0 : change_other_letters(strip, casing, out);
}

const struct tam_term *tam_text_change_case(struct tam_maker *m, const struct tam_term *x,
                                            const tamis_function *function, bool to_upper)
{
    static const struct tam_primitive lower = {"lower", .run = change_case},
                                      upper = {"upper", .run = change_case};
    const struct casing casing = {tam_host_bind(m, function, &x, 1), to_upper};

    return tam_term_unary(m,
                          (struct tam_term){to_upper ? &upper : &lower, .type = TAM_TERM_STRING,
                                            .detail = tam_maker_copy(m, &casing, sizeof casing)},
                          x);
}

static int measure(struct tam_strip *strip, const struct tam_term *term, struct tam_strip_values *x,
                   struct tam_strip_values *out)
{
    const struct tam_strings *strings = &x->strings;
    const bool in_bytes = term->arguments[0]->type == TAM_TERM_BINARY ||
                          (is_worth_whole(strip, strings) &&
                           !count_continuations((struct tam_bytes){
                               strings->begin, (size_t)(strings->end - strings->begin)}));
    int64_t *results = tam_strip_integers(strip, term->bound, out);

    for (size_t w = 0; results && w < tam_words(strip->n); w++) {
        for (uint64_t left = strip->live[w]; left; left &= left - 1) {
            const size_t i = 64 * w + tam_lowest_bit(left);
            const struct tam_bytes text = tam_text_at(x, i);

            results[i] = (int64_t)(text.size - (in_bytes ? 0 : count_continuations(text)));
        }
    }
    return results ? 0 : ENOMEM;
}

const struct tam_term *tam_text_length(struct tam_maker *m, const struct tam_term *x)
{
    static const struct tam_primitive primitive = {"length", .run = measure};

    return tam_term_unary(
        m, (struct tam_term){&primitive, .type = TAM_TERM_INTEGER, .bound = 0x1p56}, x);
}

/* The size of the first n characters, or of the last. */
static size_t size_of_characters(tamis_string text, uint64_t n, bool from_end)
{
    size_t size = 0;

    for (; n && size < text.size; n--)
        do
            size++;
        while (size < text.size &&
               tam_utf8_is_continuation((uint8_t)text.data[from_end ? text.size - size : size]));
    return size;
}

static void drop_bytes(tamis_string *text, size_t size, bool from_end)
{
    text->data += from_end ? 0 : size;
    text->size -= size;
}

static int cut_strings(struct tam_strip *strip, const struct tam_term *term,
                       struct tam_strip_values *x, struct tam_strip_values *out)
{
    const struct tam_cut *cut = term->detail;
    tamis_string *texts = tam_strip_list(strip, x);

    if (!texts)
        return ENOMEM;
    for (size_t i = tam_next_live(strip, 0); i < strip->n; i = tam_next_live(strip, i + 1)) {
        tamis_string *text = &texts[i];

        drop_bytes(text, size_of_characters(*text, cut->skipped, cut->from_end), cut->from_end);
        if (cut->length < text->size)
            drop_bytes(text, text->size - size_of_characters(*text, cut->length, cut->from_end),
                       !cut->from_end);
    }
    return tam_strip_pack(strip, texts, out);
}

const struct tam_term *tam_text_cut(struct tam_maker *m, const struct tam_term *x,
                                    struct tam_cut cut)
{
    static const struct tam_primitive primitive = {"substring", .run = cut_strings};

    return tam_term_unary(m,
                          (struct tam_term){&primitive, .type = TAM_TERM_STRING,
                                            .detail = tam_maker_copy(m, &cut, sizeof cut)},
                          x);
}

static void trim_end(tamis_string *text, struct tam_bytes characters, bool from_end)
{
    for (size_t size; (size = size_of_characters(*text, 1, from_end));
         drop_bytes(text, size, from_end))
        if (!memmem(characters.data, characters.size,
                    text->data + (from_end ? text->size - size : 0), size))
            break;
}

static int trim_strings(struct tam_strip *strip, const struct tam_term *term,
                        struct tam_strip_values *x, struct tam_strip_values *out)
{
    const struct tam_trim *trim = term->detail;
    tamis_string *texts = tam_strip_list(strip, x);

    if (!texts)
        return ENOMEM;
    for (size_t i = tam_next_live(strip, 0); i < strip->n; i = tam_next_live(strip, i + 1)) {
        if (trim->at_start)
            trim_end(&texts[i], trim->characters, false);
        if (trim->at_end)
            trim_end(&texts[i], trim->characters, true);
    }
    return tam_strip_pack(strip, texts, out);
}

const struct tam_term *tam_text_trim(struct tam_maker *m, const struct tam_term *x,
                                     struct tam_trim trim)
{
    static const struct tam_primitive primitive = {"trim", .run = trim_strings};

    return tam_term_unary(m,
                          (struct tam_term){&primitive, .type = TAM_TERM_STRING,
                                            .detail = tam_maker_copy(m, &trim, sizeof trim)},
                          x);
}
