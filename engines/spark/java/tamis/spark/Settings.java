package tamis.spark;

import java.time.ZoneId;
import java.time.ZoneOffset;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.SparkSession;

/** What the driver takes from the settings of the session whose query is being planned. */
final class Settings {
    private Settings() {
    }

    private static String get(String key, String otherwise) {
        return SparkSession.active().conf().get(key, otherwise);
    }

    /** Returns the zone as Tamis spells it. Spark also takes PST, GMT+8 and +8:0. */
    static String timeZone() {
        String name = SparkSession.active().conf().get("spark.sql.session.timeZone")
            .replaceFirst("([+-])(\\d):", "$10$2:").replaceFirst("([+-]\\d\\d):(\\d)$", "$1:0$2");
        ZoneId zone = ZoneId.of(name, ZoneId.SHORT_IDS).normalized();
        return zone.equals(ZoneOffset.UTC) ? "UTC" : zone.getId();
    }

    static boolean pushesFilters() {
        return Boolean.parseBoolean(get("spark.sql.python.filterPushdown.enabled", "true").trim());
    }

    static long splitBytes() {
        return JavaUtils.byteStringAsBytes(get("spark.sql.files.maxPartitionBytes", "128m"));
    }

    static int parallelism() {
        String count = get("spark.sql.files.minPartitionNum",
            get("spark.sql.leafNodeDefaultParallelism", null));
        return count == null ? SparkSession.active().sparkContext().defaultParallelism()
            : Integer.parseInt(count.trim());
    }
}
