package tamis.spark;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * What Spark has pushed into one scan.
 *
 * @param filters conjuncts, in Tamis's language
 * @param columns those to read
 * @param limit of each task, or -1
 * @param counts how many columns of count(*) are delivered in place of rows
 */
record Query(Snapshot snapshot, List<String> filters, StructType columns, int limit, int counts) {
    /**
     * A query's splits, as JSON.
     *
     * @param rows those that the splits hold before the filter, or -1 if unknown
     * @param bytes their stored size, with all columns
     */
    record Plan(List<String> splits, long rows, long bytes) {
    }

    StructType output() {
        StructType output = columns;
        for (int i = 0; i < counts; i++) {
            output = output.add("count" + i, DataTypes.LongType, false);
        }
        return output;
    }

    Query and(List<String> further) {
        return new Query(snapshot, Stream.concat(filters.stream(), further.stream()).toList(),
            columns, limit, counts);
    }

    /** Fails if Tamis cannot run the query, or if the data is no longer that of the snapshot. */
    Plan plan() {
        String where = filters.isEmpty() ? null
            : filters.stream().collect(Collectors.joining(") AND (", "(", ")"));
        try (Descriptor all = Descriptor.parse(snapshot.descriptor());
                Descriptor planned = all.narrow(where, columns, limit)) {
            List<String> splits = planned.splits();
            planned.logWarnings();
            // The sum of no counts would be NULL.
            return new Plan(splits.isEmpty() && counts > 0 ? List.of(planned.json()) : splits,
                planned.rows(), planned.bytes());
        }
    }
}
