package tamis.spark;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.UncheckedIOException;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * The data as it was when it was loaded, which every query of that DataFrame reads. It holds no
 * native memory, since Spark never says when it is done with a table.
 *
 * @param descriptor the JSON that pins the data
 * @param path absolute
 * @param version of a Lance dataset, or 0
 * @param rows before any filter, or -1 if unknown
 * @param storedWidth Spark's idea of the bytes in a row of all the stored columns
 */
record Snapshot(Options options, String descriptor, String path, long version, StructType schema,
        long rows, int storedWidth) {
    private static final ObjectMapper JSON = new ObjectMapper();

    static Snapshot take(CaseInsensitiveStringMap given) {
        Options options = new Options(given);
        if (given.containsKey(TableCatalog.PROP_PROVIDER)) {
            throw new IllegalArgumentException("Tamis makes no tables in a catalog: use "
                + "CREATE TEMPORARY VIEW .. USING tamis, or a view of tamis.`/the/path`");
        }
        options.path();
        options.refuseAllBut(Options.OF_READS);
        options.count("threads");
        try (Descriptor planned = Descriptor.plan(options)) {
            String json = planned.json();
            JsonNode fields = JSON.readTree(json);
            return new Snapshot(options, json, fields.get("datasetUri").asText(),
                fields.get("resolvedVersion").asLong(), struct(fields, "projectedReadSchemaJson"),
                planned.rows(), struct(fields, "sparkReadSchemaJson").defaultSize());
        } catch (JsonProcessingException cause) {
            throw new UncheckedIOException(cause);
        }
    }

    private static StructType struct(JsonNode fields, String name) {
        return (StructType) DataType.fromJson(fields.get(name).asText());
    }
}
