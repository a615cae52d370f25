#include "formats/lance/dataset.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/bits.h"
#include "base/ids.h"
#include "formats/io/path.h"
#include "formats/uri.h"

enum { TAIL_SIZE = 16, LENGTH_SIZE = 4, NAME_SIZE = 96 };

/* The bits of a manifest's reader flags. */
enum {
    DELETION_FILES = 1 << 0,
    STABLE_ROW_IDS = 1 << 1,
    OBSOLETE_FORMAT_FLAG = 1 << 2,
    TABLE_CONFIG = 1 << 3,
    BASE_PATHS = 1 << 4,
    NO_TRANSACTION_FILE = 1 << 5,
    OVERLAY_FILES = 1 << 6,
    COVERING_INDEXES = 1 << 7,
    MIXED_FILE_VERSIONS = 1 << 8,
    FRAGMENT_REUSE_INDEX = 1 << 10,     /* rows move to new fragment ids, which no old zone has */
    ROW_IDS_IN_DATA_FILES = 1 << 11,    /* under negative field ids */
    MANAGED_BLOBS = 1 << 14,            /* in files that we never read */
    STATISTICS_IN_DATA_FILES = 1 << 16, /* in global buffers that we never read */
    INLINE_DELETIONS = 1 << 19,
    KNOWN_FLAGS = DELETION_FILES | STABLE_ROW_IDS | OBSOLETE_FORMAT_FLAG | TABLE_CONFIG |
                  BASE_PATHS | NO_TRANSACTION_FILE | COVERING_INDEXES | MIXED_FILE_VERSIONS |
                  FRAGMENT_REUSE_INDEX | ROW_IDS_IN_DATA_FILES | MANAGED_BLOBS |
                  STATISTICS_IN_DATA_FILES | INLINE_DELETIONS,
};

/* A place with files: the dataset's own folder, or one that it was cloned or branched from. */
struct base {
    uint32_t id;
    const char *uri;
    bool is_dataset;
    const char *folder, *data; /* once it is used */
};

struct loader {
    struct tam_lance_dataset *dataset;
    struct tam_arena scratch;
    const TamLance__Manifest *manifest;
    const char *manifest_place; /* its anchored path, once that is used */
    struct base own, *bases;
    tamis_error *error;
};

static int compare_bases(const void *a, const void *b)
{
    const uint32_t x = ((const struct base *)a)->id, y = ((const struct base *)b)->id;

    return (x > y) - (x < y);
}

static int read_bases(struct loader *l)
{
    const size_t n = l->manifest->n_bases;

    l->own = (struct base){.folder = l->dataset->checkout.place, .is_dataset = true};
    if (!(l->bases = tam_arena_alloc(&l->scratch, n, sizeof *l->bases)))
        return tam_out_of_memory(l->error);
    for (size_t i = 0; i < n; i++) {
        const TamLance__Base *stored = l->manifest->bases[i];

        l->bases[i] = (struct base){.id = stored->id, .is_dataset = stored->is_dataset};
        TAM_TRY(tam_lance_string(&l->dataset->arena, stored->path, "a base path", &l->bases[i].uri,
                                 l->error));
    }
    qsort(l->bases, n, sizeof *l->bases, compare_bases);
    return 0;
}

static int find_base(struct loader *l, bool has_id, uint32_t id, const struct base **out)
{
    struct tam_arena *arena = &l->dataset->arena;
    struct base *base = !has_id ? &l->own
                                : bsearch(&(struct base){.id = id}, l->bases, l->manifest->n_bases,
                                          sizeof *base, compare_bases);

    if (!(*out = base))
        return TAM_FAIL(l->error, EINVAL, "there is no base path %" PRIu32, id);
    if (!base->folder) {
        const struct tam_storage *storage = l->dataset->context.storage;
        const char *path;

        TAM_TRY(tam_storage_path(storage, arena, base->uri, &path, l->error));
        if (!(base->folder = tam_storage_anchor(storage, arena, path)))
            return tam_out_of_memory(l->error);
    }
    if (!base->data)
        base->data = base->is_dataset ? tam_path_join(arena, base->folder, "data") : base->folder;
    return base->data ? 0 : tam_out_of_memory(l->error);
}

static int read_data_file(struct loader *l, const TamLance__DataFile *stored,
                          struct tam_lance_data_file *file)
{
    const struct base *base;

