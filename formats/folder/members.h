/* A source of several files. Each file is a member: a source of its own, opened when it is needed.
 */
#ifndef TAMIS_FORMATS_FOLDER_MEMBERS_H
#define TAMIS_FORMATS_FOLDER_MEMBERS_H

#include "dispatch/dispatch.h"
#include "formats/folder/manifest.h"
#include "formats/folder/partitions.h"
#include "formats/format.h"

struct tam_members {
    struct tam_ref ref;
    struct tam_arena arena;
    struct tam_listing *listing;
    const struct tam_format *format;
    struct tamis_kernels kernels;
    struct tam_partitions *partitions;   /* of each file */
    struct tam_field keys;               /* has a child for each key of a partition */
    const struct tam_manifest *manifest; /* NULL unless the files are a snapshot's */
    /* For each file, a reference or NULL. Without a manifest, the first is always there. */
    _Atomic(tamis_source *) *kept;
    atomic_size_t kept_bytes;
};

/* Give either `first`, the first file of the listing, open, or the snapshot that was listed. The
 * caller releases *out. */
TAM_MUST_USE int tam_members_new(const struct tam_format *format, struct tam_listing *listing,
                                 struct tam_file *first, const tamis_snapshot *snapshot,
                                 struct tam_members **out, tamis_error *error);

/* Says that a member will soon be opened. */
void tam_member_expect(const struct tam_members *members, size_t position);

/* Sets *out to a reference to a member. If it had to open the file for that, it leaves it in
 * *opened, for the caller to close, also after a failure. `opened` may be NULL. */
TAM_MUST_USE int tam_member_open(struct tam_members *members, size_t position, tamis_source **out,
                                 struct tam_file **opened, tamis_error *error);

#endif
