#include "formats/lance/message.h"

/* Far above what a sound message takes for each of its bytes. One that gives a field again and
 * again has its lists merged each time, in memory that grows with the square of its size. */
enum { MOST_GROWTH = 512, SPARE_BYTES = 4096 };

struct heap {
    struct tam_arena *arena;
    size_t left;
    bool is_exhausted;
};

static void *allocate(void *state, size_t size)
{
    struct heap *heap = state;

    if (size > heap->left)
        return NULL;
    heap->left -= size;

    void *memory = tam_arena_alloc(heap->arena, size, 1);

    heap->is_exhausted |= !memory;
    return memory;
}

static void leave_to_arena(void *state, void *memory)
{
    (void)state;
    (void)memory;
}

int tam_lance_unpack(struct tam_arena *arena, const ProtobufCMessageDescriptor *type,
                     struct tam_bytes bytes, void *out, tamis_error *error)
{
    struct heap heap = {.arena = arena, .left = MOST_GROWTH * bytes.size + SPARE_BYTES};
    ProtobufCAllocator allocator = {allocate, leave_to_arena, &heap};
    const void *message = protobuf_c_message_unpack(type, &allocator, bytes.size, bytes.data);

    if (heap.is_exhausted)
        return tam_out_of_memory(error);
    if (!message)
        return TAM_FAIL(error, EINVAL, "a %s message is malformed", type->short_name);
    memcpy(out, &message, sizeof message);
    return 0;
}

int tam_lance_string(struct tam_arena *arena, ProtobufCBinaryData field, const char *what,
                     const char **out, tamis_error *error)
{
    if (field.len && memchr(field.data, 0, field.len))
        return TAM_FAIL(error, EINVAL, "%s holds a NUL", what);
    *out = field.len ? tam_arena_copy(arena, field.data, field.len) : "";
    return *out ? 0 : tam_out_of_memory(error);
}
