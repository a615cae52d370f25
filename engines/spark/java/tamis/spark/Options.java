package tamis.spark;

import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The options of a read or of an index, which Spark passes as strings. */
record Options(CaseInsensitiveStringMap given) {
    static final List<String> OF_READS = List.of(
        "path", "columns", "where", "version", "batchSize", "index", "vectors", "threads");

    /** A misspelt option would silently read other rows. */
    void refuseAllBut(List<String> names) {
        for (String name : given.keySet()) {
            if (names.stream().noneMatch(name::equalsIgnoreCase)) {
                throw new IllegalArgumentException("there is no option '" + name + "', only "
                    + String.join(", ", names));
            }
        }
    }

    /** Returns an option that is a number from 1 up, or 0 if it is not given. */
    int count(String name) {
        String text = given.getOrDefault(name, null);
        if (text == null) {
            return 0;
        }
        if (!text.matches("0*[1-9][0-9]{0,9}") || Long.parseLong(text) > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("the option " + name + " must be a number from 1 to "
                + Integer.MAX_VALUE + ", not '" + text + "'");
        }
        return Integer.parseInt(text);
    }

    /** Returns an option that is one of some words, or null if it is not given. */
    String choice(String name, String... words) {
        String text = given.get(name);
        if (text != null && !List.of(words).contains(text)) {
            throw new IllegalArgumentException("the option " + name + " is '" + text
                + "', not one of " + String.join(", ", words));
        }
        return text;
    }

    String path() {
        if (!given.containsKey("path") || given.containsKey("paths")) {
            throw new IllegalArgumentException(
                "load() takes one path: of a Lance dataset, a file or a folder");
        }
        return given.get("path");
    }

    /** Returns null for all columns. */
    List<String> columns() {
        String text = given.get("columns");
        return text == null ? null : Names.split(text);
    }

    /** Returns 0 for a tag, and for the latest version. */
    long version() {
        String text = given.get("version");
        if (text == null || tag() != null) {
            return 0;
        }
        if (!text.matches("0*[1-9][0-9]{0,17}")) {
            throw new IllegalArgumentException("there is no version " + text);
        }
        return Long.parseLong(text);
    }

    String tag() {
        String text = given.get("version");
        return text == null || text.matches("[0-9]+") ? null : text.replaceFirst("^tag:", "");
    }

    boolean usesIndex() {
        return !"false".equalsIgnoreCase(given.get("index"));
    }

    String indexFolder() {
        String text = given.getOrDefault("index", "true");
        return List.of("true", "false").contains(text.toLowerCase(Locale.ROOT)) ? null : text;
    }

    /** As Native.plan() takes it. */
    int vectorBits() {
        String element = choice("vectors", "float32", "float64", "stored");
        if (element == null) {
            return -1;
        }
        return element.equals("stored") ? 0 : Integer.parseInt(element.replace("float", ""));
    }
}
