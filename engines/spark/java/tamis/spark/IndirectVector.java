package tamis.spark;

import java.util.function.IntUnaryOperator;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.CalendarInterval;
import org.apache.spark.unsafe.types.UTF8String;

/** Dictionaries and runs, in which each row stands for a row of another vector. */
final class IndirectVector extends ArrowVector {
    private final ArrowArray array;
    private final ColumnVector values;
    private final IntUnaryOperator place;

    private IndirectVector(ArrowArray array, ColumnVector values, IntUnaryOperator place) {
        super(values.dataType(), array);
        this.array = array;
        this.values = values;
        this.place = place;
    }

    static IndirectVector decode(DataType type, ArrowArray array) {
        if (array.field().dictionary() != null) {
            Integers codes = new Integers(array);
            return new IndirectVector(array, of(type, array.dictionary()),
                row -> Math.toIntExact(codes.get(row)));
        }
        Integers ends = new Integers(array.child(0, 0));
        long first = array.offset();
        return new IndirectVector(array, of(type, array.child(1, 0)),
            row -> Math.toIntExact(ends.firstAbove(first + row)));
    }

    /** A null row may have any code, so no getter follows one. */
    @Override
    public boolean isNullAt(int row) {
        return super.isNullAt(row) || values.hasNull() && values.isNullAt(place.applyAsInt(row));
    }

    @Override
    public boolean hasNull() {
        return super.hasNull() || values.hasNull();
    }

    @Override
    public boolean getBoolean(int row) {
        return !isNullAt(row) && values.getBoolean(place.applyAsInt(row));
    }

    @Override
    public byte getByte(int row) {
        return isNullAt(row) ? 0 : values.getByte(place.applyAsInt(row));
    }

    @Override
    public short getShort(int row) {
        return isNullAt(row) ? 0 : values.getShort(place.applyAsInt(row));
    }

    @Override
    public int getInt(int row) {
        return isNullAt(row) ? 0 : values.getInt(place.applyAsInt(row));
    }

    @Override
    public long getLong(int row) {
        return isNullAt(row) ? 0 : values.getLong(place.applyAsInt(row));
    }

    @Override
    public Decimal getDecimal(int row, int precision, int scale) {
        return isNullAt(row) ? null : values.getDecimal(place.applyAsInt(row), precision, scale);
    }

    @Override
    public CalendarInterval getInterval(int row) {
        return isNullAt(row) ? null : values.getInterval(place.applyAsInt(row));
    }

    @Override
    public UTF8String getUTF8String(int row) {
        return isNullAt(row) ? null : values.getUTF8String(place.applyAsInt(row));
    }

    @Override
    public ColumnarArray getArray(int row) {
        return isNullAt(row) ? null : values.getArray(place.applyAsInt(row));
    }

    @Override
    public ColumnarMap getMap(int row) {
        return isNullAt(row) ? null : values.getMap(place.applyAsInt(row));
    }

    @Override
    public ColumnVector getChild(int ordinal) {
        return new IndirectVector(array, values.getChild(ordinal), place);
    }

    /** Codes or run ends. None is negative, so a signed one may be read as unsigned. */
    private static final class Integers {
        private final char format;
        private final long address;
        private final long first;
        private final long count;

        Integers(ArrowArray array) {
            format = Character.toLowerCase(array.field().format().charAt(0));
            address = array.buffer(1);
            first = array.offset();
            count = array.length();
        }

        long get(long index) {
            return switch (format) {
                case 'c' -> Byte.toUnsignedLong(Memory.int8(address, first + index));
                case 's' -> Short.toUnsignedLong(Memory.int16(address, first + index));
                case 'i' -> Integer.toUnsignedLong(Memory.int32(address, first + index));
                default -> Memory.int64(address, first + index);
            };
        }

        /** Returns the place of the first that is above a value. They must rise. */
        long firstAbove(long value) {
            long low = 0;
            long high = count;
            while (low < high) {
                long middle = low + high >>> 1;
                if (get(middle) > value) {
                    high = middle;
                } else {
                    low = middle + 1;
                }
            }
            return low;
        }
    }
}
