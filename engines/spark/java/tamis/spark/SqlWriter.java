package tamis.spark;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.connector.expressions.Cast;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Extract;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import tamis.spark.Operand.Kind;

/**
 * Writes Spark's predicates in Tamis's language, where they mean the same whatever the session's
 * settings. Arithmetic and most casts do not: they fail in Spark on rows where Tamis goes on.
 */
final class SqlWriter implements AutoCloseable {
    /** Every task parses the keys of a join, so more than these become a range. */
    private static final int MOST_KEYS = 10_000;
    private static final Map<String, String> MIRRORED = Map.of(
        "=", "=", "<>", "<>", "<=>", "<=>", "<", ">", "<=", ">=", ">", "<", ">=", "<=");
    private static final Set<String> DATE_PARTS = Set.of("YEAR", "QUARTER", "MONTH", "DAY");

    private final StructType table;
    private final Handle schema;
    private ArrowField stored;

    /** Says that a predicate has no exact translation, and so stays with Spark. */
    static final class Inexact extends Exception {
        private static final long serialVersionUID = 1;

        static void unless(boolean isExact) throws Inexact {
            if (!isExact) {
                throw new Inexact();
            }
        }
    }

    SqlWriter(Snapshot snapshot, StructType table) {
        this.table = table;
        try (Descriptor descriptor = Descriptor.parse(snapshot.descriptor())) {
            schema = descriptor.sourceSchema();
        }
    }

    /** Returns a filter that passes the same rows, if there is one. */
    Optional<String> exactly(Predicate predicate) {
        try {
            // It will stand as deep as this, beside other filters and the option `where`.
            return Optional.of(condition(predicate))
                .filter(sql -> Native.compiles(schema.get(), Native.utf8("((" + sql + "))")));
        } catch (Inexact inexact) {
            return Optional.empty();
        }
    }

    /** Returns a filter that is at most as strict as a join's predicate, if there is one. */
    Optional<String> atMost(Predicate predicate) {
        Expression[] operands = predicate.children();
        if (!predicate.name().equals("IN") || operands.length > 1 && operands.length <= MOST_KEYS) {
            return exactly(predicate);
        }
        List<Literal<?>> keys = Arrays.stream(operands).skip(1)
            .<Literal<?>>map(key -> (Literal<?>) key).filter(key -> key.value() != null).toList();
        if (operands.length == 1) {
            return Optional.of("FALSE");
        }
        // Dates and times are such numbers too.
        if (keys.size() < operands.length - 1 || !keys.stream()
                .allMatch(key -> key.value() instanceof Integer || key.value() instanceof Long)) {
            return Optional.empty();
        }
        Comparator<Literal<?>> order = Comparator.comparingLong(
            key -> ((Number) key.value()).longValue());
        return exactly(new Predicate("AND", new Expression[] {
            new Predicate(">=", new Expression[] {operands[0], keys.stream().min(order).get()}),
            new Predicate("<=", new Expression[] {operands[0], keys.stream().max(order).get()}),
        }));
    }

    private String condition(Expression expression) throws Inexact {
        if (!(expression instanceof Predicate)) {
            Operand flag = operand(expression);
            Inexact.unless(flag.kind() == Kind.BOOLEAN);
            return flag.sql();
        }
        String name = ((Predicate) expression).name();
        Expression[] operands = expression.children();
        return switch (name) {
            case "ALWAYS_TRUE" -> "TRUE";
            case "ALWAYS_FALSE" -> "FALSE";
            case "BOOLEAN_EXPRESSION" -> condition(operands[0]);
            case "NOT" -> "NOT (" + condition(operands[0]) + ")";
            case "AND", "OR" -> link(name, operands[0]) + " " + name + " "
                + link(name, operands[1]);
            case "IS_NULL", "IS_NOT_NULL" -> operand(operands[0]).sql() + " "
                + name.replace('_', ' ');
            case "STARTS_WITH", "ENDS_WITH", "CONTAINS" -> search(name, operands);
            case "IN" -> membership(operand(operands[0]), operands);
            default -> comparison(name, operands);
        };
    }

    /** A chain of one operator needs no parentheses, whose depth is limited. */
    private String link(String operator, Expression operand) throws Inexact {
        boolean continues = operand instanceof Predicate
            && ((Predicate) operand).name().equals(operator);
        return continues ? condition(operand) : "(" + condition(operand) + ")";
    }