    TAM_TRY(tam_lance_string(&l->dataset->arena, stored->path, "a path", &file->name, l->error));
    if (!tam_lance_stays_below(file->name))
        return TAM_FAIL(l->error, EINVAL, "the data file '%s' is not in the dataset", file->name);
    if (!stored->major_version && stored->minor_version < 3)
        return TAM_FAIL(l->error, ENOTSUP,
                        "Lance's legacy file format is not supported: write the dataset again, "
                        "with a data_storage_version of 2.0 or later");
    if (stored->n_columns != stored->n_field_ids)
        return TAM_FAIL(l->error, EINVAL, "the data file '%s' has %zu fields but %zu columns",
                        file->name, stored->n_field_ids, stored->n_columns);
    TAM_TRY(find_base(l, stored->has_base_id, stored->base_id, &base));
    file->folder = base->data;
    file->size = stored->size;
    return 0;
}

static int compare_holdings(const void *a, const void *b)
{
    const struct tam_lance_holding *x = a, *y = b;

    if (x->field_id != y->field_id)
        return x->field_id < y->field_id ? -1 : 1;
    return (x->file > y->file) - (x->file < y->file);
}

void tam_lance_sort_holdings(struct tam_lance_holding *holdings, size_t n)
{
    qsort(holdings, n, sizeof *holdings, compare_holdings);
}

/* Appends the file and the column of each stored field that has no listed children. */
static void list_leaves(const struct tam_lance_fragment *fragment, const struct tam_field *field,
                        int64_t *keys, size_t *n)
{
    const struct tam_lance_field *fields = fragment->dataset->schema.fields;
    const struct tam_lance_holding *holding = tam_lance_holding_of(fragment, fields[field->id].id);

    if (fields[field->id].refusal)
        return;
    if (holding && (!field->n_children || fields[field->children->id].id == TAM_LANCE_NO_ID))
        keys[(*n)++] = (int64_t)holding->file << 32 | holding->column;
    for (size_t i = 0; i < field->n_children; i++)
        list_leaves(fragment, &field->children[i], keys, n);
}

/* One of two fields that share a column would be given the values of the other. */
static int check_columns(struct loader *l, struct tam_arena *scratch,
                         const struct tam_lance_fragment *fragment)
{
    int64_t *keys = tam_arena_alloc(scratch, fragment->n_holdings, sizeof *keys);
    size_t n = 0;

    if (!keys)
        return tam_out_of_memory(l->error);
    list_leaves(fragment, &l->dataset->schema.root, keys, &n);

    const int64_t *repeat = tam_find_repeat(keys, n);

    if (repeat)
        return TAM_FAIL(l->error, EINVAL,
                        "two fields share column %" PRIu32 " of the data file '%s'",
                        (uint32_t)*repeat, fragment->files[*repeat >> 32].name);
    return 0;
}

/* Most fragments hold their fields as the one before does, and share its list. */
static int read_holdings(struct loader *l, struct tam_arena *scratch,
                         const TamLance__Fragment *stored, struct tam_lance_fragment *fragment)
{
    const struct tam_lance_fragment *before = fragment - (fragment > l->dataset->fragments);
    struct tam_lance_holding *holdings;
    size_t n = 0;

    for (size_t i = 0; i < stored->n_files; i++)
        n += stored->files[i]->n_field_ids;
    if (!(holdings = tam_arena_alloc(scratch, n, sizeof *holdings)))
        return tam_out_of_memory(l->error);
    n = 0;
    for (size_t i = 0; i < stored->n_files; i++) {
        const TamLance__DataFile *file = stored->files[i];

        /* A negative id marks a field that was written again elsewhere, or a system column. */
        for (size_t j = 0; j < file->n_field_ids; j++)
            if ((file->field_ids[j] >= 0 || file->field_ids[j] == TAM_LANCE_ROW_IDS) &&
                file->columns[j] >= 0)
                holdings[n++] = (struct tam_lance_holding){file->field_ids[j], (uint32_t)i,
                                                           (uint32_t)file->columns[j]};
    }
    tam_lance_sort_holdings(holdings, n);

    const size_t size = n * sizeof *holdings;
    const bool is_alike = n && before->n_holdings == n && !memcmp(before->holdings, holdings, size);

    fragment->holdings =
        is_alike ? before->holdings : tam_arena_copy(&l->dataset->arena, holdings, size);
    fragment->n_holdings = n;
    if (!fragment->holdings)
        return tam_out_of_memory(l->error);
    return is_alike || !n ? 0 : check_columns(l, scratch, fragment);
}

