#include "encoding/join.h"

#include <stdlib.h>

#include "arrow/view.h"
#include "encoding/concat.h"
#include "encoding/dictionary.h"

/* One field of the parts, `depth` fixed-size lists down. */
struct join {
    struct tam_decoder *decoder;
    const struct tam_field *field;
    struct tam_held *const *parts;
    size_t n_parts, depth;
};

static const struct ArrowArray *part_at(const struct join *j, size_t index)
{
    const struct ArrowArray *array = &j->parts[index]->array;

    for (size_t i = 0; i < j->depth; i++)
        array = array->children[0];
    return array;
}

static size_t count_rows(const struct join *j)
{
    size_t rows = 0;

    for (size_t i = 0; i < j->n_parts; i++)
        rows += (size_t)part_at(j, i)->length;
    return rows;
}

static int concatenate(const struct join *j, struct ArrowArray *out)
{
    struct tam_concat *concat;
    int status = 0;

    TAM_TRY(tam_concat_new(j->decoder, j->field, count_rows(j), &concat));
    for (size_t i = 0; !status && i < j->n_parts; i++)
        status = tam_concat_append(j->decoder, concat, j->parts[i]);
    if (!status)
        status = tam_concat_snapshot(j->decoder, concat, out);
    tam_concat_free(concat);
    return status;
}

static int gather_codes(const struct join *j, struct tam_values *codes,
                        struct tam_coded_part *parts)
{
    for (size_t i = 0; i < j->n_parts; i++) {
        const struct ArrowArray *part = part_at(j, i);
        const struct tam_block block = {.width = j->field->width, .data.data = part->buffers[1]};

        TAM_TRY(tam_values_add(codes, &block, tam_all_rows(0, (size_t)part->length)));
        parts[i] = (struct tam_coded_part){part->dictionary->length ? part->dictionary : NULL,
                                           &j->parts[i]->ref, .end = codes->count};
    }
    return 0;
}

static int join_codes(const struct join *j, const struct tam_bitmap *validity,
                      struct ArrowArray *out)
{
    const struct tam_field coded = tam_field_coded(j->field->dictionary);
    struct tam_coded_part *parts = malloc(j->n_parts * sizeof *parts);
    struct tam_values codes;

    tam_values_init(&codes, j->decoder, &coded, validity->length);

    int status = parts ? gather_codes(j, &codes, parts) : tam_out_of_memory(j->decoder->error);

    if (!status)
        status = tam_finish_codes(&codes, validity, parts, j->n_parts, j->field, out);
    tam_values_free(&codes);
    free(parts);
    return status;
}

/* Makes the array of the codes, or that of a list around them but without its child. */
static int join_node(const struct join *j, struct tam_bitmap *validity, struct ArrowArray *out)
{
    for (size_t i = 0; i < j->n_parts; i++)
        TAM_TRY(tam_bitmap_add_validity(j->decoder, validity, tam_validity(j->field, part_at(j, i)),
                                        0, (size_t)part_at(j, i)->length));
    TAM_TRY(j->field->dictionary
                ? join_codes(j, validity, out)
                : tam_array_new(j->field, validity->length, 0, out, j->decoder->error));
    tam_bitmap_give_validity(j->decoder, validity, out);
    return 0;
}

int tam_join(struct tam_decoder *decoder, const struct tam_field *field,
             struct tam_held *const *parts, size_t n_parts, struct ArrowArray *out)
{
    struct join j = {decoder, field, parts, n_parts, 0};
    const struct tam_field *item = field;

    while (item->layout == TAM_LAYOUT_FIXED_LIST)
        item = item->children;
    if (!item->dictionary)
        return concatenate(&j, out);
    for (;; j.field = j.field->children, j.depth++, out = out->children[0]) {
        struct tam_bitmap validity = {0};
        const int status = join_node(&j, &validity, out);

        tam_growing_free(&validity.words);
        if (status || j.field == item)
            return status;
    }
}
