/* Remembers which values of a dictionary pass a test, so that the dictionary is tested once and its
 * rows only look up their codes. */
#ifndef TAMIS_FILTER_EVAL_DICTIONARY_H
#define TAMIS_FILTER_EVAL_DICTIONARY_H

#include "arrow/column.h"
#include "base/ref.h"
#include "dispatch/dispatch.h"

/* One for each test and each dictionary on the way to its values. Starts zeroed. */
struct tam_dictionary_verdicts {
    /* The dictionary that was met last. With an owner, it is kept alive, so that any later array
     * with the same buffers has the same values. Without, it is known only within its input. */
    const struct ArrowArray *dictionary;
    struct tam_ref *owner;
    uint64_t generation;

    const void *method; /* of the test, which changes when a threshold is tightened */
    bool is_tested;
    size_t rows_seen; /* before that: the rows whose values were tested singly */

    uint64_t *passing;  /* a bit for each value, and a clear one after them */
    size_t capacity;    /* of `passing`, in words */
    size_t count;       /* of the values that pass */
    size_t first, last; /* the codes of the first and the last that pass */
};

/* Makes the verdicts those of a dictionary of `type`, and forgets what they knew of any other,
 * or by another method. `owner` keeps it alive, or is NULL. `generation` identifies the evaluator's
 * input. */
void tam_verdicts_bind(struct tam_dictionary_verdicts *verdicts, const struct tam_field *type,
                       const struct ArrowArray *dictionary, struct tam_ref *owner,
                       uint64_t generation, const void *method);

/* Sets the bit of each value in `passing`, for the caller to narrow. */
TAM_MUST_USE int tam_verdicts_begin(struct tam_dictionary_verdicts *verdicts, tamis_error *error);

/* Marks the dictionary as tested, and counts the values that are left in `passing`. */
void tam_verdicts_end(struct tam_dictionary_verdicts *verdicts,
                      const struct tamis_kernels *kernels);

/* Narrows a mask over the n codes at `at`. A code outside the dictionary fails, as one under a null
 * may be. */
void tam_verdicts_apply(const struct tam_dictionary_verdicts *verdicts,
                        const struct tamis_kernels *kernels, const struct tam_descent *at,
                        uint64_t *mask, size_t n);

void tam_verdicts_free(struct tam_dictionary_verdicts *verdicts);

#endif
