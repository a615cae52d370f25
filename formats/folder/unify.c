#include "formats/folder/unify.h"

#include "arrow/metadata.h"
#include "arrow/name.h"
#include "filter/value/key.h"
#include "formats/folder/adapt.h"

/* A unifier's fields have no valid ids or index of names until adopt() imports them. */
struct unifier {
    struct tam_arena arena;
    bool changed;
    tamis_error *error;
};

static bool has_twice(const struct tam_field *parent, const char *name)
{
    size_t count = 0;

    for (const struct tam_field *child = NULL;
         (child = tam_next_child_ignoring_case(parent, tam_bytes_of(name), child));)
        count += !strcmp(child->name, name);
    return count > 1;
}

int tam_counterpart(const struct tam_field *parent, size_t i, const struct tam_field *other,
                    const struct tam_field **out, tamis_error *error)
{
    const char *name = parent->children[i].name;

    if (i < other->n_children &&
        (parent->type != TAM_TYPE_STRUCT || !strcmp(other->children[i].name, name))) {
        *out = &other->children[i];
        return 0;
    }
    *out = tam_child_named(other, name);
    if (*out && (has_twice(parent, name) || has_twice(other, name)))
        return TAM_FAIL(error, EINVAL, "several columns are named \"%s\", in different places",
                        name);
    return 0;
}

const char *tam_other_spelling(const struct tam_field *parent, size_t i,
                               const struct tam_field *other)
{
    const struct tam_field *ours = &parent->children[i], *theirs = NULL;
    const char *found = NULL;

    while (!found &&
           (theirs = tam_next_child_ignoring_case(other, tam_bytes_of(ours->name), theirs))) {
        if (!tam_child_named(parent, theirs->name))
            return theirs->name;
        if (ours->type == TAM_TYPE_STRUCT && theirs->type == TAM_TYPE_STRUCT &&
            !strcmp(ours->name, theirs->name))
            for (size_t j = 0; !found && j < ours->n_children; j++)
                found = tam_other_spelling(ours, j, theirs);
    }
    return found;
}

int tam_check_extensions(const struct tam_field *ours, const struct tam_field *theirs,
                         tamis_error *error)
{
    static const char *const keys[] = {"ARROW:extension:name", "ARROW:extension:metadata"};

    for (size_t i = 0; i < TAM_COUNT(keys); i++) {
        const struct tam_bytes a = tam_metadata_get(ours, keys[i]);
        const struct tam_bytes b = tam_metadata_get(theirs, keys[i]);

        if (a.size && b.size && (a.size != b.size || memcmp(a.data, b.data, a.size)))
            return TAM_FAIL(error, EINVAL, "the %s of \"%s\" is not the one that other files have",
                            keys[i], ours->name);
    }
    for (size_t i = 0; i < ours->n_children; i++) {
        const struct tam_field *match;

        TAM_TRY(tam_counterpart(ours, i, theirs, &match, error));
        if (match)
            TAM_TRY(tam_check_extensions(&ours->children[i], match, error));
    }
    return 0;
}

static void set_flags(struct unifier *u, struct tam_field *field, int64_t flags)
{
    u->changed |= field->flags != flags;
    field->flags = flags;
}

static int mismatch(const struct unifier *u, const struct tam_field *ours,
                    const struct tam_field *theirs)
{
    return TAM_FAIL(u->error, EINVAL, "column \"%s\" is %s, not %s", ours->name,
                    tam_type_name(theirs).text, tam_type_name(ours).text);
}

/* Gives a field another's type, under its own name and metadata. */
static void take_type(struct unifier *u, struct tam_field *field, const struct tam_field *type)
{
    const struct tam_field before = *field;

    *field = *type;
    field->name = before.name;
    field->metadata = before.type == TAM_TYPE_NULL ? type->metadata : before.metadata;
    field->flags = before.flags;
    u->changed = true;
}

static bool is_integer(const struct tam_field *field)
{
    return field->type == TAM_TYPE_INT || field->type == TAM_TYPE_UINT;
}

