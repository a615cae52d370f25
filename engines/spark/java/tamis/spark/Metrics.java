package tamis.spark;

import org.apache.spark.sql.connector.metric.CustomSumMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;

/** What Spark shows for a scan. It makes each metric anew by its class, so those are public. */
public final class Metrics {
    private Metrics() {
    }

    /** A number of rows. */
    public abstract static class Rows extends CustomSumMetric {
        private final String name;
        private final String description;

        Rows(String name, String description) {
            this.name = name;
            this.description = description;
        }

        @Override
        public final String name() {
            return name;
        }

        @Override
        public final String description() {
            return description;
        }

        final CustomTaskMetric of(long rows) {
            return new Value(name, rows);
        }
    }

    /** The rows of which a task read at least one column. */
    public static final class RowsRead extends Rows {
        public RowsRead() {
            super("rowsRead", "rows read");
        }
    }

    /** The rows that zonemaps or a file's statistics spared a task. */
    public static final class RowsSkipped extends Rows {
        public RowsSkipped() {
            super("rowsSkipped", "rows skipped by tasks");
        }
    }

    /** The rows that a pushed filter or limit kept out of all splits. */
    public static final class RowsPruned extends Rows {
        public RowsPruned() {
            super("rowsPruned", "rows skipped by the driver");
        }
    }

    private record Value(String name, long value) implements CustomTaskMetric {
    }
}
