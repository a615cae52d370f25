package tamis.spark;

/**
 * An ArrowArray of the C Data Interface, with its type, and without its first {@code skipped}
 * rows. It does not own the memory.
 */
record ArrowArray(long address, ArrowField field, long skipped) {
    // The places of the struct's members, which have 8 bytes each.
    private static final int LENGTH = 0;
    private static final int NULL_COUNT = 1;
    private static final int OFFSET = 2;
    private static final int N_BUFFERS = 3;
    private static final int BUFFERS = 5;
    private static final int CHILDREN = 6;
    private static final int DICTIONARY = 7;

    long length() {
        return Memory.int64(address, LENGTH) - skipped;
    }

    /** Returns the place of the first row in the buffers. */
    long offset() {
        return Memory.int64(address, OFFSET) + skipped;
    }

    /** Returns the bitmap of the rows that are not null, or 0 if that is all of them. */
    long validity() {
        boolean hasNulls = Memory.int64(address, NULL_COUNT) != 0;
        return hasNulls && Memory.int64(address, N_BUFFERS) > 0 ? buffer(0) : 0;
    }

    long buffer(int index) {
        return Memory.int64(Memory.int64(address, BUFFERS), index);
    }

    ArrowArray child(int index, long firstRow) {
        return new ArrowArray(Memory.int64(Memory.int64(address, CHILDREN), index),
            field.children().get(index), firstRow);
    }

    ArrowArray dictionary() {
        return new ArrowArray(Memory.int64(address, DICTIONARY), field.dictionary(), 0);
    }
}
