#include "formats/lance/index/find.h"

#include <stdlib.h>

#include "base/lock.h"
#include "base/utf8.h"
#include "formats/lance/index/segment.h"
#include "zonemap/zonemap.h"

/* A field, with the names of the structs down to it. */
struct target {
    const struct tam_field *field;
    const char **names;
    size_t depth;
    bool parents_may_be_null;
};

/* The segments of one name. */
struct lance_index {
    struct target target;
    TamLanceIndex__Segment *const *segments;
    size_t n_segments;
    bool is_loaded;
    struct tam_zonemap_list found; /* no zonemap or one */
};

/* The indexes of a version never change, so each is loaded once, when a filter first needs it. */
struct tam_lance_catalog {
    struct tam_lock lock;
    struct tam_arena arena;
    const struct tam_lance_dataset *dataset;
    bool is_listed;
    struct tam_zonemap_list listing;   /* its warning */
    TamLanceIndex__Segment **segments; /* by field and name */
    size_t n_segments;
    struct lance_index *indexes;
    size_t n_indexes;
};

/* A segment with a base has its files in the dataset that this one was cloned from. */
static bool is_local_zonemap(const TamLanceIndex__Segment *segment)
{
    static const char suffix[] = ".ZoneMapIndexDetails";
    const size_t size = sizeof suffix - 1;

    if (!segment->details || segment->n_field_ids != 1 || segment->has_base_id)
        return false;

    const struct tam_bytes type = tam_lance_bytes(segment->details->type);

    return type.size >= size &&
           tam_equal_ignoring_case((const char *)type.data + type.size - size, size, suffix);
}

static int compare_segments(const void *a, const void *b)
{
    const TamLanceIndex__Segment *x = *(TamLanceIndex__Segment *const *)a;
    const TamLanceIndex__Segment *y = *(TamLanceIndex__Segment *const *)b;

    if (x->field_ids[0] != y->field_ids[0])
        return x->field_ids[0] < y->field_ids[0] ? -1 : 1;
    if (x->name.len != y->name.len)
        return x->name.len < y->name.len ? -1 : 1;
    return x->name.len ? memcmp(x->name.data, y->name.data, x->name.len) : 0;
}

static int warn(struct tam_zonemap_list *list, int status, const tamis_error *problem,
                tamis_error *error)
{
    if (tam_is_fatal(status))
        return status == ENOMEM ? tam_out_of_memory(error) : TAM_FAIL_AS(error, status, problem);
    return tam_zonemap_list_warn(list, problem->message, error);
}

