/* Wraps the Python data source on the driver, so that filters can be pushed down safely.
 *
 * Spark keeps one planned read for all the scans that come of one load(), and each pushdown
 * overwrites it. A later query without a filter, or the other side of a join, would then get the
 * rows of that filter. Here each scan has a read of its own, which is also pruned to its columns.
 *
 * register() compiles this with Spark's Janino, which has neither lambdas nor generics. */
package tamis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.read.SupportsPushDownFilters;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.execution.datasources.v2.python.*;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.Option;
import scala.runtime.AbstractFunction0;

/** What Spark looks for, given format("tamis"), before it turns to the Python data sources. */
public class DefaultSource extends PythonDataSourceV2 {
    static final String NAME = "tamis";
    /** Once this class is loaded, no session can register a Python data source of its name. */
    static final String PYTHON_NAME = "tamis_planned";

    public void setShortName(String name) {
        super.setShortName(PYTHON_NAME);
    }

    /** Tells the Python side that it may take filters. */
    public PythonDataSourceCreationResult getOrCreateDataSourceInPython(
            String name, CaseInsensitiveStringMap options, Option schema) {
        Map marked = new HashMap(options.asCaseSensitiveMap());
        marked.put("__scans_are_apart", "true");
        return super.getOrCreateDataSourceInPython(
                name, new CaseInsensitiveStringMap(marked), schema);
    }

    public Table getTable(StructType schema, Transform[] partitioning, Map properties) {
        // With a schema of the user's, Spark would pin the version only at the first query.
        PythonDataSourceCreationResult loaded = getOrCreateDataSourceInPython(
                PYTHON_NAME, new CaseInsensitiveStringMap(properties), Option.apply(schema));
        return new LoadedTable(this, loaded, schema);
    }
}

class LoadedTable extends PythonTable {
    final UserDefinedPythonDataSource python;
    final PythonDataSourceCreationResult loaded;

    LoadedTable(DefaultSource source, PythonDataSourceCreationResult loaded, StructType schema) {
        super(source, DefaultSource.NAME, schema);
        this.python = source.source();
        this.loaded = loaded;
    }

    public Set capabilities() {
        return Collections.singleton(TableCapability.BATCH_READ);
    }

    public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
        return new OneScan(this, options);
    }
}

class OneScan implements SupportsPushDownFilters, SupportsPushDownRequiredColumns {
    static final String PUSHDOWN = "spark.sql.python.filterPushdown.enabled";

    final LoadedTable table;
    final CaseInsensitiveStringMap options;
    StructType schema;
    Filter[] pushed = new Filter[0];
    /** Null, or the read of `schema` under `pushed`. */
    PythonDataSourceReadInfo read;

    OneScan(LoadedTable table, CaseInsensitiveStringMap options) {
        this.table = table;
        this.options = options;
        this.schema = table.schema();
    }

    /** Null if Spark can describe none of the filters to Python. */
    PythonFilterPushdownResult offer(Filter[] filters) {
        Option result = table.python.pushdownFiltersInPython(table.loaded, schema, filters);
        return result.isEmpty() ? null : (PythonFilterPushdownResult) result.get();
    }

    public Filter[] pushFilters(Filter[] filters) {
        if (SQLConf.get().contains(PUSHDOWN) && !SQLConf.get().pythonFilterPushDown())
            return filters;

        PythonFilterPushdownResult result;
        try {
            result = offer(filters);
        } catch (Exception unfitForPython) {
            // Such as a date in the year 10000. A fault of any other kind comes again in build().
            return filters;
        }
        if (result == null)
            return filters;

        List taken = new ArrayList(), left = new ArrayList();
        for (int i = 0; i < filters.length; i++)
            (Boolean.TRUE.equals(result.isFilterPushed().apply(i)) ? taken : left).add(filters[i]);
        pushed = (Filter[]) taken.toArray(new Filter[0]);
        read = result.readInfo();
        return (Filter[]) left.toArray(new Filter[0]);
    }

    public Filter[] pushedFilters() {
        return pushed;
    }

    /** Spark describes a filter to Python by the output's schema, so its column stays in that. */
    public void pruneColumns(StructType required) {
        Set filtered = new HashSet();
        for (Filter filter : pushed)
            filtered.add(filter.v2references()[0][0]);

        List kept = new ArrayList();
        for (StructField field : table.schema().fields()) {
            if (filtered.contains(field.name()))
                kept.add(field);
            else if (required.getFieldIndex(field.name()).isDefined())
                kept.add(required.apply(field.name()));
        }

        StructType pruned = new StructType((StructField[]) kept.toArray(new StructField[0]));
        if (!pruned.equals(schema))
            read = null;
        schema = pruned;
    }

    /** PySpark refuses a reader that could take filters, unless pushdown is switched on. */
    PythonDataSourceReadInfo readAllRows() {
        SQLConf conf = (SQLConf) SQLConf.get().clone();
        conf.setConfString(PUSHDOWN, "true");
        return (PythonDataSourceReadInfo) SQLConf.withExistingConf(conf, new AbstractFunction0() {
            public Object apply() {
                return table.python.createReadInfoInPython(table.loaded, schema, false);
            }
        });
    }

    PythonDataSourceReadInfo readPassingRows() {
        PythonFilterPushdownResult result = offer(pushed);
        if (result.isFilterPushed().contains(Boolean.FALSE))
            throw new IllegalStateException("the data changed while Tamis planned its scan");
        return result.readInfo();
    }

    public Scan build() {
        if (read == null)
            read = pushed.length == 0 ? readAllRows() : readPassingRows();

        PythonDataSourceV2 own = new PythonDataSourceV2() {
            public UserDefinedPythonDataSource source() {
                return table.python;
            }
        };
        own.setReadInfo(read);
        return new PythonScan(own, DefaultSource.NAME, schema, options, pushed) {
            public String description() {
                return "PushedFilters: " + Arrays.toString(pushed);
            }
        };
    }
}
