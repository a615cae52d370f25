package tamis.spark;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.NamedReference;

/** The names of columns and nested fields. Tamis quotes each step with ", and Spark with `. */
final class Names {
    private static final Pattern ITEM = Pattern.compile("(?:\"[^\"]*\"|`[^`]*`|[^,])++");
    private static final Pattern QUOTED = Pattern.compile("\"((?:[^\"]|\"\")*+)\"");

    private Names() {
    }

    /** Cuts a list at the commas that are outside quotes. */
    static List<String> split(String list) {
        return ITEM.matcher(list).results().map(name -> name.group().strip()).toList();
    }

    static String toTamis(NamedReference column) {
        return Arrays.stream(column.fieldNames())
            .map(name -> '"' + name.replace("\"", "\"\"") + '"').collect(Collectors.joining("."));
    }

    /** Takes a path as Tamis prints it. */
    static NamedReference toSpark(String path) {
        return Expressions.column(QUOTED.matcher(path).replaceAll(
            step -> Matcher.quoteReplacement(inBackticks(step.group(1).replace("\"\"", "\"")))));
    }

    static NamedReference topLevel(String name) {
        return Expressions.column(inBackticks(name));
    }

    private static String inBackticks(String name) {
        return '`' + name.replace("`", "``") + '`';
    }
}