    private String search(String function, Expression[] operands) throws Inexact {
        Operand text = operand(operands[0]);
        Inexact.unless(text.kind() == Kind.BYTES);
        return function.toLowerCase(Locale.ROOT) + "(" + text.sql() + ", "
            + text.literal(literal(operands[1]), 0) + ")";
    }

    private String comparison(String operator, Expression[] operands) throws Inexact {
        Inexact.unless(MIRRORED.containsKey(operator));
        if (operands[0] instanceof Literal) {
            return compare(operand(operands[1]), MIRRORED.get(operator), literal(operands[0]));
        }
        Operand left = operand(operands[0]);
        if (operands[1] instanceof Literal) {
            return compare(left, operator, literal(operands[1]));
        }
        Operand right = operand(operands[1]);
        Inexact.unless(left.kind() == right.kind() && left.hasZone() == right.hasZone()
            && !left.isFloored() && !right.isFloored());
        return left.sql() + " " + operator + " " + right.sql();
    }

    /** A rounded value stands for all the stored ones up to the next unit. */
    private static String compare(Operand left, String operator, Literal<?> right) throws Inexact {
        String column = left.sql();
        String start = left.literal(right, 0);
        if (!left.isFloored() || right.value() == null) {
            return column + " " + operator + " " + start;
        }
        String end = left.literal(right, 1);
        String within = column + " >= " + start + " AND " + column + " < " + end;
        return switch (operator) {
            case "=" -> within;
            case "<>" -> "NOT (" + within + ")";
            case "<=>" -> column + " IS NOT NULL AND " + within;
            case "<=" -> column + " < " + end;
            case ">" -> column + " >= " + end;
            default -> column + " " + operator + " " + start;
        };
    }

    /**
     * Whether NULL is in an empty list is a setting of the session. And Spark finds NaN and -0 in a
     * long list by other rules than in a short one.
     */
    private static String membership(Operand left, Expression[] operands) throws Inexact {
        List<String> members = new ArrayList<>();
        Inexact.unless(operands.length > 1);
        for (int i = 1; i < operands.length; i++) {
            Literal<?> member = literal(operands[i]);
            Object value = member.value();
            if (value instanceof Float || value instanceof Double) {
                Inexact.unless(Math.abs(((Number) value).doubleValue()) > 0);
            }
            members.add(left.isFloored() ? compare(left, "=", member) : left.literal(member, 0));
        }
        return left.isFloored() ? String.join(" OR ", members)
            : left.sql() + " IN (" + String.join(", ", members) + ")";
    }

    private static Literal<?> literal(Expression expression) throws Inexact {
        Inexact.unless(expression instanceof Literal);
        return (Literal<?>) expression;
    }

    private Operand operand(Expression expression) throws Inexact {
        if (expression instanceof Cast cast) {
            // Tamis compares integers by value, so a wider type changes nothing.
            Operand inner = operand(cast.expression());
            int rank = Operand.INTEGERS.indexOf(inner.type());
            Inexact.unless(rank >= 0 && rank <= Operand.INTEGERS.indexOf(cast.dataType()));
            return inner;
        }
        if (expression instanceof Extract part) {
            Operand date = operand(part.source());
            Inexact.unless(date.kind() == Kind.DATE && DATE_PARTS.contains(part.field()));
            return new Operand(part.field().toLowerCase(Locale.ROOT) + "(" + date.sql() + ")",
                DataTypes.IntegerType, "i");
        }
        Inexact.unless(expression instanceof NamedReference);
        return column((NamedReference) expression);
    }

    private Operand column(NamedReference column) throws Inexact {
        if (stored == null) {
            stored = ArrowField.at(schema.get());
        }
        DataType type = table;
        ArrowField field = stored;
        for (String name : column.fieldNames()) {
            Inexact.unless(type instanceof StructType && name.indexOf(0) < 0
                && ((StructType) type).getFieldIndex(name).isDefined());
            type = ((StructType) type).apply(name).dataType();
            field = field.children().stream().filter(child -> child.name().equals(name))
                .findFirst().orElseThrow(Inexact::new).values();
        }
        return new Operand(Names.toTamis(column), type, field.format());
    }

    @Override
    public void close() {
        schema.close();
    }
}
