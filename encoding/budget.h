/* The memory that a reader may still spend on its answer to one request. */
#ifndef TAMIS_ENCODING_BUDGET_H
#define TAMIS_ENCODING_BUDGET_H

#include <tamis/source.h>

#include "base/error.h"

struct tam_budget {
    size_t left;
};

#define TAM_NO_BUDGET ((struct tam_budget){SIZE_MAX})

static inline struct tam_budget tam_budget_of(const tamis_read_request *request)
{
    return request->max_bytes > 0 ? (struct tam_budget){(size_t)request->max_bytes} : TAM_NO_BUDGET;
}

/* EOVERFLOW unless the bytes are within the budget. No user sees that failure: the scan asks again
 * for fewer rows, and a single row has no budget. */
TAM_MUST_USE static inline int tam_budget_check(const struct tam_budget *budget, size_t bytes,
                                                tamis_error *error)
{
    if (bytes > budget->left)
        return TAM_FAIL(error, EOVERFLOW, "the rows are too large to read at once");
    return 0;
}

TAM_MUST_USE static inline int tam_budget_spend(struct tam_budget *budget, size_t bytes,
                                                tamis_error *error)
{
    TAM_TRY(tam_budget_check(budget, bytes, error));
    budget->left -= bytes;
    return 0;
}

#endif
