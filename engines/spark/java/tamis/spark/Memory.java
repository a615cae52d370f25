package tamis.spark;

import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/** Reads native memory, unchecked. An address is that of an array, and an index is of an item. */
final class Memory {
    private Memory() {
    }

    static boolean bit(long address, long index) {
        return (int8(address, index >>> 3) >> (index & 7) & 1) != 0;
    }

    static byte int8(long address, long index) {
        return Platform.getByte(null, address + index);
    }

    static short int16(long address, long index) {
        return Platform.getShort(null, address + index * Short.BYTES);
    }

    static int int32(long address, long index) {
        return Platform.getInt(null, address + index * Integer.BYTES);
    }

    static long int64(long address, long index) {
        return Platform.getLong(null, address + index * Long.BYTES);
    }

    /** Reads an offset or a length of Arrow, which has 32 bits or 64. */
    static long offset(long address, long index, boolean isLarge) {
        return isLarge ? int64(address, index) : int32(address, index);
    }

    /** The string points into the memory. */
    static UTF8String string(long address, long size) {
        return UTF8String.fromAddress(null, address, Math.toIntExact(size));
    }

    /** Copies a string of C, which may be NULL. */
    static String text(long address) {
        long size = 0;
        while (address != 0 && int8(address, size) != 0) {
            size++;
        }
        return size == 0 ? "" : string(address, size).toString();
    }
}
