package tamis.spark;

import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * A native stream of batches. Spark reads each where it lies, until the next one or the close.
 * Its methods are synchronized, so that a close by another thread cannot free a running scan.
 */
final class Run implements AutoCloseable {
    private final Handle handle;
    private ArrowField schema;

    Run(long pointer) {
        handle = new Handle(pointer, Native::freeRun);
    }

    /** Returns the next batch, or null at the end. Its columns have the first types of the run. */
    synchronized ColumnarBatch next(StructType types) {
        if (schema == null) {
            schema = ArrowField.at(Native.batchSchema(handle.get()));
        }
        long address = Native.nextBatch(handle.get(), Task::isCancelled);
        if (address == 0) {
            return null;
        }
        ArrowArray rows = new ArrowArray(address, schema, 0);
        return new ColumnarBatch(StructVector.children(types, rows),
            Math.toIntExact(rows.length()));
    }

    /** Counts the rows, in place of reading them. */
    synchronized long count() {
        return Native.count(handle.get(), Task::isCancelled);
    }

    synchronized long[] rowsReadAndSkipped() {
        return Native.rowsReadAndSkipped(handle.get());
    }

    @Override
    public synchronized void close() {
        handle.close();
    }
}
