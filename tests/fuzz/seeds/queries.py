"""The sample, and filters, zonemaps and descriptors for it."""

import json
import random
import re
import shutil
import string
import subprocess

import pyarrow as pa
import pyarrow.parquet as pq
import random_expressions
import random_tables
from filter_cases import CASES

from seeds.ipc import ipc_bytes
from seeds.parquet import parquet_bytes
from seeds.shapes import bundle

ROWS = 130  # as in fuzz.h

# What random_tables does not write. A family in braces stands for one of its columns.
SPELLINGS = [
    "a + b * -c > abs(d) AND CASE WHEN a > 1 THEN b ELSE c END = 2 AND e <=> 3",
    "s = E'it\\'s' AND $q$($q$ = $1 /* AND ( */ AND `or and` IS NULL -- OR '",
    "a IN (SELECT i FROM t) AND len(list_filter(tags, i -> i > b)) > tags[1]",
    "a::DECIMAL(5, 2) < 1e3 AND TRY_CAST(b AS BIGINT) = 7L AND COLUMNS(*) > 0",
    "{exact} < CAST(9.995 AS DECIMAL(5, 2)) OR {exact} = CAST('12' AS TINYINT)",
    "{exact} > CAST(CAST(2.5 AS DOUBLE) AS DECIMAL(38, 1)) OR {exact} = 1e3::FLOAT",
    "{span} < INTERVAL '1 02:03:04.5' DAY TO SECOND OR {span} = INTERVAL -'2:30' HOUR TO MINUTE",
    "{instant} > CAST('2000-02-29T01:02:03.5+01:00' AS TIMESTAMP(3))",
    "{truth} = CAST('true' AS BOOLEAN) AND 1.5::DOUBLE < 2 AND DATE '2000-01-01' < '2001-01-01'",
    "uuid = '00000000-0000-0000-0000-000000000007' OR tags IS NULL",
    " OR ".join(f"{{exact}} BETWEEN {n << 30} AND {(n << 30) + 99999}" for n in range(40)),
    f"{{exact}} IN ({', '.join(str(n * 1000003) for n in range(150))})",
    "i8 + ? IN $some OR s_ ILIKE :word OR array_has_any(tags, $some) OR pairs['k'] > vector[-1]",
    "i64 IN $set OR i8 + 1 NOT IN $set OR i32 IN $bloom",
    "i32 IN $threshold AND i8 IN $bloom",
    "i8 < ? AND i32 > ? AND i64 <> $2",
    "instant > now() - INTERVAL '1' DAY AND d_ <= current_date AND epoch(wall) % 7 < 1.5",
    "if(i8 > 0, {exact} + 1, -{exact}) > 9 OR abs({span}) * 2 > {span} + INTERVAL '1' HOUR",
    "year({instant}) = 2000 OR date_trunc('week', {instant}) < {instant} - INTERVAL '1' MONTH",
]


def renamed(text):
    """The single letters among the names in random_expressions are taken."""
    return re.sub(r"\b[dmps]\b", r"\g<0>_", text)


def sample():
    """A column of each kind. Names are short, so that a small change picks another column."""
    table = random_tables.Table(random.Random(9))
    names = [*string.ascii_lowercase, *(f"a{letter}" for letter in string.ascii_lowercase)]

    names = [name for name in names if name not in ("as", "at")]  # keywords
    table.columns, arrays = [], {}
    for name, kind in zip(names, random_tables.KINDS, strict=False):
        arrays[name], _, path = table.encoded(kind, ROWS, depth=len(arrays) % 3, may_run=True)
        table.columns.append((name + path, name, kind))
    arrays["tags"] = pa.array([[row, None][: row % 3] for row in range(ROWS)])
    arrays["pairs"] = pa.array([[("k", 1.5)]] * ROWS, pa.map_(pa.string(), pa.float32()))
    arrays["vector"] = pa.array([[0.5, row] for row in range(ROWS)], pa.list_(pa.float32(), 2))
    arrays["or and"] = pa.nulls(ROWS)
    arrays["uuid"] = pa.array([row.to_bytes(16) for row in range(ROWS)], pa.uuid())
    operands = random_expressions.make_table(random.Random(9), ROWS)
    arrays |= {renamed(name): operands[name] for name in operands.column_names}
    table.arrow = pa.table(arrays)
    return table


def write_sample(path):
    """And beside it, the files of which folder.c and descriptor.c make their folders."""
    groups = pa.table({"a": [None if i % 7 == 3 and i > 20 else i for i in range(40)]})
    pq.write_table(groups, path.with_name(f"{path.name}.groups"), row_group_size=10)
    path.with_name(f"{path.name}.parquet").write_bytes(parquet_bytes(pa.array(["a", "7", None])))
    path.write_bytes(ipc_bytes([sample().arrow], pa.ipc.new_file))
    return path


