"""The Lance scans again, against Vortex on a file of its own format, as it writes it by default."""

from collections.abc import Callable, Iterator
from datetime import date
from decimal import Decimal
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import lance
import pyarrow as pa
import vortex
import vortex.expr as ve

from race.contest import Entrant, Workload
from race.data import Setting, lineitem
from race.datasets import SCANS, lineitem_dataset, scan_entrant, tamis_entrant


def _decimal(text: str) -> Any:
    return ve.literal(vortex.decimal(precision=15, scale=2), Decimal(text))


def _shipped(start: date, end: date) -> Any:
    return ve.between(ve.column("l_shipdate"), start, end, upper_strict=True)


FILTERS: dict[str, Callable[[], Any]] = {
    "one-part": lambda: ve.column("l_partkey") == 1552,
    "one-month": lambda: _shipped(date(1995, 9, 1), date(1995, 10, 1)),
    "q6": lambda: (
        _shipped(date(1994, 1, 1), date(1995, 1, 1))
        & ve.between(ve.column("l_discount"), _decimal("0.05"), _decimal("0.07"))
        & (ve.column("l_quantity") < _decimal("24.00"))
    ),
    "q1": lambda: ve.column("l_shipdate") <= date(1998, 9, 2),
    "late": lambda: ve.column("l_commitdate") < ve.column("l_receiptdate"),
    "modes": lambda: (
        ((ve.column("l_shipmode") == "AIR") | (ve.column("l_shipmode") == "REG AIR"))
        & (ve.column("l_shipinstruct") == "DELIVER IN PERSON")
    ),
    "returned": lambda: ve.column("l_returnflag") == "R",
    "comment": lambda: ve.like(ve.column("l_comment"), "%special%requests%"),
}


def _lineitem_file(folder: Path) -> Path:
    path = folder / f"lineitem-{vortex.__version__}.vortex"
    if not path.exists():
        vortex.io.write(lineitem(folder), str(path))
    return path


def _to_arrow(scan: Any) -> Any:
    return scan.execute().to_arrow()


def _enter(setting: Setting, name: str) -> list[Entrant]:
    """Vortex opens its file and prepares its scan once. It may keep the file's bytes in its cache,
    and delivers strings as views, which it prefers."""
    where, columns = SCANS[name]
    expected: pa.Table = lance.dataset(lineitem_dataset(setting.folder)).to_table(columns, where)
    entrants = [tamis_entrant(setting, where, columns, expected)]
    for mapped, rows in product([False, True], [None, 65536, 262144]):
        file = vortex.open(str(_lineitem_file(setting.folder)), memory_map=mapped)
        scan = file.to_repeated_scan(columns, expr=FILTERS[name](), batch_size=rows)
        idiom = f"memory_map={mapped}, batch_size={rows}"
        entrants.append(scan_entrant("Vortex", idiom, partial(_to_arrow, scan), expected))
    return entrants


def workloads(setting: Setting) -> Iterator[Workload]:
    for name in SCANS if setting.has_real_data else []:
        yield Workload(f"Vortex `{name}`", partial(_enter, setting, name))
