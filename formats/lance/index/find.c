#include "formats/lance/index/find.h"

#include <stdlib.h>

#include "column/utf8.h"
#include "formats/lance/index/segment.h"
#include "zonemap/zonemap.h"

struct search {
    const struct tam_lance_dataset *dataset;
    struct tam_findings *findings;
    struct tam_lance_segments segments;
    tamis_error *error;
};

/* A field, with the names of the structs down to it. */
struct target {
    const struct tam_field *field;
    const char *names[TAM_MAX_TYPE_DEPTH + 1];
    size_t depth;
    bool parents_may_be_null;
};

/* Looks among the fields that the filter reads, and that only structs lead to. */
static bool find_target(const struct search *s, const struct tam_field *parent, int32_t id,
                        size_t depth, struct target *out)
{
    for (size_t i = 0; depth < TAM_COUNT(out->names) && i < parent->n_children; i++) {
        const struct tam_field *field = &parent->children[i];
        const struct tam_lance_field *known = &s->dataset->schema.fields[field->id];

        if (!s->findings->wanted[field->id] || known->refusal || known->is_json)
            continue;
        out->names[depth] = field->name;
        if (known->id == id) {
            out->field = field;
            out->depth = depth + 1;
            return true;
        }
        if (field->layout == TAM_LAYOUT_STRUCT && find_target(s, field, id, depth + 1, out)) {
            out->parents_may_be_null |= (field->flags & ARROW_FLAG_NULLABLE) != 0;
            return true;
        }
    }
    return false;
}

/* One with a base has its files in the dataset that this one was cloned from. */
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

static int warn(const struct search *s, int status, const tamis_error *problem)
{
    if (status == ENOMEM)
        return tam_out_of_memory(s->error);
    return tam_findings_warn(s->findings, problem->message, s->error);
}

static int fill_zonemap(struct search *s, const struct target *target,
                        TamLanceIndex__Segment *const *segments, size_t n, tamis_zonemap *zonemap)
{
    const struct tam_bytes name = tam_lance_bytes(segments[0]->name);
    struct tam_index *index;

    if (!(zonemap->name = name.size ? tam_arena_copy(&zonemap->arena, name.data, name.size) : ""))
        return tam_out_of_memory(s->error);
    TAM_TRY(tam_zonemap_add_index(zonemap, target->names, target->depth, target->field->format,
                                  &index, s->error));
    for (size_t i = 0; i < n; i++) {
        tamis_error problem;
        const int status = tam_lance_segment_read(&s->segments, segments[i],
                                                  target->parents_may_be_null, index, &problem);

        if (status) {
            tam_error_prefix(&problem, "%sthe index '%s' is not used", n > 1 ? "a segment of " : "",
                             zonemap->name);
            TAM_TRY(warn(s, status, &problem));
        }
    }
    return 0;
}

static int add_index(struct search *s, TamLanceIndex__Segment *const *segments, size_t n)
{
    struct target target = {0};
    tamis_zonemap *zonemap;

    /* Lance keeps no bounds for a dictionary, and its count misses the nulls among the values. */
    if (!find_target(s, &s->dataset->schema.root, segments[0]->field_ids[0], 0, &target) ||
        target.field->dictionary || !tam_type_has_order(target.field->type))
        return 0;
    TAM_TRY(tam_zonemap_create(TAMIS_DEFAULT_ROWS_PER_ZONE, &zonemap, s->error));
    zonemap->is_of_source = true;

    const int status = fill_zonemap(s, &target, segments, n, zonemap);

    if (!status && zonemap->indexes->n_fragments)
        return tam_findings_add(s->findings, zonemap, s->error);
    tamis_zonemap_free(zonemap);
    return status;
}

static int add_indexes(struct search *s)
{
    TamLanceIndex__Section *section;
    struct tam_bytes packed;
    tamis_error problem;
    size_t n = 0;
    int status;

    if ((status = tam_lance_manifest_section(s->dataset, s->dataset->index_position, &packed,
                                             &problem)) ||
        (status = tam_lance_unpack(&s->segments.arena, &tam_lance_index__section__descriptor,
                                   packed, &section, &problem))) {
        tam_error_prefix(&problem, "the indexes are not used: %s", s->dataset->checkout.manifest);
        return warn(s, status, &problem);
    }

    TamLanceIndex__Segment **segments = section->segments;

    for (size_t i = 0; i < section->n_segments; i++)
        if (is_local_zonemap(segments[i]))
            segments[n++] = segments[i];
    if (n)
        qsort(segments, n, sizeof(void *), compare_segments);
    for (size_t start = 0, end = 0; start < n; start = end) {
        while (end < n && !compare_segments(&segments[start], &segments[end]))
            end++;
        TAM_TRY(add_index(s, segments + start, end - start));
    }
    return 0;
}

int tam_lance_find_indexes(const struct tam_lance_dataset *dataset, struct tam_findings *findings,
                           tamis_error *error)
{
    struct search search = {dataset, findings, {.now.dataset = dataset}, error};
    const int status = dataset->has_indexes ? add_indexes(&search) : 0;

    tam_lance_segments_clear(&search.segments);
    return status;
}
