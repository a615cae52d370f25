package tamis.spark;

import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Runs one split in a task. Spark closes it however the task ends, which frees its memory. */
final class SplitReader implements PartitionReader<ColumnarBatch> {
    private final Factory factory;
    private final Run run;
    private ColumnarBatch batch;
    private boolean isDone;
    private long[] rowsReadAndSkipped = new long[2];

    private SplitReader(Factory factory, Split split) {
        this.factory = factory;
        try (Descriptor descriptor = Descriptor.parse(split.descriptor())) {
            run = descriptor.scan(factory.threads());
        }
    }

    @Override
    public boolean next() {
        if (isDone) {
            return false;
        }
        batch = null;
        batch = factory.counts() ? countRows() : run.next(factory.output());
        rowsReadAndSkipped = run.rowsReadAndSkipped();
        isDone = batch == null || factory.counts();
        return batch != null;
    }

    private ColumnarBatch countRows() {
        long count = run.count();
        ColumnVector[] columns = new ColumnVector[factory.output().size()];
        Arrays.fill(columns, new ArrowVector(DataTypes.LongType) {
            @Override
            public long getLong(int row) {
                return count;
            }
        });
        return new ColumnarBatch(columns, 1);
    }

    @Override
    public ColumnarBatch get() {
        return batch;
    }

    @Override
    public CustomTaskMetric[] currentMetricsValues() {
        return new CustomTaskMetric[] {
            new Metrics.RowsRead().of(rowsReadAndSkipped[0]),
            new Metrics.RowsSkipped().of(rowsReadAndSkipped[1]),
        };
    }

    @Override
    public void close() {
        isDone = true;
        batch = null;
        run.close();
    }

    /** What one task is sent: the JSON of a descriptor with only its split. */
    record Split(String descriptor) implements InputPartition {
    }

    /** What all tasks are sent. */
    record Factory(StructType output, boolean counts, int threads)
            implements PartitionReaderFactory {
        @Override
        public boolean supportColumnarReads(InputPartition split) {
            return true;
        }

        @Override
        public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition split) {
            return new SplitReader(this, (Split) split);
        }

        @Override
        public PartitionReader<InternalRow> createReader(InputPartition split) {
            throw new UnsupportedOperationException("Tamis delivers only batches of columns");
        }
    }
}