static int keep_inline_deletions(struct loader *l, ProtobufCBinaryData bitmap,
                                 struct tam_lance_fragment *fragment)
{
    struct tam_arena *arena = &l->dataset->arena;

    if (!bitmap.len)
        return TAM_FAIL(l->error, EINVAL, "the deletions of fragment %" PRId64 " have no bytes",
                        fragment->id);
    fragment->deletion_kind = TAM_LANCE_DELETED_INLINE;
    fragment->inline_deletions =
        (struct tam_bytes){tam_arena_copy(arena, bitmap.data, bitmap.len), bitmap.len};
    if (!l->manifest_place)
        l->manifest_place =
            tam_storage_anchor(l->dataset->context.storage, arena, l->dataset->checkout.manifest);
    fragment->deletions = l->manifest_place;
    return fragment->deletions && fragment->inline_deletions.data ? 0 : tam_out_of_memory(l->error);
}

static int read_deletions(struct loader *l, const TamLance__DeletionFile *stored,
                          struct tam_lance_fragment *fragment)
{
    const int64_t most = fragment->rows == TAMIS_UNKNOWN ? TAM_LANCE_MOST_ROWS : fragment->rows;
    const struct base *base;
    char name[NAME_SIZE];

    if (stored->rows > (uint64_t)most)
        return TAM_FAIL(l->error, EINVAL, "more rows are deleted than there are");
    fragment->deleted_rows = stored->rows ? (int64_t)stored->rows : TAMIS_UNKNOWN;
    if (stored->has_bitmap)
        return keep_inline_deletions(l, stored->bitmap, fragment);
    if (stored->kind != TAM_LANCE_DELETED_ARROW && stored->kind != TAM_LANCE_DELETED_ROARING)
        return TAM_FAIL(l->error, ENOTSUP, "deletion files of kind %" PRId32 " are not supported",
                        stored->kind);
    TAM_TRY(find_base(l, stored->has_base_id, stored->base_id, &base));
    snprintf(name, sizeof name, "_deletions/%" PRId64 "-%" PRIu64 "-%" PRIu64 ".%s", fragment->id,
             stored->read_version, stored->id,
             stored->kind == TAM_LANCE_DELETED_ARROW ? "arrow" : "bin");
    fragment->deletion_kind = (enum tam_lance_deletion_kind)stored->kind;
    fragment->deletions = tam_path_join(&l->dataset->arena, base->folder, name);
    return fragment->deletions ? 0 : tam_out_of_memory(l->error);
}

static int name_fragment(struct loader *l, struct tam_lance_fragment *fragment)
{
    const char *folder = l->dataset->checkout.folder;
    const size_t size = strlen(folder) + sizeof ", fragment 4294967295";
    char *name = tam_arena_alloc(&l->dataset->arena, size, 1);

    if (!(fragment->name = name))
        return tam_out_of_memory(l->error);
    snprintf(name, size, "%s, fragment %" PRId64, folder, fragment->id);
    return 0;
}

static int read_fragment(struct loader *l, struct tam_arena *scratch, struct tam_bytes packed,
                         struct tam_lance_fragment *fragment)
{
    struct tam_lance_data_file *files;
    struct tam_lance_memo *memo;
    TamLance__Fragment *stored;

