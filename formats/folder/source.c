#include "formats/folder/source.h"

#include <stdlib.h>

#include "arrow/name.h"
#include "formats/folder/reader.h"
#include "formats/folder/unify.h"

static int unify(void *state, const struct tam_sample *sample, tamis_source **out,
                 tamis_error *error);

static void close_source(void *state)
{
    struct tam_folder *folder = state;

    tamis_source_free(folder->unified);
    tam_release(&folder->members->ref);
    free(folder);
}

/* The columns of the files, and after them each key of a partition that is not among them. */
static int export_schema(const struct tam_members *members, const struct tam_field *stored,
                         struct ArrowSchema *out, tamis_error *error)
{
    const struct tam_field *keys = &members->keys;
    struct tam_field schema = *stored;

    if (!(schema.children = calloc(stored->n_children + keys->n_children + 1, sizeof schema)))
        return tam_out_of_memory(error);
    for (size_t i = 0; i < stored->n_children; i++)
        schema.children[i] = stored->children[i];
    for (size_t i = 0; i < keys->n_children; i++)
        if (!tam_child_named(stored, keys->children[i].name))
            schema.children[schema.n_children++] = keys->children[i];

    const int status = tam_field_export(&schema, out, error);

    free(schema.children);
    return status;
}

/* Which files a source's schema was taken from. */
enum basis { FIRST_FILE, SAMPLE, EVERY_FILE };

static int publish(struct tam_members *members, const struct tam_field *stored, enum basis basis,
                   tamis_source **out, tamis_error *error)
{
    struct tam_source_reader reader = tam_folder_reader(members);
    struct ArrowSchema schema;

    TAM_TRY(export_schema(members, stored, &schema, error));

    struct tam_folder *folder = calloc(1, sizeof *folder);
    int status = folder ? 0 : tam_out_of_memory(error);

    reader.close_source = close_source;
    reader.unify = basis == FIRST_FILE ? unify : NULL;
    if (folder) {
        tam_retain(&members->ref);
        folder->members = members;
        folder->has_every_schema = basis == EVERY_FILE;
        status =
            tam_source_new(&schema, (int64_t)members->listing->count, &reader, folder, out, error);
    }
    if (!status)
        folder->schema = (*out)->schema;
    schema.release(&schema);
    return status;
}

static const struct tam_field *first_schema(const struct tam_members *members)
{
    const tamis_source *first = members->kept[0];

    return first->schema;
}

static int add_schema(struct tam_members *members, size_t position, const tamis_source *member,
                      const bool *used, struct tam_unified *unified, bool *changed,
                      tamis_error *error)
{
    const int status = tam_unify(unified, member->schema, used, changed, error);

    if (status == EINVAL) {
        tam_error_prefix(error, "%s: the schema differs from that of %s%s",
                         members->listing->files[position].path, members->listing->files->name,
                         position > 1 ? " and the files after it" : "");
        tam_error_advise(error, "; scan the files apart, or write them with one schema");
    }
    return status;
}

static int unify_all(struct tam_members *members, tamis_source **out, tamis_error *error)
{
    struct tam_unified unified = {.schema = first_schema(members)};
    int status = 0;

    for (size_t i = 1, n_expected = 1; !status && i < members->listing->count; i++) {
        tamis_source *member = NULL;
        bool changed = false;

        while (n_expected < TAM_MIN(i + TAM_FRAGMENTS_AHEAD, members->listing->count))
            tam_member_expect(members, n_expected++);
        if (!(status = tam_member_open(members, i, &member, NULL, error)))
            status = add_schema(members, i, member, NULL, &unified, &changed, error);
        if (changed)
            members->listing->files[i].gives_schema = true;
        tamis_source_free(member);
    }
    if (!status)
        status = publish(members, unified.schema, EVERY_FILE, out, error);
    tam_arena_free(&unified.arena);
    return status;
}

/* Several threads may get here at once. The source keeps the result of the first to finish. */
static int find_unified(struct tam_folder *folder, tamis_source **out, tamis_error *error)
{
    tamis_source *made;

    if (!folder->unified) {
        const int status = unify_all(folder->members, &made, error);

        folder->failed_to_unify = status != 0;
        TAM_TRY(status);
        if (!atomic_compare_exchange_strong(&folder->unified, &(tamis_source *){NULL}, made))
            tamis_source_free(made);
    }
    *out = folder->unified;
    tam_retain(&(*out)->ref);
    return 0;
}

