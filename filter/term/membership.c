#include "filter/term/membership.h"

#include <stdlib.h>

#include "dispatch/dispatch.h"
#include "filter/term/constant.h"
#include "filter/term/exact.h"
#include "filter/term/stored.h"

static void destroy(struct tam_ref *ref)
{
    tam_arena_free(&((struct tam_membership *)ref)->arena);
    free(ref);
}

static void release(void *membership)
{
    tam_release(membership);
}

bool tam_membership_keep(struct tam_arena *arena, struct tam_membership *membership)
{
    tam_retain(&membership->ref);
    return tam_arena_adopt(arena, membership, release);
}

int tam_membership_new(size_t size, const struct ArrowSchema *type, tam_key_visitor *probe,
                       struct tam_membership **out, tamis_error *error)
{
    struct tam_membership *self = *out = calloc(1, size);
    struct tam_field *field;

    if (!self)
        return tam_out_of_memory(error);
    tam_ref_init(&self->ref, destroy);
    TAM_TRY(tam_field_import(&self->arena, type, &field, error));

    struct tam_maker m = {.arena = &self->arena, .error = error};

    self->field = field;
    self->probe = probe;
    self->is_unsigned = tam_field_values(field)->type == TAM_TYPE_UINT;
    self->keys = tam_term_of_column(&m, (struct tam_column){&self->field, 1});
    TAM_TRY(m.status);
    if (self->keys->type <= TAM_TERM_BOOL || self->keys->type == TAM_TERM_STORED ||
        (probe && tam_term_is_float(self->keys)))
        return TAM_FAIL(error, ENOTSUP, "keys cannot be of type %s", tam_type_name(field).text);
    return 0;
}

/* Sets the words or the strings of `keys`, and clears its rows whose value no word can hold. */
static int as_keys(const struct tam_membership *self, const struct tam_strip_values *x,
                   struct tam_key_strip *keys)
{
    static const struct tam_range not_negative = {.hi = {{INT64_MAX}}};
    const struct tam_strip *strip = keys->strip;

    if (tam_term_is_bytes(self->keys)) {
        keys->strings = &x->strings;
        return 0;
    }
    if (x->narrow) {
        keys->words = (const uint64_t *)x->narrow;
        if (self->is_unsigned)
            strip->kernels->range.integers[TAM_W64](keys->rows, keys->words, strip->n,
                                                    &not_negative);
        return 0;
    }

    uint64_t *words = tam_strip_array(strip, sizeof *words);

    for (size_t i = tam_next_live(strip, 0); words && i < strip->n;
         i = tam_next_live(strip, i + 1)) {
        words[i] = x->wide[i].words[0];
        if (!tam_wide_is_zero(tam_wide_subtract(
                x->wide[i], tam_wide_load(&words[i], sizeof *words, !self->is_unsigned))))
            tam_clear_bit(keys->rows, i);
    }
    keys->words = words;
    return words ? 0 : ENOMEM;
}

struct reading {
    struct tam_strip strip;
    struct tam_stored stored;
};

static int find_keys(struct tam_strip *strip, const struct tam_column *column,
                     struct tam_stored *out, size_t *depth)
{
    *out = ((struct reading *)strip)->stored;
    *depth = column->depth;
    return 0;
}

static int read_strip(struct tam_membership *self, struct tam_strip *strip, tam_key_visitor *visit,
                      bool *has_null)
{
    uint64_t rows[TAM_STRIP_ROWS / 64];
    struct tam_key_strip keys = {.strip = strip, .rows = rows};
    struct tam_strip_values values;

    tam_strip_begin(strip);
    tam_mask_fill(strip->live, strip->n);
    TAM_TRY(tam_strip_compute(strip, self->keys, &values));
    *has_null |= strip->kernels->bitmap.count(strip->live, 0, strip->n) < strip->n;
    tam_mask_copy(rows, strip->live, strip->n);
    if (as_keys(self, &values, &keys))
        return tam_out_of_memory(strip->error);
    if (memcmp(rows, strip->live, 8 * tam_words(strip->n)) != 0)
        return TAM_FAIL(strip->error, ENOTSUP, "a key needs more than 64 bits");
    return visit(self, &keys) ? tam_out_of_memory(strip->error) : 0;
}