    TAM_TRY(tam_lance_unpack(scratch, &tam_lance__fragment__descriptor, packed, &stored, l->error));
    if (stored->id > UINT32_MAX || stored->rows > (uint64_t)TAM_LANCE_MOST_ROWS)
        return TAM_FAIL(l->error, EINVAL, "a fragment has the id %" PRIu64 " and %" PRIu64 " rows",
                        stored->id, stored->rows);
    files = tam_arena_alloc(&l->dataset->arena, stored->n_files, sizeof *files);
    memo = tam_arena_alloc(&l->dataset->arena, 1,
                           sizeof *memo + (stored->n_files + 1) * sizeof *memo->pins);
    if (!files || !memo)
        return tam_out_of_memory(l->error);
    *fragment = (struct tam_lance_fragment){
        .dataset = l->dataset,
        .id = (int64_t)stored->id,
        .rows = stored->rows || !stored->n_files ? (int64_t)stored->rows : TAMIS_UNKNOWN,
        .memo = memo,
        .files = files,
        .n_files = stored->n_files,
    };
    for (size_t i = 0; i < stored->n_files; i++)
        TAM_TRY(read_data_file(l, stored->files[i], &files[i]));
    TAM_TRY(read_holdings(l, scratch, stored, fragment));
    if (stored->has_row_ids) {
        const struct tam_bytes ids = tam_lance_bytes(stored->row_ids);

        fragment->row_ids =
            (struct tam_bytes){tam_arena_copy(&l->dataset->arena, ids.data, ids.size), ids.size};
        if (!fragment->row_ids.data)
            return tam_out_of_memory(l->error);
    }
    if (stored->deletions)
        TAM_TRY(read_deletions(l, stored->deletions, fragment));
    return name_fragment(l, fragment);
}

static int read_fragments(struct loader *l)
{
    struct tam_lance_dataset *dataset = l->dataset;
    const size_t n = dataset->n_fragments = l->manifest->n_fragments;
    int64_t *ids = tam_arena_alloc(&l->scratch, n, sizeof *ids);

    dataset->fragments = tam_arena_alloc(&dataset->arena, n, sizeof *dataset->fragments);
    if (!dataset->fragments || !ids)
        return tam_out_of_memory(l->error);
    for (size_t i = 0; i < n; i++) {
        struct tam_arena scratch = {0};
        const int status = read_fragment(l, &scratch, tam_lance_bytes(l->manifest->fragments[i]),
                                         &dataset->fragments[i]);

        tam_arena_free(&scratch);
        TAM_TRY(status);
        ids[i] = dataset->fragments[i].id;
    }

    const int64_t *repeat = tam_find_repeat(ids, n);

    if (repeat)
        return TAM_FAIL(l->error, EINVAL, "two fragments have the id %" PRId64, *repeat);
    return 0;
}

static int check_flags(uint64_t flags, tamis_error *error)
{
    const uint64_t unknown = flags & ~(uint64_t)KNOWN_FLAGS;

    if (unknown & OVERLAY_FILES)
        return TAM_FAIL(error, ENOTSUP, "data overlay files (reader flag %d) are not supported",
                        OVERLAY_FILES);
    if (unknown)
        return TAM_FAIL(error, ENOTSUP, "the reader flag %" PRIu64 " is not supported",
                        unknown & -unknown);
    return 0;
}

int tam_lance_manifest_section(const struct tam_lance_dataset *dataset, uint64_t position,
                               struct tam_bytes *out, tamis_error *error)
{
    const struct tam_bytes all = tam_file_bytes(dataset->manifest);

    if (position <= all.size && all.size - position >= LENGTH_SIZE) {
        const uint8_t *at = all.data + position;

        *out = (struct tam_bytes){at + LENGTH_SIZE, tam_load_uint(at, 0, LENGTH_SIZE)};
        if (out->size <= all.size - position - LENGTH_SIZE)
            return 0;
    }
    return TAM_FAIL(error, EINVAL, "the section at %" PRIu64 " ends past the file's %zu bytes",
                    position, all.size);
}

static int read_manifest(struct loader *l)
{
    struct tam_lance_dataset *dataset = l->dataset;
    const struct tam_bytes all = tam_file_bytes(dataset->manifest);
    struct tam_bytes packed;

    if (all.size < TAIL_SIZE || memcmp(all.data + all.size - 4, "LANC", 4))
        return TAM_FAIL(l->error, EINVAL, "it is cut short, or not a Lance manifest");
    TAM_TRY(tam_lance_manifest_section(
        dataset, tam_load_uint(all.data + all.size - TAIL_SIZE, 0, 8), &packed, l->error));
    /* What is left of a message that is cut between two fields is a sound one. */
    if (packed.data + packed.size != all.data + all.size - TAIL_SIZE)
        return TAM_FAIL(l->error, EINVAL, "its message of %zu bytes does not end at its footer",
                        packed.size);
    TAM_TRY(tam_lance_unpack(&l->scratch, &tam_lance__manifest__descriptor, packed, &l->manifest,
                             l->error));

    const TamLance__Manifest *manifest = l->manifest;
    const TamLance__Schema schema = {.fields = manifest->fields,
                                     .n_fields = manifest->n_fields,
                                     .metadata = manifest->metadata,
                                     .n_metadata = manifest->n_metadata};

    TAM_TRY(check_flags(manifest->reader_flags, l->error));
    if (manifest->version != dataset->checkout.version)
        return TAM_FAIL(l->error, EINVAL, "it holds version %" PRIu64 ", not %" PRIu64,
                        manifest->version, dataset->checkout.version);
    dataset->has_stable_row_ids = manifest->reader_flags & STABLE_ROW_IDS;
    dataset->has_indexes = manifest->has_index_position;
    dataset->index_position = manifest->index_position;
    TAM_TRY(tam_lance_schema_read(&dataset->arena, &schema, &dataset->schema, l->error));
    TAM_TRY(read_bases(l));
    return read_fragments(l);
}