/* Whether a file that was not looked at could have values that this type has no place for: those
 * of a further field of a struct that is used whole, or any at all where there were only nulls. */
static bool may_lose_values(const struct tam_field *field, const uint8_t *used)
{
    bool is_whole = field->type == TAM_TYPE_STRUCT;

    for (size_t i = 0; i < field->n_children; i++) {
        const struct tam_field *child = &field->children[i];

        if (used[child->id] && may_lose_values(child, used))
            return true;
        is_whole &= used[child->id];
    }
    return (is_whole && field->id) || field->type == TAM_TYPE_NULL ||
           (field->dictionary && field->dictionary->type == TAM_TYPE_STRUCT);
}

static bool has_other_spelling(const struct tam_field *first, const bool *used,
                               const struct tam_field *other)
{
    for (size_t i = 0; i < first->n_children; i++)
        if (used[i] && tam_other_spelling(first, i, other))
            return true;
    return false;
}

/* Stops, and sets *needs_all, if the scan's names may mean columns that the first file lacks. A
 * file that cannot be opened is left for the run to report, if it gets there. */
static int add_sample(struct tam_members *members, const struct tam_sample *sample,
                      const bool *used, struct tam_unified *unified, bool *changed, bool *needs_all,
                      tamis_error *error)
{
    bool has_all = sample->has_all;

    for (size_t i = 0; i < sample->count; i++)
        tam_member_expect(members, (size_t)sample->positions[i]);
    for (size_t i = 0; i < sample->count && !*needs_all; i++) {
        const size_t position = (size_t)sample->positions[i];
        tamis_source *member;
        int status = tam_member_open(members, position, &member, NULL, error);

        if (status && !tam_is_fatal(status)) {
            has_all = false;
            continue;
        }
        TAM_TRY(status);
        *needs_all = has_other_spelling(first_schema(members), used, member->schema);
        status = add_schema(members, position, member, used, unified, changed, error);
        tamis_source_free(member);
        TAM_TRY(status);
    }
    return has_all ? 0 : tam_unify_unseen(unified, used, changed, error);
}

/* The first file's columns come first in the source's schema, so they have the same ids in both. */
static int unify(void *state, const struct tam_sample *sample, tamis_source **out,
                 tamis_error *error)
{
    struct tam_folder *folder = state;
    const struct tam_field *first = first_schema(folder->members);

    *out = NULL;
    if (!sample || folder->unified || (!sample->has_all && may_lose_values(first, sample->used)))
        return find_unified(folder, out, error);

    struct tam_unified unified = {.schema = first};
    bool *used = calloc(first->n_children + 1, sizeof *used), uses_any = false, changed = false;

    if (!used)
        return tam_out_of_memory(error);
    for (size_t i = 0; i < first->n_children; i++)
        uses_any |= used[i] = sample->used[first->children[i].id];

    bool needs_all = false;
    int status =
        uses_any ? add_sample(folder->members, sample, used, &unified, &changed, &needs_all, error)
                 : 0;

    if (!status && needs_all)
        status = find_unified(folder, out, error);
    else if (!status && changed)
        status = publish(folder->members, unified.schema, SAMPLE, out, error);
    tam_arena_free(&unified.arena);
    free(used);
    return status;
}

int tam_folder_open(const struct tam_format *format, struct tam_listing *listing,
                    struct tam_file *first, bool is_lazy, tamis_source **out, tamis_error *error)
{
    struct tam_members *members;

    TAM_TRY(tam_members_new(format, listing, first, NULL, &members, error));

    const int status = is_lazy && listing->count > 1
                           ? publish(members, first_schema(members), FIRST_FILE, out, error)
                           : unify_all(members, out, error);

    tam_release(&members->ref);
    return status;
}

int tam_folder_of_snapshot(const struct tam_format *format, struct tam_listing *listing,
                           const tamis_snapshot *snapshot, tamis_source **out, tamis_error *error)
{
    struct tam_members *members;

    TAM_TRY(tam_members_new(format, listing, NULL, snapshot, &members, error));

    const int status = publish(members, members->manifest->schema, EVERY_FILE, out, error);

    tam_release(&members->ref);
    return status;
}

uint64_t tam_snapshot_version(const tamis_source *source)
{
    const struct tam_folder *folder = source->state;

    return source->reader.close_source == close_source && folder->members->manifest
               ? folder->members->manifest->version
               : 0;
}

bool tam_folder_failed_to_unify(const tamis_source *source)
{
    return source->reader.unify == unify &&
           ((const struct tam_folder *)source->state)->failed_to_unify;
}
