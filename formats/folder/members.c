#include "formats/folder/members.h"

#include <inttypes.h>
#include <stdlib.h>

/* Members are kept so that their metadata is parsed once, until they take this much memory. */
#define MOST_KEPT_BYTES ((size_t)64 << 20)

static void destroy(struct tam_ref *ref)
{
    struct tam_members *members = (struct tam_members *)ref;

    for (size_t i = 0; members->kept && i < members->listing->count; i++)
        tamis_source_free(members->kept[i]);
    tam_listing_release(members->listing);
    tam_arena_free(&members->arena);
    free(members);
}

static int init(struct tam_members *m, struct tam_file *first, const tamis_snapshot *snapshot,
                tamis_error *error)
{
    tamis_source *member;

    m->kept = tam_arena_alloc(&m->arena, m->listing->count, sizeof *m->kept);
    m->partitions = tam_arena_alloc(&m->arena, m->listing->count, sizeof *m->partitions);
    if (!m->kept || !m->partitions)
        return tam_out_of_memory(error);
    TAM_TRY(tam_kernels_init(&m->kernels, TAMIS_ISA_BEST, error));
    if (snapshot)
        return tam_manifest_copy(&m->arena, snapshot, &m->manifest, error);
    TAM_TRY(tam_partitions_parse(&m->arena, m->listing, m->partitions, &m->keys, error));
    TAM_TRY(m->format->open_file(m->listing, m->listing->files, first, &member, error));
    m->kept[0] = member;
    return 0;
}

int tam_members_new(const struct tam_format *format, struct tam_listing *listing,
                    struct tam_file *first, const tamis_snapshot *snapshot,
                    struct tam_members **out, tamis_error *error)
{
    struct tam_members *members = calloc(1, sizeof *members);

    if (!members)
        return tam_out_of_memory(error);
    tam_ref_init(&members->ref, destroy);
    tam_retain(&listing->ref);
    members->listing = listing;
    members->format = format;

    const int status = init(members, first, snapshot, error);

    if (status)
        tam_release(&members->ref);
    else
        *out = members;
    return status;
}

/* Several threads may have opened the file at once. The first to get here is the one kept. */
static void keep(struct tam_members *members, size_t position, tamis_source *member)
{
    const size_t bytes =
        TAM_MIN(member->state_bytes, MOST_KEPT_BYTES) + member->arena.total + sizeof *member;

    if (members->kept_bytes + bytes > MOST_KEPT_BYTES)
        return;
    tam_retain(&member->ref);
    if (atomic_compare_exchange_strong(&members->kept[position], &(tamis_source *){NULL}, member))
        members->kept_bytes += bytes;
    else
        tamis_source_free(member);
}

/* A reader takes a file of another format for a damaged one of its own. */
static void explain_other_format(const struct tam_members *members, const char *path,
                                 struct tam_file *file, tamis_error *error)
{
    bool matches;

    if (!file->size || tam_error_details(error).reason != TAMIS_REASON_CORRUPT_DATA ||
        members->format->is_file(file, &matches, NULL) || matches)
        return;
    tam_error_set(error, "%s: it is not a whole %s file, as %s is", path, members->format->name,
                  members->listing->files->name);
    tam_error_set_reason(error, TAMIS_REASON_WRONG_FORMAT);
    tam_error_advise(error, ": move it, or give a pattern that leaves it out");
}

void tam_member_expect(const struct tam_members *members, size_t position)
{
    const struct tam_data_file *listed = &members->listing->files[position];

    if (!members->kept[position])
        tam_storage_expect_open(listed->storage, listed->place, tam_data_file_known(listed));
}

/* Frees the member if it fails. */
static int match_by_id(const struct tam_members *members, size_t position, tamis_source **member,
                       tamis_error *error)
{
    const struct tam_manifest_entry *entry = &members->manifest->entries[position];
    tamis_fragment_info info;
    int status = tam_source_describe(*member, 0, &info, error);

    if (!status && info.rows != entry->rows)
        status = TAM_FAIL(error, EINVAL, "it has %" PRId64 " rows, but the table lists %" PRId64,
                          info.rows, entry->rows);
    if (!status)
        status = tam_field_ids_apply(&members->manifest->ids, entry->fills, &(*member)->arena,
                                     (*member)->schema, error);
    if (status) {
        tam_error_prefix(error, "%s", members->listing->files[position].path);
        tamis_source_free(*member);
        *member = NULL;
    }
    return tam_file_status(status, error);
}

int tam_member_open(struct tam_members *members, size_t position, tamis_source **out,
                    struct tam_file **opened, tamis_error *error)
{
    const struct tam_data_file *listed = &members->listing->files[position];
    struct tam_file *file;

    if ((*out = members->kept[position])) {
        tam_retain(&(*out)->ref);
        return 0;
    }
    TAM_TRY(tam_data_file_open(listed, &file, error));

    int status = members->format->open_file(members->listing, listed, file, out, error);

    if (!status && members->manifest)
        status = match_by_id(members, position, out, error);
    if (!status)
        keep(members, position, *out);
    else if (status == EINVAL && !members->manifest)
        explain_other_format(members, listed->path, file, error);
    if (opened)
        *opened = file;
    else
        tam_file_close(file);
    return status;
}
