#include "filter/term/membership.h"

#include <stdlib.h>

#include "dispatch/dispatch.h"
#include "filter/term/constant.h"
#include "filter/term/exact.h"
#include "filter/term/stored.h"
#include "filter/term/time_zone.h"
#include "filter/value/floats.h"
#include "kernels/float_mode.h"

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
    self->keys = tam_term_of_column(&m, (struct tam_column){&self->field, 1});
    TAM_TRY(m.status);
    if (self->keys->type == TAM_TERM_NULL || self->keys->type == TAM_TERM_STORED)
        return TAM_FAIL(error, ENOTSUP, "keys cannot be of type %s", tam_type_name(field).text);
    self->form = tam_term_is_bytes(self->keys)                    ? TAM_KEYS_BYTES
                 : tam_term_is_float(self->keys)                  ? TAM_KEYS_FLOAT
                 : tam_field_values(field)->type == TAM_TYPE_UINT ? TAM_KEYS_UNSIGNED
                                                                  : TAM_KEYS_SIGNED;
    return 0;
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
    const struct tam_key_conversion as_they_are = {self->form, self->keys, .keys = self->keys};
    struct tam_strip_values values;

    tam_strip_begin(strip);
    tam_mask_fill(strip->live, strip->n);
    TAM_TRY(tam_strip_compute(strip, self->keys, &values));
    *has_null |= strip->kernels->bitmap.count(strip->live, 0, strip->n) < strip->n;
    tam_mask_copy(rows, strip->live, strip->n);
    if (tam_key_strip_fill(&keys, &as_they_are, values))
        return tam_out_of_memory(strip->error);
    if (memcmp(rows, strip->live, 8 * tam_words(strip->n)) != 0)
        return EOVERFLOW;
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

    const uint64_t host = tam_mode_enter();

    for (; !status && r.stored.base < (size_t)keys->length; r.stored.base += TAM_STRIP_ROWS) {
        r.strip.n = TAM_MIN((size_t)keys->length - r.stored.base, TAM_STRIP_ROWS);
        status = read_strip(self, &r.strip, visit, has_null);
    }
    tam_mode_leave(host);
    tam_workspace_free(&workspace);
    return status;
}

tamis_expr *tam_expr_membership(tamis_builder *builder, struct tam_membership *membership)
{
    if (!builder || builder->status)
        return NULL;
    if (!membership)
        return TAM_REFUSE(builder, EINVAL, "the set, Bloom filter or threshold is NULL");
    if (!tam_membership_keep(&builder->arena, membership))
        return TAM_REFUSE(builder, ENOMEM, "out of memory");
    return tam_expr_with(builder,
                         (tamis_expr){.kind = TAM_EXPR_OPAQUE,
                                      .what = "a set of keys, unless it is all that follows IN",
                                      .membership = membership},
                         NULL, 0);
}

const struct tam_term *tam_membership_bound(struct tam_maker *m, const struct tam_membership *self,
                                            struct tam_wide key)
{
    if (self->form != TAM_KEYS_FLOAT)
        return tam_exact_constant(m, self->keys->type, self->keys->scale, key);

    const double real = tam_float_of_ordinal((int64_t)key.words[0], 8);

    return tam_term_of_literal(m, (struct tam_literal){TAM_LITERAL_FLOAT, .real = real});
}

struct test {
    struct tam_membership *membership;
    struct tam_key_conversion conversion;
};

static int run_test(struct tam_strip *strip, const struct tam_term *term,
                    struct tam_strip_values *x, struct tam_strip_values *out)
{
    const struct test *test = term->detail;
    struct tam_membership *self = test->membership;
    uint64_t rows[TAM_STRIP_ROWS / 64];
    struct tam_key_strip keys = {.strip = strip,
                                 .rows = tam_mask_copy(rows, strip->live, strip->n)};

    TAM_TRY(tam_key_strip_fill(&keys, &test->conversion, *x));
    TAM_TRY(self->probe(self, &keys));
    if (self->has_null)
        tam_mask_copy(strip->live, rows, strip->n);
    return tam_strip_booleans(strip, rows, out);
}

static bool may_be_uuid(const struct tam_term *x)
{
    const struct tam_field *stored = x->n_arguments == 1 ? x->arguments[0]->field : NULL;

    return x->type == TAM_TERM_BINARY && stored && stored->layout == TAM_LAYOUT_FIXED &&
           stored->width == 16;
}

/* A list reads each of its members as the value needs: a string as a UUID, or a time in the
 * filter's zone. Keys are shared, and stay as they are. */
static bool can_equal(const struct tam_maker *m, const struct tam_term *x,
                      const struct tam_term *keys)
{
    if (tam_term_is_bytes(x) && tam_term_is_bytes(keys))
        return x->type == keys->type || !(may_be_uuid(x) || may_be_uuid(keys));
    if (tam_term_is_moment(x) && tam_term_is_moment(keys))
        return x->type != TAM_TERM_INSTANT || x->type == keys->type ||
               tam_time_zone_is_utc(&m->zone);
    return (tam_term_is_number(x) && tam_term_is_number(keys)) ||
           (x->type == keys->type && !x->months);
}

/* Returns an exact x in a unit that is no coarser than that of exact keys. */
static const struct tam_term *align(struct tam_maker *m, const struct tam_term *x,
                                    const struct tam_term *keys, struct tam_wide *divisor)
{
    enum { TOO_MANY_DIGITS = 78 }; /* for any value but 0 to be a multiple */

    if (tam_term_is_moment(x) && x->type < keys->type)
        x = (keys->type == TAM_TERM_INSTANT ? tam_instant : tam_wall_time)(m, &m->zone, x);
    if (keys->type == TAM_TERM_DATE && x->type != TAM_TERM_DATE)
        *divisor =
            tam_wide_multiply(tam_wide_power_of_ten(x->scale), tam_wide_of(TAM_DAY / TAM_SECOND));
    else if (x->scale > keys->scale)
        *divisor = tam_wide_power_of_ten(TAM_MIN(x->scale - keys->scale, TOO_MANY_DIGITS));
    return tam_exact_rescale(m, x, TAM_MAX(x->scale, keys->scale));
}

const struct tam_term *tam_membership_test(struct tam_maker *m, struct tam_membership *self,
                                           const struct tam_term *x, tamis_float_order order)
{
    static const struct tam_primitive primitive = {"is_key", .run = run_test};
    struct test test = {self,
                        {self->form, .keys = self->keys, .drops_nan = order == TAMIS_FLOAT_IEEE}};

    if (m->status || x->type == TAM_TERM_NULL)
        return &tam_null_term;
    if (!can_equal(m, x, self->keys))
        return tam_maker_fail(m, EINVAL,
                              "type mismatch: keys of type %s need a value of their kind, not %s",
                              tam_type_name(self->field).text, tam_term_type_name(x).text);
    if (!tam_membership_keep(m->arena, self))
        return tam_maker_fail(m, ENOMEM, "out of memory");
    if (tam_term_is_exact(x) && tam_term_is_exact(self->keys))
        x = align(m, x, self->keys, &test.conversion.divisor);
    test.conversion.from = x;
    m->has_calls = true;
    return tam_term_unary(m,
                          (struct tam_term){&primitive, .type = TAM_TERM_BOOL, .bound = 1,
                                            .detail = tam_maker_copy(m, &test, sizeof test)},
                          x);
}
