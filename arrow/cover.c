#include "arrow/cover.h"

int tam_cover_begin_marks(struct tam_cover *cover, struct tam_pool *pool, tamis_error *error)
{
    const size_t words = tam_words(cover->end - cover->start) + 1;

    if (tam_cover_is_contiguous(cover))
        return 0;
    TAM_TRY(tam_buffer_new(pool, words * (8 + sizeof *cover->ranks), &cover->marks, error));

    uint64_t *mask = memset(cover->marks->data, 0, words * 8);

    cover->ranks = (size_t *)(mask + words);
    return 0;
}

struct tam_rows tam_cover_rows(struct tam_cover *cover)
{
    const size_t length = cover->end - cover->start;

    if (!cover->marks)
        return tam_all_rows(cover->start, length);

    const uint64_t *mask = cover->marks->data;
    size_t count = 0;

    for (size_t i = 0; i < tam_words(length); i++) {
        if (mask[i]) {
            cover->ranks[i] = count;
            count += tam_popcount(mask[i]);
        }
    }
    if (count < length)
        return (struct tam_rows){cover->start, length, mask, count};
    tam_release(&cover->marks->ref);
    cover->marks = NULL;
    return tam_all_rows(cover->start, length);
}
