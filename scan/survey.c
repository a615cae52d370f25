#include "scan/survey.h"

struct surveyor {
    struct tam_arena *arena;
    struct tam_survey *survey;
};

static int note(void *context, int64_t index, const tamis_fragment_info *info, tamis_error *error)
{
    const struct surveyor *s = context;
    struct tam_survey *survey = s->survey;

    (void)index;
    survey->fragments =
        tam_arena_grow(s->arena, survey->fragments, survey->n_fragments, sizeof *info);
    if (!survey->fragments)
        return tam_out_of_memory(error);
    survey->fragments[survey->n_fragments++] = *info;
    return 0;
}

int tam_scan_survey(struct tam_arena *arena, const tamis_scan *scan, struct tam_survey *out,
                    tamis_error *error)
{
    const struct tam_visitor visitor = {note, &(struct surveyor){arena, out}, .may_count = true};
    int64_t passed_over = 0;

    *out = (struct tam_survey){0};
    TAM_TRY(tam_walk_visit(&scan->route, &visitor, &scan->crew, &passed_over, error));
    out->offset = out->n_fragments ? scan->route.offset - passed_over : 0;
    return 0;
}
