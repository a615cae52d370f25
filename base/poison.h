/* Lets AddressSanitizer detect overruns between the pieces that an arena or a pool hands out, which
 * it would otherwise see as one allocation. Without ASan, these macros do nothing. */
#ifndef TAMIS_BASE_POISON_H
#define TAMIS_BASE_POISON_H

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>

/* Hides where a pointer came from. Otherwise GCC mistakes the const pointers of ASan's interface
 * for reads of uninitialized memory. */
static inline void *tam_opaque(void *memory)
{
    __asm__("" : "+r"(memory));
    return memory;
}

#define TAM_POISON_GAP             8
#define TAM_POISON(memory, size)   __asan_poison_memory_region(tam_opaque(memory), size)
#define TAM_UNPOISON(memory, size) __asan_unpoison_memory_region(tam_opaque(memory), size)
#else
#define TAM_POISON_GAP             0
#define TAM_POISON(memory, size)   ((void)(memory), (void)(size))
#define TAM_UNPOISON(memory, size) ((void)(memory), (void)(size))
#endif

#endif
