"""Random tables and predicates on which Tamis and DuckDB mean the same."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import pyarrow as pa

NAN, INF = float("nan"), float("inf")


@dataclass
class Kind:
    """A type, some of its values, and literals near those. Kinds of one family compare."""

    family: str
    type: pa.DataType
    values: list
    literals: list
    oracle_type: pa.DataType = None  # where DuckDB lacks the type


def quoted(text):
    return "'" + text.replace("'", "''") + "'"


def integers(type):
    bits, signed = type.bit_width, pa.types.is_signed_integer(type)
    low, high = -(2 ** (bits - 1)) * signed, 2 ** (bits - signed) - 1
    near = [low, low + 1, high - 1, high, high // 2, high // 2 + 1, *range(-3, 12)]
    near += [*range(40, 3000, 37), *(7 << shift for shift in range(8, 60, 3))]
    literals = [*map(str, [*near, low - 1, high + 1]), "2.5", "-0.25", "3.0"]
    return Kind("exact", type, [value for value in near if low <= value <= high], literals)


def decimals(make, precision, scale):
    top = 10**precision - 1
    units = [-top, top, top - 1, 2**63, 2**64 + 1, -(2**64), 250, 300, *range(-3, 40)]
    values = [Decimal(f"{unit}e-{scale}") for unit in units if abs(unit) <= top]
    literals = [*(f"{value:f}" for value in values), "0.00005", "2.50005", "3", "-1"]
    return Kind("exact", make(precision, scale), values, literals, pa.decimal128(precision, scale))


def floats(type):
    finite = [0.0, -0.0, 1024.0, -2048.0, 2.0**-14, *(step / 4 for step in range(-9, 30))]
    literals = [f"{Decimal(value):f}" for value in finite]
    literals += [f"CAST('{text}' AS DOUBLE)" for text in ["NaN", "Infinity", "-Infinity", "0.1"]]
    values = [*finite, float(type.to_pandas_dtype()(0.1)), NAN, -NAN, INF, -INF]
    if type != pa.float16():
        return Kind("float", type, values, [*literals, "0.1"])
    return Kind("float", type, values, literals, pa.float32())


STEM = "a warehouse with a name that is longer than any bound that a zonemap keeps, "
TEXTS = ["", "a", "ab", "abc", "aab", "b", "ba", "é", "aéb", "a%", "a_b", "%", "🌲", "a'", "a\\b"]
TEXTS += ["abababab", "abababababab", "ababababababa", "abababababababab", "abababababababac"]
TEXTS += [STEM, STEM + "a", STEM + "é", *(f"bin-{n * n}" for n in range(25))]
BYTES = [b"", b"a", b"\0", b"a\0", b"\xff", b"\xff\xff", b"a\xff", b"ab", b"\x80b", b"\xff" * 70]
HEX = [f"X'{value.hex()}'" for value in BYTES]
PATTERN_PARTS = ["a", "b", "ab", "é", "%", "%", "%", "_", "\\%", "\\_", "\\\\", "bin-", "1", STEM]

MIDNIGHT = datetime(2000, 2, 29)
STEPS = [timedelta(**{unit: n}) for unit in ["days", "seconds"] for n in range(-2, 9)]
FINE_STEPS = [timedelta(milliseconds=1), timedelta(microseconds=1), timedelta(microseconds=-1)]
INSTANTS = [datetime(1969, 12, 31, 23, 59, 59), *(MIDNIGHT + step for step in STEPS + FINE_STEPS)]
INSTANT_LITERALS = [f"TIMESTAMP '{instant}'" for instant in INSTANTS] + ["DATE '2000-03-01'"]
DAYS = [date(1900, 1, 1), *sorted({instant.date() for instant in INSTANTS})]
TIMES = sorted({time(0), *(instant.time() for instant in INSTANTS)})
MICROS = {"s": 10**6, "ms": 1000, "us": 1, "ns": 1}


def temporal(unit):
    def exact(values):
        return [value for value in values if value.microsecond % MICROS[unit] == 0]

    clock = (pa.time32 if MICROS[unit] > 1 else pa.time64)(unit)
    spans = [span for span in STEPS + FINE_STEPS if span.microseconds % MICROS[unit] == 0]
    micros = [span // timedelta(microseconds=1) for span in STEPS + FINE_STEPS]
    return [
        Kind("instant", pa.timestamp(unit), exact(INSTANTS), INSTANT_LITERALS, pa.timestamp("us")),
        Kind("time", clock, exact(TIMES), [f"TIME '{t}'" for t in TIMES], pa.time64("us")),
        Kind("span", pa.duration(unit), spans, [f"INTERVAL '{n} microseconds'" for n in micros]),
    ]


KINDS = [
    *(integers(pa.type_for_alias(f"{u}int{bits}")) for u in ["", "u"] for bits in [8, 16, 32, 64]),
    decimals(pa.decimal32, 7, 2),
    decimals(pa.decimal64, 18, 3),
    decimals(pa.decimal128, 15, 2),
    decimals(pa.decimal128, 30, 0),
    decimals(pa.decimal256, 30, 4),
    *(floats(type) for type in [pa.float16(), pa.float32(), pa.float64(), pa.float64()]),
    *(
        Kind("text", type, TEXTS, [*map(quoted, TEXTS)], pa.string())
        for type in [pa.string(), pa.large_string(), pa.string_view()] * 3
    ),
    *(Kind("bytes", t, BYTES, HEX, pa.binary()) for t in [pa.large_binary(), pa.binary_view()]),
    Kind("bytes", pa.binary(2), [value for value in BYTES if len(value) == 2], HEX, pa.binary()),
    *[Kind("truth", pa.bool_(), [False, True], ["TRUE", "FALSE"])] * 2,
    *(
        Kind("instant", type, DAYS, INSTANT_LITERALS, pa.date32())
        for type in [pa.date32(), pa.date64()]
    ),
    *(kind for unit in MICROS for kind in temporal(unit)),
]


class Table:
    """`arrow` has the values encoded, nested and sliced; `oracle` has them plain, for DuckDB."""

    def __init__(self, draw):
        self.draw = draw
        rows = draw.choice([0, 1, 7, 64, 65, 130, 130, 300, 300, 1100, 1100] * 2 + [17000])
        kinds = draw.sample(KINDS, 3)
        kinds += [draw.choice([k for k in KINDS if k.family == kind.family]) for kind in kinds[:2]]
        self.columns, arrays, plain = [], {}, {}
        for number, kind in enumerate(kinds):
            array, values, path = self.encoded(kind, rows, depth=2, may_run=True)
            arrays[f"c{number}"] = array
            plain[f"c{number}"] = pa.array(values, kind.oracle_type or kind.type)
            self.columns.append((f"c{number}{path}", f"c{number}", kind))
        batch = pa.record_batch(arrays | {"#": pa.array(range(rows), pa.int64())})
        cut = draw.randint(0, rows)
        self.arrow = [batch[:cut], batch[cut:]] if draw.random() < 0.3 else [batch]
        self.oracle = pa.table(plain)

    def picks(self, count, rows):
        """Positions among `count` values, or None: scattered, or clustered so that zones prune."""
        pool = self.draw.sample(range(count), self.draw.choice([count, min(count, 3)]))
        pool += [None] * self.draw.choice([0, 0, 1, len(pool)])
        picks = self.draw.choices(pool, k=rows)
        return sorted(picks, key=pool.index) if self.draw.random() < 0.5 else picks

    def encoded(self, kind, rows, depth, may_run):
        """An array, its values, and the path to them."""
        draw = self.draw
        skipped = draw.choice([0, 0, 3, 69])
        total = rows + skipped
        form = draw.choice(["flat"] * 4 + ["codes", "runs", "struct"]) if depth else "flat"
        if form == "codes":
            size = draw.choice([1, 5, 120, 700])
            array, values, path = self.encoded(kind, size, depth - 1, may_run)
            codes = self.picks(size, total)
            widths = [pa.uint16(), pa.int32(), pa.int64(), *([pa.int8()] if size < 128 else [])]
            array = pa.DictionaryArray.from_arrays(pa.array(codes, draw.choice(widths)), array)
            values = [None if code is None else values[code] for code in codes]
        elif form == "runs" and may_run and total:
            ends = sorted({total, *draw.choices(range(1, total + 1), k=draw.choice([2, total]))})
            array, runs, path = self.encoded(kind, len(ends), depth - 1, may_run=False)
            array = pa.RunEndEncodedArray.from_arrays(pa.array(ends, pa.int32()), array)
            values = [
                v for v, a, b in zip(runs, [0, *ends], ends, strict=False) for _ in range(a, b)
            ]
        elif form == "struct":
            array, values, path = self.encoded(kind, total, depth - 1, may_run=True)
            nulls = [pick is None for pick in self.picks(4, total)]
            children = [pa.array(range(total), pa.int32()), array]
            array = pa.StructArray.from_arrays(
                children, ["e", "f"], mask=pa.array(nulls, pa.bool_())
            )
            values = [None if null else value for null, value in zip(nulls, values, strict=True)]
            path = ".f" + path
        else:
            values = [
                None if p is None else kind.values[p] for p in self.picks(len(kind.values), total)
            ]
            array, path = self.flat(kind, values), ""
        return array[skipped:], values[skipped:], path

    def flat(self, kind, values):
        """With values under its nulls."""
        filled = [self.draw.choice(kind.values) if value is None else value for value in values]
        buffers = pa.array(filled, kind.type).buffers()[1:]
        validity = pa.array([value is not None for value in values], pa.bool_()).buffers()[1]
        return pa.Array.from_buffers(kind.type, len(values), [validity, *buffers])

    def literal(self, kind):
        text = "NULL" if self.draw.random() < 0.03 else self.draw.choice(kind.literals)
        if text == "0.1":  # DuckDB would read it as a double beside one, as in an IN list
            return text, "0.1::FLOAT" if kind.type == pa.float32() else text
        return text, f"unhex({text[1:]})" if text.startswith("X'") else text

    def operand(self, kind):
        if self.draw.random() < 0.8:
            return self.literal(kind)
        return self.draw.choice([c for c in self.columns if c[2].family == kind.family])[:2]

    def text_test(self, name, kind):
        draw = self.draw
        if draw.random() < 0.5:
            function = draw.choice(["starts_with", "ends_with", "contains"])
            operand = self.operand(kind)
            return spell(function + "({}, {})", name, (operand[0], f"{operand[1]}::VARCHAR"))
        pattern = quoted("".join(draw.choices(PATTERN_PARTS, k=draw.randint(0, 5))))
        return spell(f"{{}} {draw.choice(['', 'NOT '])}LIKE {pattern} ESCAPE '\\'", name)

    def test(self):
        draw = self.draw
        *name, kind = draw.choice(self.columns)
        negation, share = draw.choice(["", "", "NOT "]), draw.random()
        if kind.family == "text" and draw.random() < 0.4:
            return self.text_test(name, kind)
        if share < 0.08:
            return spell(f"{{}} IS {negation}NULL", name)
        if share < 0.12 and kind.family == "float":
            return spell("isnan({})", name)
        if share < 0.25:
            bounds = self.operand(kind), self.operand(kind)
            return spell(f"{{}} {negation}BETWEEN {{}} AND {{}}", name, *bounds)
        if share < 0.5:
            items = [self.literal(kind) for _ in range(draw.choice([1, 2, 4, 9, 20, 60]))]
            return spell(f"{{}} {negation}IN ({', '.join(['{}'] * len(items))})", name, *items)
        sign = draw.choice(["=", "<>", "<", "<=", ">", ">=", f"IS {negation}DISTINCT FROM"])
        return spell(f"{{}} {sign} {{}}", *draw.sample([name, self.operand(kind)], 2))

    def predicate(self, depth=3):
        """As Tamis and as DuckDB spell it."""
        draw, share = self.draw, self.draw.random()
        if not depth or share < 0.4:
            return self.test()
        if share < 0.8:
            parts = [self.predicate(depth - 1) for _ in range(draw.choice([2, 2, 3]))]
            return spell(draw.choice([" AND ", " OR "]).join(["({})"] * len(parts)), *parts)
        forms = ["NOT ({})"] * 4 + ["({}) IS NULL", "({}) IS NOT TRUE", "({}) IS FALSE"]
        return spell(draw.choice(forms), self.predicate(depth - 1))


def spell(form, *parts):
    return tuple(form.format(*(part[dialect] for part in parts)) for dialect in range(2))