/* The place of the first segment whose field's id is not below `id`. */
static size_t first_of_field(const struct tam_lance_catalog *c, int32_t id)
{
    size_t low = 0, high = c->n_segments;

    while (low < high) {
        const size_t middle = low + (high - low) / 2;

        if (c->segments[middle]->field_ids[0] < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int list_field(struct tam_lance_catalog *c, struct target target, int32_t id,
                      tamis_error *error)
{
    TamLanceIndex__Segment **segments = c->segments;

    for (size_t start = first_of_field(c, id), end = start;
         start < c->n_segments && segments[start]->field_ids[0] == id; start = end) {
        struct lance_index *indexes =
            tam_arena_grow(&c->arena, c->indexes, c->n_indexes, sizeof *indexes);

        if (!indexes)
            return tam_out_of_memory(error);
        c->indexes = indexes;
        if (!(target.names =
                  tam_arena_copy(&c->arena, target.names, target.depth * sizeof(void *))))
            return tam_out_of_memory(error);
        while (end < c->n_segments && !compare_segments(&segments[start], &segments[end]))
            end++;
        indexes[c->n_indexes++] = (struct lance_index){
            .target = target, .segments = segments + start, .n_segments = end - start};
    }
    return 0;
}

/* Lists the indexes of the fields below a struct that only structs lead to. */
static int list_below(struct tam_lance_catalog *c, struct target parent, tamis_error *error)
{
    for (size_t i = 0; parent.depth <= TAM_MAX_TYPE_DEPTH && i < parent.field->n_children; i++) {
        const struct tam_field *field = &parent.field->children[i];
        const struct tam_lance_field *known = &c->dataset->schema.fields[field->id];
        struct target child = {field, parent.names, parent.depth + 1, parent.parents_may_be_null};

        if (known->refusal || known->is_json)
            continue;
        child.names[parent.depth] = field->name;
        if (field->layout == TAM_LAYOUT_STRUCT) {
            child.parents_may_be_null |= (field->flags & ARROW_FLAG_NULLABLE) != 0;
            TAM_TRY(list_below(c, child, error));
        } else if (!field->dictionary && tam_type_has_order(field->type)) {
            /* Lance keeps no bounds for a dictionary, and its count misses nulls among values. */
            TAM_TRY(list_field(c, child, known->id, error));
        }
    }
    return 0;
}

static int list_indexes(struct tam_lance_catalog *c, tamis_error *error)
{
    const char *names[TAM_MAX_TYPE_DEPTH + 1];
    TamLanceIndex__Section *section;
    struct tam_bytes packed;
    tamis_error problem;
    int status;

    c->listing = (struct tam_zonemap_list){.arena = &c->arena};
    c->indexes = NULL;
    c->n_indexes = c->n_segments = 0;
    if ((status = tam_lance_manifest_section(c->dataset, c->dataset->index_position, &packed,
                                             &problem)) ||
        (status = tam_lance_unpack(&c->arena, &tam_lance_index__section__descriptor, packed,
                                   &section, &problem))) {
        tam_error_prefix(&problem, "the indexes are not used: %s", c->dataset->checkout.manifest);
        return warn(&c->listing, status, &problem, error);
    }

    c->segments = section->segments;
    for (size_t i = 0; i < section->n_segments; i++)
        if (is_local_zonemap(c->segments[i]))
            c->segments[c->n_segments++] = c->segments[i];
    if (!c->n_segments)
        return 0;
    qsort(c->segments, c->n_segments, sizeof(void *), compare_segments);
    return list_below(c, (struct target){&c->dataset->schema.root, names, 0, false}, error);
}

static int fill_zonemap(struct tam_lance_segments *reader, struct lance_index *stored,
                        tamis_zonemap *zonemap, tamis_error *error)
{
    const struct target *target = &stored->target;
    const struct tam_bytes name = tam_lance_bytes(stored->segments[0]->name);
    struct tam_index *index;

    zonemap->is_of_source = true;
    if (!(zonemap->name = name.size ? tam_arena_copy(&zonemap->arena, name.data, name.size) : ""))
        return tam_out_of_memory(error);
    TAM_TRY(tam_zonemap_add_index(zonemap, target->names, target->depth, target->field->format,
                                  &index, error));
    for (size_t i = 0; i < stored->n_segments; i++) {
        tamis_error problem;
        const int status = tam_lance_segment_read(reader, stored->segments[i],
                                                  target->parents_may_be_null, index, &problem);

        if (status) {
            tam_error_prefix(&problem, "%sthe index '%s' is not used",
                             stored->n_segments > 1 ? "a segment of " : "", zonemap->name);
            TAM_TRY(warn(&stored->found, status, &problem, error));
        }
    }
    return 0;
}

static int load_index(struct tam_lance_catalog *c, struct tam_lance_segments *reader,
                      struct lance_index *index, tamis_error *error)
{
    tamis_zonemap *zonemap;

    index->found = (struct tam_zonemap_list){.arena = &c->arena};
    TAM_TRY(tam_zonemap_create(TAMIS_DEFAULT_ROWS_PER_ZONE, &zonemap, error));

    const int status = fill_zonemap(reader, index, zonemap, error);

    if (!status && zonemap->indexes->n_fragments)
        return tam_zonemap_list_add(&index->found, zonemap, error);
    tamis_zonemap_free(zonemap);
    return status;
}

static int pass_on(const struct tam_zonemap_list *from, struct tam_zonemap_list *to,
                   tamis_error *error)
{
    for (size_t i = 0; i < from->n_warnings; i++)
        TAM_TRY(tam_zonemap_list_warn(to, from->warnings[i], error));
    for (size_t i = 0; i < from->count; i++) {
        tam_retain((struct tam_ref *)&from->items[i]->ref);
        TAM_TRY(tam_zonemap_list_add(to, from->items[i], error));
    }
    return 0;
}

static int find_wanted(struct tam_lance_catalog *c, struct tam_lance_segments *reader,
                       struct tam_zonemap_list *list, tamis_error *error)
{
    if (!c->is_listed)
        TAM_TRY(list_indexes(c, error));
    c->is_listed = true;
    TAM_TRY(pass_on(&c->listing, list, error));
    for (size_t i = 0; i < c->n_indexes; i++) {
        struct lance_index *index = &c->indexes[i];

        if (!list->wanted[index->target.field->id])
            continue;
        if (!index->is_loaded)
            TAM_TRY(load_index(c, reader, index, error));
        index->is_loaded = true;
        TAM_TRY(pass_on(&index->found, list, error));
    }
    return 0;
}

static void clear(struct tam_lance_catalog *c)
{
    for (size_t i = 0; i < c->n_indexes; i++)
        if (c->indexes[i].found.count)
            tamis_zonemap_free((tamis_zonemap *)*c->indexes[i].found.items);
    tam_arena_free(&c->arena);
}

int tam_lance_catalog_new(const struct tam_lance_dataset *dataset, struct tam_lance_catalog **out,
                          tamis_error *error)
{
    if (!(*out = calloc(1, sizeof **out)))
        return tam_out_of_memory(error);
    tam_lock_init(&(*out)->lock);
    (*out)->dataset = dataset;
    return 0;
}

void tam_lance_catalog_free(struct tam_lance_catalog *catalog)
{
    if (catalog)
        clear(catalog);
    free(catalog);
}

int tam_lance_find_indexes(struct tam_lance_catalog *catalog, struct tam_zonemap_list *list,
                           tamis_error *error)
{
    struct tam_lance_segments reader = {.now.dataset = catalog->dataset};
    struct tam_lance_catalog own = {.dataset = catalog->dataset};
    const bool is_locked = tam_lock(&catalog->lock);
    const int status = find_wanted(is_locked ? catalog : &own, &reader, list, error);

    if (is_locked)
        tam_unlock(&catalog->lock);
    clear(&own);
    tam_lance_segments_clear(&reader);
    return status;
}
