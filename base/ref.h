/* Thread-safe reference counting. A counted object has a struct tam_ref as its first member. */
#ifndef TAMIS_BASE_REF_H
#define TAMIS_BASE_REF_H

#include <stdatomic.h>
#include <stddef.h>

struct tam_ref {
    atomic_size_t count;
    void (*destroy)(struct tam_ref *);
};

/* The caller holds the first reference. */
static inline void tam_ref_init(struct tam_ref *ref, void (*destroy)(struct tam_ref *))
{
    atomic_init(&ref->count, 1);
    ref->destroy = destroy;
}

static inline void tam_retain(struct tam_ref *ref)
{
    atomic_fetch_add_explicit(&ref->count, 1, memory_order_relaxed);
}

/* Drops a reference, and destroys the object if it was the last. Accepts NULL. */
static inline void tam_release(struct tam_ref *ref)
{
    if (ref && atomic_fetch_sub_explicit(&ref->count, 1, memory_order_acq_rel) == 1)
        ref->destroy(ref);
}

#endif