/* Whether `wide` is the one to keep of two types of one kind: it holds more, or finer, values. */
static bool covers(const struct tam_field *wide, const struct tam_field *narrow)
{
    if (is_integer(wide))
        return wide->type == narrow->type
                   ? wide->width >= narrow->width
                   : wide->type == TAM_TYPE_INT && wide->width > narrow->width;
    if (wide->type == TAM_TYPE_DECIMAL)
        return wide->precision >= narrow->precision;
    return wide->width != narrow->width ? wide->width > narrow->width : wide->unit >= narrow->unit;
}

/* For numbers and times, or the codes of two dictionaries. */
static int widen(struct unifier *u, struct tam_field *ours, const struct tam_field *theirs)
{
    static const char *const signed_of_width[] = {[2] = "s", [4] = "i", [8] = "l"};
    const bool are_integers = is_integer(ours) && is_integer(theirs);
    const struct tam_field *wide = covers(ours, theirs) ? ours : theirs;
    const size_t doubled = 2 * TAM_MAX(ours->width, theirs->width);

    if (!are_integers &&
        (ours->type != theirs->type || !tam_can_cast(wide == ours ? theirs : ours, wide)))
        return mismatch(u, ours, theirs);
    if (wide == ours)
        return 0;
    if (covers(theirs, ours))
        ours->format = theirs->format;
    else if (ours->dictionary || doubled <= 8)
        ours->format = signed_of_width[TAM_MIN(doubled, 8)];
    else
        return mismatch(u, ours, theirs);
    u->changed = true;
    return 0;
}

static int copy_below(struct unifier *u, struct tam_field *field, size_t more_children)
{
    struct tam_field *children =
        tam_arena_alloc(&u->arena, field->n_children + more_children + 1, sizeof *children);

    if (!children)
        return tam_out_of_memory(u->error);
    for (size_t i = 0; i < field->n_children; i++)
        children[i] = field->children[i];
    field->children = children;
    if (field->dictionary) {
        children += field->n_children + more_children;
        *children = *field->dictionary;
        field->dictionary = children;
    }
    return 0;
}

static int unify_field(struct unifier *u, struct tam_field *ours, const struct tam_field *theirs,
                       bool is_map_entry);

static int allow_absence(struct unifier *u, struct tam_field *field)
{
    set_flags(u, field, field->flags | ARROW_FLAG_NULLABLE);
    return tam_can_be_absent(field)
               ? 0
               : TAM_FAIL(u->error, EINVAL,
                          "only some files have column \"%s\", and %s cannot be filled with nulls",
                          field->name, tam_type_name(field).text);
}

static int unify_children(struct unifier *u, struct tam_field *ours, const struct tam_field *theirs,
                          const bool *used, bool is_map_entry)
{
    const struct tam_field before = *ours;
    const struct tam_field *match;

    TAM_TRY(copy_below(u, ours, theirs->n_children));
    for (size_t i = 0; i < before.n_children; i++) {
        if (used && !used[i])
            continue;
        match = &theirs->children[i];
        if (!is_map_entry)
            TAM_TRY(tam_counterpart(&before, i, theirs, &match, u->error));
        TAM_TRY(match ? unify_field(u, &ours->children[i], match, before.type == TAM_TYPE_MAP)
                      : allow_absence(u, &ours->children[i]));
    }
    for (size_t i = 0; !used && !is_map_entry && i < theirs->n_children; i++) {
        TAM_TRY(tam_counterpart(theirs, i, &before, &match, u->error));
        if (match)
            continue;
        u->changed = true;
        ours->children[ours->n_children] = theirs->children[i];
        TAM_TRY(allow_absence(u, &ours->children[ours->n_children++]));
    }
    return 0;
}

static bool is_encoded(const struct tam_field *field)
{
    return field != tam_field_values(field);
}

/* Only dictionaries stay encoded where the types differ, and only if both are dictionaries. */
static int unify_decoded(struct unifier *u, struct tam_field *ours, const struct tam_field *theirs)
{
    const struct tam_field *a = tam_field_values(ours), *b = tam_field_values(theirs);

    if (!tam_type_is_bytes(a->type) && !tam_can_cast(a, a))
        return mismatch(u, ours, theirs);
    /* A dictionary may hold a null, whatever its column says. */
    set_flags(u, ours, (ours->flags | ARROW_FLAG_NULLABLE) & ~ARROW_FLAG_DICTIONARY_ORDERED);
    if (a != ours)
        take_type(u, ours, a);
    return unify_field(u, ours, b, false);
}

