package tamis.spark;

import java.util.Arrays;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;

/** Structs. A descriptor's run has put the children in the order of Spark's type. */
final class StructVector extends ArrowVector {
    private final ColumnVector[] children;

    StructVector(DataType type, ArrowArray array) {
        super(type, array);
        children = children((StructType) type, array);
    }

    static ColumnVector[] children(StructType type, ArrowArray array) {
        ColumnVector[] vectors = new ColumnVector[type.size()];
        Arrays.setAll(vectors, i -> of(type.apply(i).dataType(), array.child(i, array.offset())));
        return vectors;
    }

    @Override
    public ColumnVector getChild(int ordinal) {
        return children[ordinal];
    }
}
