package tamis.spark;

import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.UserDefinedType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * A column that Spark reads in Arrow's own memory. A descriptor's run has converted the values to
 * Spark's types, but keeps the stored layouts. Each subclass has the getters of some of those.
 */
abstract class ArrowVector extends ColumnVector {
    /** The place of row 0 in the buffers. */
    final long offset;

    private final long length;
    private final long validity;

    ArrowVector(DataType type, ArrowArray array) {
        super(type);
        offset = array.offset();
        length = array.length();
        validity = array.validity();
    }

    /** For one row that is not null, and lies in no array. */
    ArrowVector(DataType type) {
        super(type);
        offset = 0;
        length = 1;
        validity = 0;
    }

    static ArrowVector of(DataType type, ArrowArray array) {
        String format = array.field().format();
        if (type instanceof UserDefinedType<?> user) {
            return of(user.sqlType(), array);
        }
        if (array.field().values() != array.field()) {
            return IndirectVector.decode(type, array);
        }
        if (format.equals("+s")) {
            return new StructVector(type, array);
        }
        if (format.startsWith("+")) {
            return new ListVector(type, array);
        }
        if (format.equals("n")) {
            return new NullVector(type, array);
        }
        return "uUzZvw".indexOf(format.charAt(0)) >= 0 ? new BytesVector(type, array)
            : new FixedVector(type, array);
    }

    @Override
    public boolean isNullAt(int row) {
        return validity != 0 && !Memory.bit(validity, offset + row);
    }

    /** It may be true of a column that has none. */
    @Override
    public boolean hasNull() {
        return validity != 0;
    }

    @Override
    public int numNulls() {
        return (int) IntStream.range(0, Math.toIntExact(length)).filter(this::isNullAt).count();
    }

    /** The Run owns the memory. */
    @Override
    public void close() {
    }

    /** Spark may ask a null row for a primitive value, whatever its layout. */
    private int absent(int row) {
        if (!isNullAt(row)) {
            throw new UnsupportedOperationException(getClass().getSimpleName() + " of " + type);
        }
        return 0;
    }

    private <T> T absentObject(int row) {
        absent(row);
        return null;
    }

    @Override
    public boolean getBoolean(int row) {
        return absent(row) != 0;
    }

    @Override
    public byte getByte(int row) {
        return (byte) absent(row);
    }

    @Override
    public short getShort(int row) {
        return (short) absent(row);
    }

    @Override
    public int getInt(int row) {
        return absent(row);
    }

    @Override
    public long getLong(int row) {
        return absent(row);
    }

    @Override
    public float getFloat(int row) {
        return Float.intBitsToFloat(getInt(row));
    }

    @Override
    public double getDouble(int row) {
        return Double.longBitsToDouble(getLong(row));
    }

    @Override
    public Decimal getDecimal(int row, int precision, int scale) {
        return absentObject(row);
    }

    @Override
    public UTF8String getUTF8String(int row) {
        return absentObject(row);
    }

    @Override
    public byte[] getBinary(int row) {
        return isNullAt(row) ? null : getUTF8String(row).getBytes();
    }

    @Override
    public ColumnarArray getArray(int row) {
        return absentObject(row);
    }

    @Override
    public ColumnarMap getMap(int row) {
        return absentObject(row);
    }

    @Override
    public ColumnVector getChild(int ordinal) {
        throw new UnsupportedOperationException(type + " has no children");
    }

    /** Arrow's type Null. */
    private static final class NullVector extends ArrowVector {
        NullVector(DataType type, ArrowArray array) {
            super(type, array);
        }

        @Override
        public boolean isNullAt(int row) {
            return true;
        }

        @Override
        public boolean hasNull() {
            return true;
        }
    }
}