static int load(struct tam_lance_dataset *dataset, const char *folder,
                const tamis_open_options *options, tamis_error *error)
{
    struct loader loader = {.dataset = dataset, .error = error};

    TAM_TRY(tam_lance_check_out(&dataset->arena, folder, options, &dataset->checkout, error));
    TAM_TRY(tam_storage_load(dataset->context.storage, dataset->checkout.manifest,
                             &dataset->manifest, error));

    const int status = tam_file_status(read_manifest(&loader), error);

    if (status)
        tam_error_prefix(error, "%s", dataset->checkout.manifest);
    tam_arena_free(&loader.scratch);
    return status;
}

int tam_lance_dataset_new(const tamis_open_options *options, struct tam_lance_dataset **out,
                          tamis_error *error)
{
    struct tam_lance_dataset *dataset = *out = calloc(1, sizeof *dataset);

    if (!dataset ||
        !(dataset->idle_bytes = tam_arena_alloc(&dataset->arena, 1, sizeof *dataset->idle_bytes)))
        return tam_out_of_memory(error);
    dataset->context.storage = tam_storage_retain(tam_storage_of(options));
    dataset->context.max_buffer_size = (size_t)options->max_buffer_size;
    TAM_TRY(tam_kernels_init(&dataset->context.kernels, TAMIS_ISA_BEST, error));
    return tam_pool_new(NULL, &dataset->context.pool, error);
}

int tam_lance_dataset_open(const char *folder, const tamis_open_options *options,
                           struct tam_lance_dataset **out, tamis_error *error)
{
    struct tam_lance_dataset *dataset;
    int status = tam_lance_dataset_new(options, &dataset, error);

    if (!status)
        status = load(dataset, folder, options, error);
    if (status)
        tam_lance_dataset_close(dataset);
    else
        *out = dataset;
    return status;
}

void tam_lance_dataset_close(struct tam_lance_dataset *dataset)
{
    if (!dataset)
        return;
    tam_file_close(dataset->manifest);
    tam_storage_release(dataset->context.storage);
    tam_pool_close(dataset->context.pool);
    tam_arena_free(&dataset->arena);
    free(dataset);
}

void tam_lance_identify_version(const struct tam_lance_dataset *dataset, uint64_t identity[2])
{
    const XXH128_hash_t hash = XXH3_128bits(dataset->manifest->memory, dataset->manifest->size);

    identity[0] = hash.high64;
    identity[1] = hash.low64;
}

int tam_lance_pin(const struct tam_lance_fragment *fragment, size_t file, const char *path,
                  const struct tam_file_info *info, tamis_error *error)
{
    const uint64_t version = XXH3_64bits_withSeed(info->version, sizeof info->version,
                                                  info->size ^ info->local_version) |
                             1;
    uint64_t first = 0;

    if (atomic_compare_exchange_strong(&fragment->memo->pins[file], &first, version) ||
        first == version)
        return 0;
    return tam_file_stale(path, error);
}

const struct tam_lance_holding *tam_lance_holding_of(const struct tam_lance_fragment *fragment,
                                                     int32_t field_id)
{
    const struct tam_lance_holding *holdings = fragment->holdings;
    size_t low = 0, high = fragment->n_holdings;

    while (low < high) {
        const size_t middle = low + (high - low) / 2;

        if (holdings[middle].field_id < field_id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < fragment->n_holdings && holdings[low].field_id == field_id ? &holdings[low] : NULL;
}
