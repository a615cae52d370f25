package tamis.spark;

import java.util.function.LongConsumer;

/** Owns a native pointer. It is freed once, and a later use is an exception and not a crash. */
final class Handle implements AutoCloseable {
    private final LongConsumer free;
    private long pointer;

    Handle(long pointer, LongConsumer free) {
        this.pointer = pointer;
        this.free = free;
    }

    long get() {
        if (pointer == 0) {
            throw new IllegalStateException("a handle of Tamis is used after it was closed");
        }
        return pointer;
    }

    @Override
    public void close() {
        if (pointer != 0) {
            free.accept(pointer);
            pointer = 0;
        }
    }
}
