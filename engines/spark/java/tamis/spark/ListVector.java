package tamis.spark;

import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;

/** Lists and maps: with offsets, as views, or of a fixed size. */
final class ListVector extends ArrowVector {
    private final ArrowArray array;
    private final ColumnVector items;
    private final boolean isLarge;
    private final int width; // -1 unless it is fixed
    private final long starts;
    private final long sizes; // 0 unless it has views

    ListVector(DataType type, ArrowArray array) {
        super(type, array);
        String format = array.field().format();
        this.array = array;
        items = of(itemType(type), array.child(0, 0));
        isLarge = format.endsWith("L");
        width = format.startsWith("+w:") ? Integer.parseInt(format.substring(3)) : -1;
        starts = width >= 0 ? 0 : array.buffer(1);
        sizes = format.startsWith("+v") ? array.buffer(2) : 0;
    }

    private static DataType itemType(DataType type) {
        if (type instanceof MapType map) {
            return new StructType().add("key", map.keyType()).add("value", map.valueType());
        }
        return ((ArrayType) type).elementType();
    }

    private long start(long row) {
        return width >= 0 ? (offset + row) * width : Memory.offset(starts, offset + row, isLarge);
    }

    private int size(int row) {
        return Math.toIntExact(sizes == 0 ? start(row + 1L) - start(row)
            : Memory.offset(sizes, offset + row, isLarge));
    }

    @Override
    public ColumnarArray getArray(int row) {
        if (isNullAt(row)) {
            return null;
        }
        long start = start(row);
        int size = size(row);
        // Spark counts items in 32 bits, so later ones need a vector that starts with them.
        return start + size <= Integer.MAX_VALUE ? new ColumnarArray(items, (int) start, size)
            : new ColumnarArray(of(items.dataType(), array.child(0, start)), 0, size);
    }

    @Override
    public ColumnarMap getMap(int row) {
        return isNullAt(row) ? null
            : new ColumnarMap(items.getChild(0), items.getChild(1), (int) start(row), size(row));
    }
}
