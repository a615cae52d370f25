package tamis.spark;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.connector.read.SupportsRuntimeV2Filtering;
import org.apache.spark.sql.types.StructType;

/** A planned query. Equal scans give equal rows, so Spark may run one in place of both. */
final class TamisScan implements SupportsReportStatistics, SupportsRuntimeV2Filtering {
    private final Query query;
    private final Query.Plan plan;
    /**
     * The plan with a join's keys, from filter() until the toBatch() that follows it. Spark may
     * have this scan in several places of a query, and the keys are for only one of them.
     */
    private final ThreadLocal<Query.Plan> filtered = new ThreadLocal<>();
    private volatile long plannedRows;

    TamisScan(Query query) {
        this.query = query;
        plan = query.plan();
        plannedRows = plan.rows();
    }

    @Override
    public StructType readSchema() {
        return query.output();
    }

    @Override
    public String description() {
        return "Tamis PushedFilters: " + query.filters()
            + (query.limit() < 0 ? "" : ", PushedLimit: " + query.limit())
            + (query.counts() == 0 ? "" : ", PushedAggregation: [COUNT(*)]")
            + ", ReadSchema: " + query.columns().simpleString();
    }

    @Override
    public ColumnarSupportMode columnarSupportMode() {
        return ColumnarSupportMode.SUPPORTED;
    }

    @Override
    public Batch toBatch() {
        Query.Plan chosen = filtered.get() == null ? plan : filtered.get();
        filtered.remove();
        return new Splits(chosen.splits(), new SplitReader.Factory(query.output(),
            query.counts() > 0, query.snapshot().options().count("threads")));
    }

    /** Both numbers are of the rows that pruning leaves, since the filter's share is unknown. */
    @Override
    public Statistics estimateStatistics() {
        long width = Math.max(readSchema().defaultSize(), 1);
        long rows = query.counts() > 0 ? plan.splits().size() : plan.rows();
        if (rows >= 0 && query.limit() >= 0) {
            rows = Math.min(rows, (long) query.limit() * plan.splits().size());
        }
        // Spark takes every string to be short, and files may be compressed. So the larger holds.
        double stored = rows != plan.rows() ? 0
            : (double) plan.bytes() * width / Math.max(query.snapshot().storedWidth(), width);
        return new Estimate(
            rows < 0 && stored == 0 ? OptionalLong.empty()
                : OptionalLong.of((long) Math.max((double) rows * width, stored)),
            rows < 0 ? OptionalLong.empty() : OptionalLong.of(rows));
    }

    /** Under a limit, a further filter would choose other rows. */
    @Override
    public NamedReference[] filterAttributes() {
        return Arrays.stream(query.columns().fieldNames())
            .filter(name -> query.limit() < 0 && Settings.pushesFilters())
            .map(Names::topLevel).toArray(NamedReference[]::new);
    }

    /** Spark still joins the rows, so a filter may be left out or loosened. */
    @Override
    public void filter(Predicate[] predicates) {
        try (SqlWriter writer = new SqlWriter(query.snapshot(), query.columns())) {
            Query.Plan narrowed = query.and(
                Arrays.stream(predicates).map(writer::atMost).flatMap(Optional::stream).toList())
                .plan();
            filtered.set(narrowed);
            plannedRows = narrowed.rows();
        }
    }

    @Override
    public CustomMetric[] supportedCustomMetrics() {
        return new CustomMetric[] {
            new Metrics.RowsRead(), new Metrics.RowsSkipped(), new Metrics.RowsPruned(),
        };
    }

    @Override
    public CustomTaskMetric[] reportDriverMetrics() {
        long all = query.snapshot().rows();
        return all < 0 || plannedRows < 0 ? new CustomTaskMetric[0]
            : new CustomTaskMetric[] {new Metrics.RowsPruned().of(all - plannedRows)};
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof TamisScan && query.equals(((TamisScan) other).query);
    }

    @Override
    public int hashCode() {
        return query.hashCode();
    }

    private record Estimate(OptionalLong sizeInBytes, OptionalLong numRows) implements Statistics {
    }

    private record Splits(List<String> descriptors, PartitionReaderFactory createReaderFactory)
            implements Batch {
        @Override
        public InputPartition[] planInputPartitions() {
            return descriptors.stream().map(SplitReader.Split::new).toArray(InputPartition[]::new);
        }
    }
}
