"""Lance datasets, against pylance: lineitem in its default format, from the page cache."""

import shutil
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import lance
import pyarrow as pa
import pyarrow.compute as pc
import tamis
import tamis.lance

from race.contest import TAMIS, Entrant, Workload
from race.data import Setting, lineitem

PRICES = ["l_extendedprice", "l_discount"]
SUMMARY = ["l_returnflag", "l_linestatus", "l_quantity", *PRICES, "l_tax"]

# A filter, and the columns to deliver: None for all 16. Lance needs the types of its decimals.
SCANS: dict[str, tuple[str, list[str] | None]] = {
    "one-part": ("l_partkey = 1552", None),
    "one-month": ("l_shipdate >= DATE '1995-09-01' AND l_shipdate < DATE '1995-10-01'", None),
    "q6": (
        "l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1995-01-01' AND l_discount"
        " BETWEEN CAST('0.05' AS DECIMAL(15, 2)) AND CAST('0.07' AS DECIMAL(15, 2))"
        " AND l_quantity < CAST('24' AS DECIMAL(15, 2))",
        PRICES,
    ),
    "q1": ("l_shipdate <= DATE '1998-09-02'", SUMMARY),
    "late": ("l_commitdate < l_receiptdate", ["l_orderkey", "l_suppkey"]),
    "modes": (
        "l_shipmode IN ('AIR', 'REG AIR') AND l_shipinstruct = 'DELIVER IN PERSON'",
        ["l_partkey", "l_quantity", *PRICES],
    ),
    "returned": ("l_returnflag = 'R'", ["l_orderkey", *PRICES]),
    "comment": ("l_comment LIKE '%special%requests%'", ["l_orderkey", "l_comment"]),
}

# Each scan gets the fastest of these.
SETTINGS: list[dict[str, Any]] = [
    {"batch_size": rows, "late_materialization": late}
    for rows, late in product([8192, 65536, 262144], [None, False, True])
]


def lineitem_dataset(folder: Path) -> Path:
    path = folder / f"lineitem-{lance.__version__}.lance"
    if not (path / "_versions").exists():
        lance.write_dataset(lineitem(folder), path)
    return path


def scan_entrant(engine: str, idiom: str, read: Callable[[], Any], expected: pa.Table) -> Entrant:
    """Each batch reaches pyarrow, and is dropped."""

    def run() -> int:
        return sum(map(len, read()))

    def is_right(rows: int) -> bool:
        return rows == len(expected) and read().read_all().cast(expected.schema) == expected

    return Entrant(engine, idiom, run, is_right)


def tamis_entrant(
    setting: Setting, where: str, columns: list[str] | None, expected: pa.Table
) -> Entrant:
    scan = tamis.scan(lineitem_dataset(setting.folder), where, columns, threads=setting.threads)
    return scan_entrant(TAMIS, "scan", partial(pa.RecordBatchReader.from_stream, scan), expected)


def _enter_scan(setting: Setting, where: str, columns: list[str] | None) -> list[Entrant]:
    """Both sides open the dataset and make their scanner once, and then run it anew each time."""
    path = lineitem_dataset(setting.folder)
    scanner = partial(lance.dataset(path).scanner, columns, where, use_scalar_index=False)
    expected = scanner().to_table()
    return [
        tamis_entrant(setting, where, columns, expected),
        *(scan_entrant("pylance", str(s), scanner(**s).to_reader, expected) for s in SETTINGS),
    ]


def _enter_index(setting: Setting, column: str) -> list[Entrant]:
    """Both commit a Lance zonemap index, each to its own copy of the dataset."""
    table = lineitem(setting.folder).select([column])
    probe = table[0][0].cast(pa.string()).as_py()
    kind = "DATE" if pa.types.is_date(table[0].type) else "DECIMAL(15, 2)"
    where = f"{column} = CAST('{probe}' AS {kind})"
    expected = table.filter(pc.equal(table[0], table[0][0]))

    def fresh(name: str) -> lance.LanceDataset:
        shutil.rmtree(setting.folder / name, ignore_errors=True)
        return lance.write_dataset(table, setting.folder / name)

    def is_right(dataset: lance.LanceDataset, _: object) -> bool:
        scanner = lance.dataset(dataset.uri).scanner(filter=where)
        return "ZoneMap" in scanner.explain_plan() and scanner.to_table() == expected

    ours, theirs = fresh("ours.lance"), fresh("theirs.lance")

    def build_ours() -> None:
        nonlocal ours
        ours = tamis.lance.create_index(ours, column, threads=setting.threads)

    build_theirs = partial(theirs.create_scalar_index, column, "ZONEMAP")
    return [
        Entrant(TAMIS, "create_index", build_ours, partial(is_right, ours)),
        Entrant("pylance", "create_scalar_index", build_theirs, partial(is_right, theirs)),
    ]


def scans(setting: Setting) -> Iterator[Workload]:
    for name, (where, columns) in SCANS.items() if setting.has_real_data else []:
        yield Workload(f"scan `{name}`", partial(_enter_scan, setting, where, columns))


def indexes(setting: Setting) -> Iterator[Workload]:
    if setting.has_real_data:
        yield Workload("zonemap index, dates", partial(_enter_index, setting, "l_shipdate"))
        yield Workload("zonemap index, decimals", partial(_enter_index, setting, "l_extendedprice"))
