#include "scan/fragment_list.h"

struct lister {
    struct tam_arena *arena;
    struct tam_fragment_list *list;
};

static int append(void *context, int64_t position, const tamis_fragment_info *info,
                  tamis_error *error)
{
    const struct lister *lister = context;
    struct tam_fragment_list *list = lister->list;

    list->fragments =
        tam_arena_grow(lister->arena, list->fragments, list->n_fragments, sizeof *list->fragments);
    if (!list->fragments)
        return tam_out_of_memory(error);
    list->fragments[list->n_fragments++] = (struct tam_listed_fragment){*info, position};
    return 0;
}

int tam_list_fragments(struct tam_arena *arena, const tamis_scan *scan,
                       struct tam_fragment_list *out, tamis_error *error)
{
    const struct tam_visitor visitor = {append, &(struct lister){arena, out}, .may_count = true};
    int64_t passed_unread = 0;

    *out = (struct tam_fragment_list){0};
    TAM_TRY(tam_visit_fragments(&scan->spec, &visitor, &scan->control, &passed_unread, error));
    out->offset = out->n_fragments ? scan->spec.offset - passed_unread : 0;
    return 0;
}

/* Lists each part that has a morsel. */
static int add_parts(struct tam_morsel_iterator *it, const struct tam_run_control *control,
                     struct tam_part_list *out, tamis_error *error)
{
    bool (*const find_part)(const struct tam_fragment *, size_t, struct tam_span *) =
        it->spec.source->reader.find_part;
    struct tam_span rows = {0};
    size_t next = 0;

    while (!it->finished) {
        struct tam_morsel morsel;

        TAM_TRY(tam_check_interrupt(control, error));
        TAM_TRY(tam_iterator_step(it, &morsel, error));
        if (!morsel.chunk)
            continue;

        const struct tam_fragment *fragment = morsel.chunk->fragment;
        const size_t before = next;

        while ((size_t)morsel.fragment_row >= rows.start + rows.length &&
               find_part(fragment, next, &rows))
            next++;
        if (next > before) {
            out->fragment_rows = fragment->info.rows;
            out->rows[out->count] = (int64_t)rows.length;
            out->ids[out->count++] = rows.length == (size_t)fragment->info.rows
                                         ? fragment->info.id
                                         : tam_part_id(fragment->info.id, next - 1);
        }
        tam_release(&morsel.chunk->ref);
    }
    return 0;
}

int tam_list_parts(const tamis_scan *scan, const struct tam_listed_fragment *fragment,
                   struct tam_part_list *out, tamis_error *error)
{
    struct tam_scan_spec spec = scan->spec;
    struct tam_morsel_iterator it;

    out->count = 0;
    if (!spec.source->reader.find_part) {
        out->fragment_rows = out->rows[0] = fragment->info.rows;
        out->ids[out->count++] = fragment->info.id;
        return 0;
    }
    spec.fragments = (struct tam_positions){&(int64_t){fragment->position}, 1};
    spec.morsel_rows = INT64_MAX;
    if (spec.end < INT64_MAX)
        spec.end -= spec.offset;
    spec.offset = 0;

    int status = tam_iterator_init(&it, &spec, NULL, error);

    if (!status)
        status = add_parts(&it, &scan->control, out, error);
    tam_iterator_free(&it);
    return status;
}
