package tamis.spark;

import static org.apache.spark.sql.types.DataTypes.BinaryType;
import static org.apache.spark.sql.types.DataTypes.BooleanType;
import static org.apache.spark.sql.types.DataTypes.ByteType;
import static org.apache.spark.sql.types.DataTypes.DateType;
import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.FloatType;
import static org.apache.spark.sql.types.DataTypes.IntegerType;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.ShortType;
import static org.apache.spark.sql.types.DataTypes.StringType;
import static org.apache.spark.sql.types.DataTypes.TimestampNTZType;
import static org.apache.spark.sql.types.DataTypes.TimestampType;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.types.UTF8String;
import tamis.spark.SqlWriter.Inexact;

/**
 * A value that a filter tests: a column, or a part of a date.
 *
 * @param sql in Tamis's language
 * @param type as Spark sees it
 * @param stored the Arrow format that Tamis sees
 */
record Operand(String sql, DataType type, String stored) {
    /** From the narrowest to the widest. */
    static final List<DataType> INTEGERS = List.of(ByteType, ShortType, IntegerType, LongType);

    /** Spark moves earlier times when it reads them from a file in its old calendar. */
    private static final int FIRST_YEAR = 1901;
    private static final int LAST_YEAR = 9999;

    /** The types that compare with each other as they do in Spark. */
    enum Kind { BOOLEAN, EXACT, FLOAT, BYTES, DATE, TIMESTAMP, DURATION }

    /** A string with a collation is not equal to StringType, and so has no kind. */
    static Kind kindOf(DataType type) throws Inexact {
        if (INTEGERS.contains(type) || type instanceof DecimalType) {
            return Kind.EXACT;
        } else if (FloatType.equals(type) || DoubleType.equals(type)) {
            return Kind.FLOAT;
        } else if (StringType.equals(type) || BinaryType.equals(type)) {
            return Kind.BYTES;
        } else if (DateType.equals(type)) {
            return Kind.DATE;
        } else if (TimestampType.equals(type) || TimestampNTZType.equals(type)) {
            return Kind.TIMESTAMP;
        } else if (type instanceof DayTimeIntervalType) {
            return Kind.DURATION;
        }
        Inexact.unless(BooleanType.equals(type));
        return Kind.BOOLEAN;
    }

    /** The user's schema may give a column another type than it has. */
    Kind kind() throws Inexact {
        Kind kind = kindOf(type);
        String formats = switch (kind) {
            case BOOLEAN -> "b";
            case EXACT -> "[cCsSiIlL]|d:.*";
            case FLOAT -> "[efg]";
            case BYTES -> "v?[uUzZ]|w:.*";
            case DATE -> "td.";
            case TIMESTAMP -> "(?s)ts.:.*";
            case DURATION -> "tD.";
        };
        Inexact.unless(stored.matches(formats));
        return kind;
    }

    /** Whether Spark sees the stored values rounded down, to a day or a microsecond. */
    boolean isFloored() {
        return stored.equals("tdm") || stored.startsWith("tsn") || stored.equals("tDn");
    }

    boolean hasZone() {
        return stored.startsWith("ts") && !stored.endsWith(":");
    }

    /** Writes a literal to compare with. A time is moved on by some of Spark's units. */
    String literal(Literal<?> literal, int later) throws Inexact {
        Object value = literal.value();
        Kind kind = kind();
        if (value == null) {
            return "NULL";
        }
        Inexact.unless(kindOf(literal.dataType()) == kind);
        return switch (kind) {
            case BOOLEAN -> value.toString();
            case EXACT -> value instanceof Decimal ? ((Decimal) value).toJavaBigDecimal()
                .toPlainString() : value.toString();
            // A bare number would be rounded to the stored type, which may be float16.
            case FLOAT -> "CAST('" + ((Number) value).doubleValue() + "' AS DOUBLE)";
            case BYTES -> bytes(value);
            case DATE -> date(((Number) value).longValue() + later);
            case TIMESTAMP -> timestamp((Long) value, later);
            case DURATION -> "INTERVAL '" + BigDecimal.valueOf((Long) value)
                .add(BigDecimal.valueOf(later)).movePointLeft(6).toPlainString() + "' SECOND";
        };
    }

    /** Text could be read as a UUID beside a column of a fixed size. */
    private String bytes(Object value) {
        byte[] bytes = value instanceof UTF8String ? ((UTF8String) value).getBytes()
            : (byte[]) value;
        String text = Native.text(bytes);
        if (stored.startsWith("w") || !text.chars().allMatch(c -> c >= ' ' && c <= '~')) {
            return "X'" + HexFormat.of().formatHex(bytes) + "'";
        }
        return "'" + text.replace("'", "''") + "'";
    }

    private static String date(long days) throws Inexact {
        LocalDate date = LocalDate.ofEpochDay(days);
        Inexact.unless(date.getYear() >= FIRST_YEAR && date.getYear() <= LAST_YEAR);
        return "DATE '" + date + "'";
    }

    /** It has an offset just if the column has a zone, so that no zone converts between them. */
    private String timestamp(long micros, int later) throws Inexact {
        LocalDateTime time = LocalDateTime.ofInstant(
            Instant.EPOCH.plus(micros, ChronoUnit.MICROS).plus(later, ChronoUnit.MICROS),
            ZoneOffset.UTC);
        Inexact.unless(time.getYear() >= FIRST_YEAR && time.getYear() <= LAST_YEAR);
        return "TIMESTAMP '" + DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time)
            + (hasZone() ? "+00:00'" : "'");
    }
}
