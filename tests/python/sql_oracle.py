"""DataFusion on a whole table, shop.orders, as the oracle of optimize_scan and the loader."""

import datafusion
import pyarrow as pa
import pyarrow.compute as pc
import tamis

INT, TEXT = pa.int64(), pa.string()
FUNCTIONS = [
    datafusion.udf(function, arguments, result, "stable", name)
    for name, arguments, result, function in [
        ("blur", [INT], INT, lambda amount: pc.subtract(11, amount)),
        ("allowed", [INT, pa.timestamp("ns")], pa.bool_(), lambda user, _: pc.less(user, 2)),
        ("g", [TEXT, INT], pa.bool_(), lambda _, user: pc.equal(user, 1)),
        ("f", [pa.bool_(), TEXT, TEXT], TEXT, pc.if_else),
    ]
]


def run(sql, table, keeps_case=True):
    config = datafusion.SessionConfig().with_default_catalog_and_schema("datafusion", "shop")
    config = config.set(
        "datafusion.sql_parser.enable_ident_normalization", str(not keeps_case).lower()
    )
    context = datafusion.SessionContext(config.with_target_partitions(1))
    for function in FUNCTIONS:
        context.register_udf(function)
    batches = table.to_batches() or [pa.RecordBatch.from_pylist([], table.schema)]
    context.register_record_batches("orders", [batches])
    return context.sql(sql).to_arrow_table()


def rows_of(table):
    """In a form where NaN equals itself, and -0 is not 0."""
    return table.column_names, table.schema.types, sorted(map(repr, table.to_pylist()))


def check(sql, table, expected=None):
    """Both the loader and the plan, followed by another engine, give the rows of the query."""
    expected = rows_of(run(sql, table) if expected is None else expected)
    plan = tamis.optimize_scan(sql, table.schema)
    assert rows_of(pa.table(tamis.load(table, sql, functions=FUNCTIONS))) == expected, (sql, plan)
    scanned = pa.table(tamis.scan(table, plan.row_filter, plan.source_columns))
    assert rows_of(run(plan.sql, scanned, keeps_case=False)) == expected, (sql, plan)
    return plan