def filter_seeds(*_):
    table = sample()
    for turn in range(300):
        yield f"random-{turn}", table.predicate(depth=turn % 3)[0].encode()
    rng = random.Random(9)
    for turn in range(300):
        where, _ = random_expressions.random_filter(rng, depth=1 + turn % 2)
        yield f"functions-{turn}", renamed(where).encode()
    for case in CASES:
        yield case["id"], case["where"].encode()
    paths = {kind.family: path for path, _, kind in table.columns}
    for turn, where in enumerate(SPELLINGS):
        yield f"spelling-{turn}", where.format(**paths).encode()


def run(tool, *arguments):
    return subprocess.run([tool, *arguments], check=True, stdout=subprocess.PIPE).stdout


def zonemap_seeds(scratch, tool):
    table, whole = sample(), write_sample(scratch / "sample.arrow")
    for turn, (path, name, _) in enumerate(table.columns):
        folder, other = scratch / name, table.columns[turn - 5][0]
        data = folder / "sample.arrow"
        options = ["--column", path, "--name", "z", "--rows-per-zone", "20"]
        if turn % 4:
            folder.mkdir()
            data.symlink_to(whole)
        else:
            data.mkdir(parents=True)
            for part in range(2):
                rows = table.arrow.slice(part * 90)
                (data / f"{part}.arrow").write_bytes(ipc_bytes([rows], pa.ipc.new_file))
            options += ["--column", other, "--layout", "segments", "--threads", "2"]
        store = folder / "_tamis/files/sample.arrow"
        run(tool, "zonemap", "build", data, *options, "--index", store)
        yield name, bundle(folder, sorted(store.iterdir()))


STORED_PARAMETERS = {
    "none": None,
    "truth": True,
    "zone": "Asia/Tokyo",
    "ids": [{"type": "integer", "text": "07e0"}, {"type": "decimal", "text": "-025e-1"}],
    "floats": [{"type": "double", "text": "NaN"}, {"type": "float", "text": "05e-1"}],
    "bytes": [{"type": "binary", "hex": "00ff"}, {"type": "string", "hex": "c3"}],
    "day": {"type": "date", "seconds": 86400},
    "instant": {"type": "utcTimestamp", "seconds": 1, "nanoseconds": 500, "zoned": True},
    "time": {"type": "time", "seconds": 3600, "truncated": True},
    "span": {"type": "interval", "seconds": 86400, "months": 1, "days": 1},
}


def lake_seeds(scratch, tool):
    """Descriptors whose splits are row groups."""
    for part in ["p=1", "p=2"]:
        (scratch / "lake" / part).mkdir(parents=True)
        shutil.copy(scratch / "sample.arrow.groups", scratch / "lake" / part / "a.parquet")
    queries = [[], ["--limit", "12", "--offset", "15"]]
    queries += [["--where", where] for where in ["a > 15", "p = 1 OR a < 5"]]
    for turn, options in enumerate(queries):
        plan = json.loads(run(tool, "plan", scratch / "lake", *options))
        plan |= {"datasetUri": "/fuzz/lake", "scanId": "seed"}
        for number, file in enumerate(plan["files"], 1):
            file["identity"] = str(number) * 32
        yield f"lake-{turn}", json.dumps(plan).encode()


def descriptor_seeds(scratch, tool):
    table, path = sample(), write_sample(scratch / "sample.arrow")
    yield from lake_seeds(scratch, tool)
    names = [field.name for field in table.arrow.schema if "decimal256" not in str(field.type)]
    for turn in range(0, len(names), 3):
        options = ["--columns", ",".join(names[turn : turn + 3])]
        if turn % 2:
            options += ["--where", table.predicate(depth=0)[0], "--limit", "70", "--offset", "1"]
        plan = json.loads(run(tool, "plan", path, *options))
        plan |= {"datasetUri": "/fuzz/sample.arrow", "scanId": "seed"}
        plan["sparkReadSchemaJson"] = plan["projectedReadSchemaJson"]
        for file in plan["files"]:
            file["identity"] = "0" * 32
        yield f"plan-{turn}", json.dumps(plan).encode()
    session = {"timeZone": "+02:00", "now": 1_700_000_000_000_000, "parameters": STORED_PARAMETERS}
    where = "a IN $ids OR $day + $span < now()"
    yield "session", json.dumps(plan | session | {"pushedFilterSql": where}).encode()
    plan |= {"datasetUri": "file:///fuzz/s%61mple.arrow", "floatOrder": "ieee", "useIndex": True}
    plan |= {"storageOptions": {"key": "é"}, "topN": None, "indexFolder": "/fuzz", "notes": [1.5]}
    yield "extras", json.dumps(plan).encode()
    # The target does not find these zeros, so the run is refused.
    yield "stale-utf-16", json.dumps(plan, ensure_ascii=False).encode("utf-16")
