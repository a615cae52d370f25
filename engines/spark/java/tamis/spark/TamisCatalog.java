package tamis.spark;

import java.util.Map;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * A catalog in which a table's name is its path, as in {@code tamis.`/data/days.lance`}. Spark
 * runs CREATE INDEX only on a table of a catalog.
 */
public final class TamisCatalog implements TableCatalog {
    private String name;

    @Override
    public void initialize(String catalogName, CaseInsensitiveStringMap options) {
        name = catalogName;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Table loadTable(Identifier table) throws NoSuchTableException {
        return load(table, Map.of("path", table.name()));
    }

    @Override
    public Table loadTable(Identifier table, String version) throws NoSuchTableException {
        return load(table, Map.of("path", table.name(), "version", version));
    }

    @Override
    public Table loadTable(Identifier table, long timestamp) {
        throw new UnsupportedOperationException("Tamis has no TIMESTAMP AS OF: use VERSION AS OF");
    }

    private static Table load(Identifier table, Map<String, String> options)
            throws NoSuchTableException {
        if (table.namespace().length > 0) {
            throw new NoSuchTableException(table);
        }
        // A missing path keeps its own error. Spark would turn a NoSuchTableException into
        // "unsupported data source type", as the catalog has the name of a format.
        Snapshot snapshot = Snapshot.take(new CaseInsensitiveStringMap(options));
        return new TamisTable(snapshot, snapshot.schema());
    }

    @Override
    public boolean tableExists(Identifier table) {
        try {
            loadTable(table);
            return true;
        } catch (NoSuchTableException absent) {
            return false;
        } catch (TamisException failure) {
            if (failure.errno() != TamisException.ENOENT) {
                throw failure;
            }
            return false;
        }
    }

    @Override
    public Identifier[] listTables(String[] namespace) {
        return new Identifier[0];
    }

    @Override
    @SuppressWarnings("deprecation") // Spark 4.0 has no later form
    public Table createTable(Identifier table, Column[] columns, Transform[] partitions,
            Map<String, String> properties) {
        throw readOnly();
    }

    @Override
    public Table alterTable(Identifier table, TableChange... changes) {
        throw readOnly();
    }

    @Override
    public boolean dropTable(Identifier table) {
        throw readOnly();
    }

    @Override
    public void renameTable(Identifier from, Identifier to) {
        throw readOnly();
    }

    private UnsupportedOperationException readOnly() {
        return new UnsupportedOperationException(
            "the catalog " + name + " only reads tables and indexes them");
    }
}
