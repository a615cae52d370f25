package tamis.spark;

import static tamis.spark.Native.utf8;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.index.SupportsIndex;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.types.UTF8String;

/** The stored zonemaps of a path. Tasks compute the zones, and the driver commits them. */
record Zonemaps(String path, long version) implements Serializable {
    static final String TYPE = "zonemap";

    private static final List<String> OPTIONS = List.of(
        SupportsIndex.PROP_TYPE, "rows_per_zone", "layout", "tasks", "threads");
    private static final StructType LISTED = StructType.fromDDL("name string, columns string");
    private static final int TASKS_PER_CORE = 4;

    private Handle open() {
        Native.load();
        return new Handle(Native.openSource(utf8(path), version), Native::freeSource);
    }

    /** Returns the columns of each zonemap, by its name. */
    Map<String, NamedReference[]> list() {
        Map<String, NamedReference[]> found = new TreeMap<>();
        try (Handle source = open(); Run run = new Run(Native.listZonemaps(source.get()))) {
            for (ColumnarBatch rows = run.next(LISTED); rows != null; rows = run.next(LISTED)) {
                for (int row = 0; row < rows.numRows(); row++) {
                    found.put(rows.column(0).getUTF8String(row).toString(),
                        references(rows.column(1).getUTF8String(row)));
                }
            }
        }
        return found;
    }

    /** A zonemap that is damaged has null for its columns. */
    private static NamedReference[] references(UTF8String columns) {
        return columns == null ? new NamedReference[0] : Names.split(columns.toString()).stream()
            .map(Names::toSpark).toArray(NamedReference[]::new);
    }

    void drop(String name) {
        try (Handle source = open()) {
            Native.dropZonemap(source.get(), utf8(name));
        }
    }

    /** Commits nothing unless the zones cover every fragment. */
    void create(String name, List<String> columns, Options options) {
        options.refuseAllBut(OPTIONS);
        String type = options.given().getOrDefault(SupportsIndex.PROP_TYPE, TYPE);
        if (!type.equalsIgnoreCase(TYPE)) {
            throw new IllegalArgumentException("the only type of index is zonemap, not " + type);
        }
        boolean inSegments = "segments".equals(
            options.choice("layout", "consolidated", "segments"));
        Build build = new Build(this, columns, options.count("rows_per_zone"),
            options.count("threads"));
        int tasks = options.count("tasks");

        build.run(new long[0], false); // a wrong column fails here, and not in every task
        try (Handle source = open(); Handle change = new Handle(
                Native.beginChange(source.get(), utf8(name)), Native::freeChange)) {
            List<long[]> shares = shareOut(Native.fragmentIds(source.get()),
                tasks > 0 ? tasks : TASKS_PER_CORE * Settings.parallelism());
            byte[][] results = JavaSparkContext
                .fromSparkContext(SparkSession.active().sparkContext())
                .parallelize(shares, shares.size()).map(share -> build.run(share, inSegments))
                .collect().toArray(byte[][]::new);
            if (inSegments) {
                Native.commitSegments(change.get(), results);
            } else {
                Native.commitZonemaps(change.get(), results);
            }
        }
    }

    /** Divides the fragments evenly among the tasks. No fragments give one empty share. */
    private static List<long[]> shareOut(long[] fragments, int mostTasks) {
        long count = fragments.length;
        int tasks = Math.max(1, Math.min(mostTasks, fragments.length));
        return IntStream.range(0, tasks).mapToObj(i -> Arrays.copyOfRange(fragments,
            (int) (i * count / tasks), (int) ((i + 1) * count / tasks))).toList();
    }

    /** What every task is sent. A task changes nothing visible, so Spark may run it twice. */
    private record Build(Zonemaps store, List<String> columns, int rowsPerZone, int threads)
            implements Serializable {
        byte[] run(long[] fragments, boolean asSegment) {
            try (Handle source = store.open()) {
                return Native.buildZonemap(source.get(), utf8(columns), rowsPerZone, fragments,
                    Task.threads(threads), asSegment, Task::isCancelled);
            }
        }
    }
}
