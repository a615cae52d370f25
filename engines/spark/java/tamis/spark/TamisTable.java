package tamis.spark;

import java.util.Arrays;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.apache.spark.sql.catalyst.analysis.IndexAlreadyExistsException;
import org.apache.spark.sql.catalyst.analysis.NoSuchIndexException;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.index.SupportsIndex;
import org.apache.spark.sql.connector.catalog.index.TableIndex;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.Option;

/** A snapshot with a schema, which may be the user's. Its indexes are its stored zonemaps. */
final class TamisTable implements SupportsRead, SupportsIndex {
    private final Snapshot snapshot;
    private final StructType schema;

    TamisTable(Snapshot snapshot, StructType schema) {
        this.snapshot = snapshot;
        this.schema = schema;
    }

    @Override
    public String name() {
        return snapshot.path();
    }

    @Override
    @SuppressWarnings("deprecation") // columns() is made from it, with each field's metadata
    public StructType schema() {
        return schema;
    }

    @Override
    public Set<TableCapability> capabilities() {
        return Set.of(TableCapability.BATCH_READ);
    }

    /** A catalog loads its table before the options are known, and none may be passed over. */
    @Override
    public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
        for (String name : Options.OF_READS) {
            if (options.containsKey(name)
                    && !options.get(name).equals(snapshot.options().given().get(name))) {
                throw new IllegalArgumentException("the option " + name
                    + " works only with format(\"tamis\") and USING tamis");
            }
        }
        return new TamisScanBuilder(snapshot, schema);
    }

    @Override
    public void createIndex(String name, NamedReference[] columns,
            Map<NamedReference, Map<String, String>> columnOptions, Map<String, String> options)
            throws IndexAlreadyExistsException {
        if (columnOptions.values().stream().anyMatch(given -> !given.isEmpty())) {
            throw new IllegalArgumentException("the column of a zonemap takes no options");
        }
        if (indexExists(name)) {
            throw new IndexAlreadyExistsException(name, name(), Option.empty());
        }
        zonemaps().create(name, Arrays.stream(columns).map(Names::toTamis).toList(),
            new Options(new CaseInsensitiveStringMap(options)));
    }

    @Override
    public void dropIndex(String name) throws NoSuchIndexException {
        if (!indexExists(name)) {
            throw new NoSuchIndexException(name, name(), Option.empty());
        }
        zonemaps().drop(name);
    }

    @Override
    public boolean indexExists(String name) {
        return zonemaps().list().containsKey(name);
    }

    @Override
    public TableIndex[] listIndexes() {
        return zonemaps().list().entrySet().stream()
            .map(index -> new TableIndex(index.getKey(), Zonemaps.TYPE, index.getValue(), Map.of(),
                new Properties()))
            .toArray(TableIndex[]::new);
    }

    private Zonemaps zonemaps() {
        return new Zonemaps(snapshot.path(), snapshot.version());
    }
}
