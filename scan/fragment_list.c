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

    (void)position;
    list->fragments =
        tam_arena_grow(lister->arena, list->fragments, list->n_fragments, sizeof *info);
    if (!list->fragments)
        return tam_out_of_memory(error);
    list->fragments[list->n_fragments++] = *info;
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
