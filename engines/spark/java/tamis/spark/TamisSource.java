package tamis.spark;

import java.util.Map;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The data source that Spark finds for {@code format("tamis")}. */
public final class TamisSource implements TableProvider, DataSourceRegister {
    /** Spark asks for a schema and then for the table, and both must be of the same data. */
    private Snapshot inferred;

    @Override
    public String shortName() {
        return "tamis";
    }

    /** A schema of the user's is matched to the data by name. */
    @Override
    public boolean supportsExternalMetadata() {
        return true;
    }

    @Override
    public synchronized StructType inferSchema(CaseInsensitiveStringMap options) {
        inferred = Snapshot.take(options);
        return inferred.schema();
    }

    @Override
    public synchronized Table getTable(StructType schema, Transform[] partitioning,
            Map<String, String> properties) {
        CaseInsensitiveStringMap options = new CaseInsensitiveStringMap(properties);
        boolean isInferred = inferred != null && inferred.options().given().equals(options);
        Snapshot snapshot = isInferred ? inferred : Snapshot.take(options);
        inferred = null;
        // Spark would take what lies under a null for a value. Its own readers distrust it too.
        return new TamisTable(snapshot,
            schema.equals(snapshot.schema()) ? schema : schema.toNullable());
    }
}