static int unify_field(struct unifier *u, struct tam_field *ours, const struct tam_field *theirs,
                       bool is_map_entry)
{
    const bool was_null = ours->type == TAM_TYPE_NULL;

    /* Nulls are allowed if either allows them. The other flags are promises that both must make. */
    set_flags(u, ours,
              (ours->flags & theirs->flags) |
                  ((ours->flags | theirs->flags) & ARROW_FLAG_NULLABLE));
    if (was_null != (theirs->type == TAM_TYPE_NULL)) {
        if (was_null)
            take_type(u, ours, theirs);
        return allow_absence(u, ours);
    }
    if (ours->dictionary && theirs->dictionary) {
        TAM_TRY(widen(u, ours, theirs));
        TAM_TRY(copy_below(u, ours, 0));
        return unify_field(u, ours->dictionary, theirs->dictionary, false);
    }
    if (!ours->n_children && !ours->dictionary && tam_is_same_type(ours, theirs))
        return 0;
    if (tam_can_adapt_children(theirs, ours))
        return unify_children(u, ours, theirs, NULL, is_map_entry);
    if (tam_is_same_type(ours, theirs))
        return unify_children(u, ours, theirs, NULL, true);
    if (is_encoded(ours) || is_encoded(theirs))
        return unify_decoded(u, ours, theirs);
    if (tam_can_copy_strings(theirs, ours))
        return 0;
    return widen(u, ours, theirs);
}

/* Replaces the unified schema with one that the unifier made. */
static int adopt(struct tam_unified *unified, const struct tam_field *made, tamis_error *error)
{
    struct tam_arena arena = {0};
    struct ArrowSchema exported;
    struct tam_field *schema;
    int status;

    TAM_TRY(tam_field_export(made, &exported, error));
    if ((status = tam_schema_import(&arena, &exported, &schema, error)) ||
        (status = tam_index_names(&arena, schema, error))) {
        tam_arena_free(&arena);
    } else {
        tam_arena_free(&unified->arena);
        *unified = (struct tam_unified){schema, arena};
    }
    exported.release(&exported);
    return status;
}

static int finish(struct unifier *u, int status, struct tam_unified *unified,
                  const struct tam_field *made, bool *changed)
{
    if (!status && u->changed && !(status = adopt(unified, made, u->error)))
        *changed = true;
    tam_arena_free(&u->arena);
    return status;
}

int tam_unify(struct tam_unified *unified, const struct tam_field *other, const bool *used,
              bool *changed, tamis_error *error)
{
    struct unifier u = {.error = error};
    struct tam_field made = *unified->schema;

    return finish(&u, unify_children(&u, &made, other, used, false), unified, &made, changed);
}

/* The entries and keys of a map, and the ends of runs, are never null. */
static int allow_nulls_below(struct unifier *u, struct tam_field *field, const bool *used,
                             bool is_map_entry)
{
    const bool first_is_required =
        is_map_entry || field->type == TAM_TYPE_MAP || field->type == TAM_TYPE_RUN_END;

    TAM_TRY(copy_below(u, field, 0));
    for (size_t i = 0; i < field->n_children; i++) {
        struct tam_field *child = &field->children[i];

        if (used && !used[i])
            continue;
        if (i || !first_is_required)
            set_flags(u, child, child->flags | ARROW_FLAG_NULLABLE);
        TAM_TRY(allow_nulls_below(u, child, NULL, field->type == TAM_TYPE_MAP));
    }
    return 0;
}

int tam_unify_unseen(struct tam_unified *unified, const bool *used, bool *changed,
                     tamis_error *error)
{
    struct unifier u = {.error = error};
    struct tam_field made = *unified->schema;

    return finish(&u, allow_nulls_below(&u, &made, used, false), unified, &made, changed);
}