int tam_membership_read(struct tam_membership *self, const struct ArrowArray *keys,
                        tam_key_visitor *visit, bool *has_null, tamis_error *error)
{
    uint64_t live[TAM_STRIP_ROWS / 64];
    struct tamis_kernels kernels;
    struct tam_workspace workspace = {0};
    struct reading r = {{&kernels, &workspace, 0, live, find_keys, error},
                        {.field = self->field, .array = keys}};
    int status = 0;

    TAM_TRY(tam_array_check(self->field, keys, 0, error));
    TAM_TRY(tam_kernels_init(&kernels, TAMIS_ISA_BEST, error));
    for (; !status && r.stored.base < (size_t)keys->length; r.stored.base += TAM_STRIP_ROWS) {
        r.strip.n = TAM_MIN((size_t)keys->length - r.stored.base, TAM_STRIP_ROWS);
        status = read_strip(self, &r.strip, visit, has_null);
    }
    tam_workspace_free(&workspace);
    return status;
}

tamis_expr *tam_expr_membership(tamis_builder *builder, struct tam_membership *membership)
{
    if (!builder || builder->status)
        return NULL;
    if (!membership)
        return TAM_REFUSE(builder, EINVAL, "the set or the Bloom filter is NULL");
    if (!tam_membership_keep(&builder->arena, membership))
        return TAM_REFUSE(builder, ENOMEM, "out of memory");
    return tam_expr_with(builder,
                         (tamis_expr){.kind = TAM_EXPR_OPAQUE,
                                      .what = "a set of keys, unless it is all that follows IN",
                                      .membership = membership},
                         NULL, 0);
}

const struct tam_term *tam_membership_bound(struct tam_maker *m, const struct tam_membership *self,
                                            uint64_t word)
{
    return tam_exact_constant(m, self->keys->type, self->keys->scale,
                              tam_wide_load(&word, sizeof word, !self->is_unsigned));
}

static int test(struct tam_strip *strip, const struct tam_term *term, struct tam_strip_values *x,
                struct tam_strip_values *out)
{
    struct tam_membership *self = (struct tam_membership *)term->detail;
    uint64_t rows[TAM_STRIP_ROWS / 64];
    struct tam_key_strip keys = {.strip = strip,
                                 .rows = tam_mask_copy(rows, strip->live, strip->n)};

    TAM_TRY(as_keys(self, x, &keys));
    TAM_TRY(self->probe(self, &keys));
    if (self->has_null)
        tam_mask_copy(strip->live, rows, strip->n);
    return tam_strip_booleans(strip, rows, out);
}

const struct tam_term *tam_membership_test(struct tam_maker *m, struct tam_membership *self,
                                           const struct tam_term *x)
{
    static const struct tam_primitive primitive = {"is_key", .run = test};
    const struct tam_term *keys = self->keys;
    const bool are_numbers =
        tam_term_is_number(keys) && tam_term_is_number(x) && tam_term_is_exact(x);

    if (m->status || x->type == TAM_TERM_NULL)
        return &tam_null_term;
    if ((!are_numbers && x->type != keys->type &&
         !(tam_term_is_bytes(x) && tam_term_is_bytes(keys))) ||
        x->scale > keys->scale || x->months)
        return tam_maker_fail(
            m, EINVAL,
            "type mismatch: keys of type %s need a value of their kind that is no finer, not %s",
            tam_type_name(self->field).text, tam_term_type_name(x).text);
    if (!tam_membership_keep(m->arena, self))
        return tam_maker_fail(m, ENOMEM, "out of memory");
    m->has_calls = true;
    return tam_term_unary(
        m, (struct tam_term){&primitive, .type = TAM_TERM_BOOL, .bound = 1, .detail = self},
        tam_exact_rescale(m, x, keys->scale));
}
