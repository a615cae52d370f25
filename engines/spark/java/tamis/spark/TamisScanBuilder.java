package tamis.spark;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.connector.expressions.aggregate.Aggregation;
import org.apache.spark.sql.connector.expressions.aggregate.CountStar;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownAggregates;
import org.apache.spark.sql.connector.read.SupportsPushDownLimit;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.read.SupportsPushDownV2Filters;
import org.apache.spark.sql.types.StructType;

/** Takes the parts of one query that Spark offers. It does not test a pushed filter again. */
final class TamisScanBuilder implements SupportsPushDownV2Filters, SupportsPushDownRequiredColumns,
        SupportsPushDownLimit, SupportsPushDownAggregates {
    private final Snapshot snapshot;
    private final StructType table;
    private final List<Predicate> pushed = new ArrayList<>();
    private final List<String> filters = new ArrayList<>();
    private StructType output;
    private int limit = -1;
    private int counts;

    TamisScanBuilder(Snapshot snapshot, StructType table) {
        this.snapshot = snapshot;
        this.table = table;
        output = table;
    }

    @Override
    public Predicate[] pushPredicates(Predicate[] predicates) {
        if (predicates.length == 0 || !Settings.pushesFilters()) {
            return predicates;
        }
        List<Predicate> left = new ArrayList<>();
        try (SqlWriter writer = new SqlWriter(snapshot, table)) {
            for (Predicate predicate : predicates) {
                writer.exactly(predicate).ifPresentOrElse(sql -> {
                    pushed.add(predicate);
                    filters.add(sql);
                }, () -> left.add(predicate));
            }
        }
        return left.toArray(Predicate[]::new);
    }

    @Override
    public Predicate[] pushedPredicates() {
        return pushed.toArray(Predicate[]::new);
    }

    @Override
    public void pruneColumns(StructType required) {
        output = required;
    }

    /** Each task yields up to that many rows, and Spark applies the limit again. */
    @Override
    public boolean pushLimit(int rows) {
        limit = rows;
        return true;
    }

    /** Each task yields its count, and Spark adds them up. */
    @Override
    public boolean pushAggregation(Aggregation aggregation) {
        if (limit >= 0 || aggregation.groupByExpressions().length > 0 || !Arrays
                .stream(aggregation.aggregateExpressions()).allMatch(CountStar.class::isInstance)) {
            return false;
        }
        counts = aggregation.aggregateExpressions().length;
        return counts > 0;
    }

    @Override
    public Scan build() {
        return new TamisScan(new Query(snapshot, List.copyOf(filters),
            counts > 0 ? new StructType() : output, limit, counts));
    }
}
