package tamis.spark;

import static tamis.spark.Native.utf8;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.StructType;
import org.slf4j.LoggerFactory;

/** A scan descriptor: pinned data, a query on it, and the splits that the query needs. */
final class Descriptor implements AutoCloseable {
    private final Handle handle;

    private Descriptor(long pointer) {
        handle = new Handle(pointer, Native::freeDescriptor);
    }

    /** Pins the data as it is now. Pushed filters mean the same in every time zone. */
    static Descriptor plan(Options options) {
        String where = options.given().get("where");
        Native.load();
        return new Descriptor(Native.plan(utf8(options.path()), options.version(),
            utf8(options.tag()), utf8(options.indexFolder()), options.usesIndex(),
            utf8(options.columns()), options.vectorBits(), utf8(where),
            utf8(where == null ? "UTC" : Settings.timeZone()), options.count("batchSize")));
    }

    static Descriptor parse(String json) {
        Native.load();
        return new Descriptor(Native.fromJson(utf8(json)));
    }

    /** Plans a query on these rows. A null filter and a negative limit are none. */
    Descriptor narrow(String where, StructType output, long limit) {
        return new Descriptor(Native.narrow(handle.get(), utf8(where),
            utf8(output.json()), limit, Settings.splitBytes(), Settings.parallelism()));
    }

    String json() {
        return Native.text(Native.toJson(handle.get()));
    }

    /** Returns the JSON that each task is sent. */
    List<String> splits() {
        return IntStream.range(0, Native.countSplits(handle.get())).mapToObj(index -> {
            try (Descriptor split = new Descriptor(Native.extractSplit(handle.get(), index))) {
                return split.json();
            }
        }).toList();
    }

    /** Returns the rows of the splits before the filter, or -1 if that is unknown. */
    long rows() {
        return Native.estimateRows(handle.get());
    }

    /** Returns the stored size of the splits, with all their columns. */
    long bytes() {
        return Native.estimateBytes(handle.get());
    }

    /** Logs what planning found amiss, such as a damaged zonemap. */
    void logWarnings() {
        byte[] warning = Native.warning(handle.get(), 0);
        for (int next = 1; warning != null; next++) {
            LoggerFactory.getLogger(Descriptor.class).warn(Native.text(warning));
            warning = Native.warning(handle.get(), next);
        }
    }

    /** Returns the ArrowSchema of the stored types. */
    Handle sourceSchema() {
        return new Handle(Native.sourceSchema(handle.get()), Native::freeSchema);
    }

    /** Starts a scan of all the splits. With 0 threads, it has as many as the task has cores. */
    Run scan(int threads) {
        return new Run(Native.scan(handle.get(), Task.threads(threads), Task::isCancelled));
    }

    @Override
    public void close() {
        handle.close();
    }
}
