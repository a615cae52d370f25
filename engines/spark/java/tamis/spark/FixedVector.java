package tamis.spark;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.CalendarInterval;

/** Booleans, numbers and times, each of the width that Spark has for its type. */
final class FixedVector extends ArrowVector {
    private static final int LONG_DIGITS = 18;

    private final long values;

    FixedVector(DataType type, ArrowArray array) {
        super(type, array);
        values = array.buffer(1);
    }

    @Override
    public boolean getBoolean(int row) {
        return Memory.bit(values, offset + row);
    }

    @Override
    public byte getByte(int row) {
        return Memory.int8(values, offset + row);
    }

    @Override
    public short getShort(int row) {
        return Memory.int16(values, offset + row);
    }

    @Override
    public int getInt(int row) {
        return Memory.int32(values, offset + row);
    }

    @Override
    public long getLong(int row) {
        return Memory.int64(values, offset + row);
    }

    @Override
    public Decimal getDecimal(int row, int precision, int scale) {
        if (isNullAt(row)) {
            return null;
        }
        long low = Memory.int64(values, 2 * (offset + row));
        if (precision <= LONG_DIGITS) {
            return Decimal.createUnsafe(low, precision, scale);
        }
        long high = Memory.int64(values, 2 * (offset + row) + 1);
        byte[] bigEndian = ByteBuffer.allocate(2 * Long.BYTES).putLong(high).putLong(low).array();
        return Decimal.apply(new BigDecimal(new BigInteger(bigEndian), scale), precision, scale);
    }

    /** Arrow has months, days and nanoseconds. */
    @Override
    public CalendarInterval getInterval(int row) {
        long value = values + (offset + row) * 2 * Long.BYTES;
        return isNullAt(row) ? null : new CalendarInterval(Memory.int32(value, 0),
            Memory.int32(value, 1), Math.floorDiv(Memory.int64(value, 1), 1000));
    }
}
