package tamis.spark;

import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.types.UTF8String;

/** Strings and binary: with offsets, as views, or of a fixed size. */
final class BytesVector extends ArrowVector {
    private static final int VIEW_BYTES = 16;
    private static final int INLINE_BYTES = 12;

    private final ArrowArray array;
    private final boolean hasViews;
    private final boolean isLarge;
    private final int width; // -1 unless it is fixed
    private final long items;
    private final long bytes;

    BytesVector(DataType type, ArrowArray array) {
        super(type, array);
        String format = array.field().format();
        this.array = array;
        hasViews = format.startsWith("v");
        isLarge = format.equals("U") || format.equals("Z");
        width = format.startsWith("w:") ? Integer.parseInt(format.substring(2)) : -1;
        items = array.buffer(1);
        bytes = hasViews || width >= 0 ? 0 : array.buffer(2);
    }

    @Override
    public UTF8String getUTF8String(int row) {
        long index = offset + row;
        if (isNullAt(row)) {
            return null;
        }
        if (hasViews) {
            return follow(items + index * VIEW_BYTES);
        }
        if (width >= 0) {
            return Memory.string(items + index * width, width);
        }
        long start = Memory.offset(items, index, isLarge);
        return Memory.string(bytes + start, Memory.offset(items, index + 1, isLarge) - start);
    }

    /** A view has a length, and then either the bytes, or a prefix, a buffer and an offset. */
    private UTF8String follow(long view) {
        int size = Memory.int32(view, 0);
        return Memory.string(size <= INLINE_BYTES ? view + Integer.BYTES
            : array.buffer(2 + Memory.int32(view, 2)) + Memory.int32(view, 3), size);
    }
}
