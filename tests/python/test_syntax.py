"""Valid SQL is never a syntax error, malformed text always is, and a pasted filter works or is told
its cause. The engines' own parsers say what is valid."""

import errno
import json
import subprocess
from datetime import date, datetime

import datafusion
import duckdb
import pyarrow as pa
import pytest
import tamis
from caps import TOOL

TABLE = pa.table(
    {
        "n": [1, 7],
        "s": ["abc", "AIR"],
        "ok": [True, False],
        "day": [date(2025, 3, 1), date(2025, 3, 2)],
        "ts": [datetime(2025, 3, 1, 8), datetime(2025, 3, 1, 10)],
        "tags": [["red"], []],
        "geo": [{"x": 1}, {"x": 2}],
    }
)

DUCKDB = r"""
array_has_any(tags, ['red']) | tags = ['red'] | tags = [] | tags = ['a',] | tags = ARRAY['red']
tags = ARRAY[] | [[1], [2]][1][1] = n | 'red' IN tags | n NOT IN [1, 2] | s IN 'abcd'
contains(tags, 'red') | tags @> ['red'] | tags <@ ['red'] | tags && ['red'] | [1] <-> [2] > 0
[1] <=> [2] > 0 | s[1:2] = 'ab' | s[:2] = 'ab' | s[2:] = 'bc' | s[:] = s | s[n:n + 1] = 'a'
tags[1:2:1] = tags | tags[:-:-1] = tags | tags[-1] = 'red' | tags[(n):(n)] = tags
[t FOR t IN tags IF t > 'a'] = tags | [t FOR t, i IN tags] = tags | geo = {'x': 1} | {x: n}.x = 1
MAP {'a': 1}['a'] = n | MAP([1], [2])[1] = 2 | (n, s) = (1, 'a') | (n, s) IN ((1, 'a'), (2, 'b'))
ROW(n) = geo | (geo).x = 1 | geo['x'] = 1 | n IN (1, 2,) | (n,) = geo | struct_pack(x := n) = geo
round(n, ndigits => 1) = 1 | len(list_filter(tags, lambda t: t = 'red')) > 0
list_reduce(tags, lambda a, b: a || b) = s | len(list_filter(tags, t -> t = 'red')) > 0
list_reduce(tags, (a, b) -> a) = s | s.lower() = 'a' | s.lower().upper() = 'A' | ('a').upper() = s
main.lower(s) = 'a' | "lower"(s) = 'a' | s SIMILAR TO 'a.*' | s NOT SIMILAR TO 'a' | s GLOB 'a*'
s ILIKE 'A!%' ESCAPE '!' | s ~ 'a' | s !~ 'a' | s ~* 'a' | s ~~ 'a%' | s !~~ 'a%' | s ~~* 'a%'
s !~~* 'a%' | s ~~~ 'a*' | s ^@ 'a' | s COLLATE nocase = 'ABC' | s = 'a' COLLATE nocase.noaccent
s COLLATE "de" < 'b' | s -> 'a' IS NULL | s ->> '$.a' = 'b' | n ISNULL | n NOTNULL | n NOT NULL
n = ANY ([1, 2]) | n > ALL (SELECT 1) | n = SOME (SELECT 1) | EXISTS (SELECT 1)
NOT EXISTS (FROM t) | n IN (SELECT n FROM t WHERE n > 1 AND s <> ')') | n IN (FROM t SELECT n)
n IN (WITH c AS (SELECT 1) SELECT * FROM c) | n IN (VALUES (1), (2)) | n = (SELECT max(n) FROM t)
n IN ((SELECT 1) UNION (SELECT 2)) | n IN (VALUES (1) LIMIT 1) | n IN (FROM 'a.csv')
n IN (TABLE t) | n IN (WITH RECURSIVE c(x) AS (SELECT 1) FROM c) | tags = ARRAY(SELECT 'a')
n IN (FROM range(3) r) | n = ? | n = $1 | n = $low | n = ?1 | n IN ? | n IN $keys | #1 = 1
n = 1_000 | n < 1_000.000_1 | s = E'it\'s' | s = e'\n' | s = $$it's$$ | s = $q$ $$ ) $q$ | s = N'a'
s = B'01' | @n = 1 | n! > 1 | n ** 2 = n ^ 2 | n // 2 = n % 2 | n << 1 = n >> 1 | ~n = -n
xor(n, 1) = 0 | n OPERATOR(+) 1 = 2 | n::VARCHAR = s | n::INT[] IS NULL | n::INT[3][] IS NULL
'[1]'::INT[] = tags | geo::STRUCT(x INT, y TEXT[]) IS NULL | s::ENUM('a', 'b') = 'a'
CAST(s AS MAP(TEXT, INT)) IS NULL | CAST(n AS "int4") = 1 | CAST(n AS main.mood) = 1
CAST(n AS INT ARRAY) IS NULL | '1'::JSON = s | s::CHAR VARYING(3) = s
s::INTERVAL DAY TO SECOND IS NULL | TRY_CAST(s AS INT) = 1 | TRY(n > 1)
TRY_CAST('x' AS INT) IS NULL | s = CHARACTER VARYING 'a' | 1 IN (*COLUMNS('n'))
contains(*COLUMNS('s')) | TRY_CAST(s AS DECIMAL(4, 1)[]) IS NULL | JSON '{}' = s
ts > TIMESTAMP_S '2025-01-01' | TIMETZ '10:00:00+01' IS NULL | day < DATE 'infinity' | ts > 'epoch'
day > current_date - 7 | ts > now() - INTERVAL 1 DAY | ts > now() - INTERVAL (n) DAY
ts > now() - INTERVAL (n + 1) HOURS | ts > now() - INTERVAL 1 QUARTER
ts > now() - INTERVAL '2 decades' | ts > now() - INTERVAL '5 mins' | ts > now() - INTERVAL '1' YEAR
ts > now() - INTERVAL '1 day ago' | day > '2025/03/01' | n = '0x1f'::INT
ts AT TIME ZONE 'UTC' > day | extract(year FROM day) = 2025 | extract('year' FROM day) = 2025
substring(s FROM 1 FOR 2) = 'ab' | substring(s FOR 2) = 'ab' | position('a' IN s) = 1
trim(BOTH 'a' FROM s) = s | trim(LEADING FROM s) = s | trim(TRAILING s) = s | trim(FROM s) = s
overlay(s PLACING 'x' FROM 1) = s | count(*) > 0 | count(DISTINCT n) > 0 | hash(t.*) > 0
first(n ORDER BY s DESC NULLS LAST) = 1 | sum(n) FILTER (WHERE ok) > 0
rank() OVER (ORDER BY n) = 1 | lag(n IGNORE NULLS) OVER () = 1
mode() WITHIN GROUP (ORDER BY n) = 1 | COLUMNS(*) IS NULL | COLUMNS(* EXCLUDE (s)) > 0
greatest(*COLUMNS('n')) > 0 | COLUMNS(lambda c: c LIKE 'n%') > 0
CASE WHEN ok THEN 1 ELSE 2 END = 1 | CASE n WHEN 1 THEN ok END | if(ok, 1, 2) = 1 | left(s, 1) = 'a'
coalesce(n, 0,) = 1 | nullif(n, 1) IS NULL | starts_with(s, search_string := 'a') | n + 1 > 2;
"""

DATAFUSION = r"""
n = 0x1F | s = U&'\0061' | s = R'a' | ok XOR ok | s RLIKE 'a' | s !~* 'a' | s NOT REGEXP 'a'
s #> '{a}' IS NULL | s #>> '{a}' = 'a' | s @@ 'a' | n = :low | n = @low
CAST(n AS BIGINT UNSIGNED) = 1 | CAST(tags AS ARRAY<TEXT>) = tags | CAST(geo AS STRUCT<x INT>) = geo
STRUCT(n AS x) = geo | convert(s USING utf8) = s | ceil(ts TO DAY) = ts | s IS NOT NFC NORMALIZED
(day, day) OVERLAPS (day, day) | day = {d '2025-03-01'} | arrow_cast(n, 'Int8') = 1 | n = 1L
ts > now() - INTERVAL '1' DAY(2) | ts > now() - INTERVAL '1'
first_value(n) IGNORE NULLS OVER () = 1
"""

# Each was parsed by Spark 4.3, which is too heavy to start here.
SPARK = r"""
n DIV 2 = 0 | n = 1Y | n = 1S | n = 1.5BD | n = 1.5D | n = 1e3F | s = 'it\'s' | s = 'a\'' AND n = 1
s = r"a" | s = 'a' 'b' 'c' | !ok | NOT !(n = 1) | n >>> 1 = 0 | s:a.b = 'x' | s:['a'] = 'x'
s:a::int = 1 | exists(tags, t -> t = 'red') | s LIKE ALL ('a%', '%c')
CAST(s AS MAP<STRING, ARRAY<INT>>) IS NULL | CAST(geo AS STRUCT<x: INT>) = geo
ts > ts - INTERVAL +1 DAY | timestampadd(DAY, 1, ts) > ts | hash(*) > 0 | IDENTIFIER('n') = 1
s COLLATE UTF8_LCASE = 'a' | ts > ts - INTERVAL '1-2' YEAR TO MONTH
"""

# The position of the fault is that of the ^.
MALFORMED = r"""
n > ^ | n > ^AND ok | n = 1 ^2 | n ^s | n = ^= 1 | ^= 1 | n > 1^) | (n > 1^ | n IN ^ | n IN (1 ^2)
n IN (1, ^, 2) | n IN (^, 1) | n BETWEEN 1 ^ | n IS ^ | n IS ^7 | n NOT ^ | n NOT ^= 1 | s LIKE ^
s SIMILAR TO ^ | s COLLATE ^= 'a' | s = ^'a | s = ^$$a | n = ^$ | n = ^\1 | lower(s^
lower(s ^s) = 'a' | lower(s = ^) | lower(^, s) = 'a' | tags = ['a'^ | tags = ['a'^)
tags[1 + ^] = 'a' | tags[1:2^) = tags | geo = {'x': 1^ | geo = {'x': n + ^} | n IN (SELECT 1^
n IN (SELECT 1) AND ^ | n IN (SELECT n FROM t WHERE n = ^) | n:: ^= 1 | CAST(n ^INT) = 1
CAST(n AS ^) = 1 | geo. ^= 1 | CASE WHEN ok THEN 1 ^ | ok^; ok | n = 1^, ok
tags = ['red'] AND ^AND | n + 1 > 2 ^ok | n = ^: | n ^:= 1 | ok AND ^OR ok
"""


def listed(text):
    return [item for line in text.strip().splitlines() for item in line.split(" | ")]


def duckdb_parses(where):
    try:
        return len(duckdb.extract_statements(f"SELECT * FROM t WHERE {where}")) == 1
    except duckdb.ParserException:
        return False


def datafusion_parses(where):
    try:
        datafusion.SessionContext().sql(f"SELECT * FROM t WHERE {where}")
    except Exception as error:
        return "table 'datafusion.public.t' not found" in str(error)
    raise AssertionError("there is no table")


def refusal(run, *arguments, **options):
    with pytest.raises(tamis.Error) as caught:
        run(*arguments, **options)
    return caught.value


@pytest.mark.parametrize(
    ("text", "parses"),
    [(DUCKDB, duckdb_parses), (DATAFUSION, datafusion_parses), (SPARK, None)],
    ids=["duckdb", "datafusion", "spark"],
)
def test_valid_sql_is_evaluated_or_left_to_the_engine(text, parses):
    assert not [where for where in listed(text) if parses and not parses(where)]
    for where in listed(text):
        parts = (None, where.removesuffix(";"))
        assert tamis.split_filter(where, TABLE.schema)[:2] == parts
        if tamis.split_filter(where, TABLE.schema, portable=False).residual:
            assert refusal(tamis.scan, TABLE, where).errno == errno.ENOTSUP, where
        else:
            found, parts = pa.table(tamis.scan(TABLE, where)), parts[::-1]
            if parses is duckdb_parses:
                assert found["n"] == duckdb.from_arrow(TABLE).filter(parts[0]).to_arrow_table()["n"]
        assert tamis.split_filter(where, TABLE.schema, portable=False)[:2] == parts


def test_malformed_text_is_a_syntax_error_with_its_place():
    for marked in listed(MALFORMED):
        where = marked.replace("^", "")
        assert not duckdb_parses(where), where
        error = refusal(tamis.Filter, where, TABLE.schema)
        assert error.errno == errno.EINVAL, where
        assert f"syntax error at position {marked.index('^') + 1}:" in str(error), where


def test_columns_named_like_the_keywords_of_other_engines():
    names = [
        "from",
        "with",
        "table",
        "lambda",
        "interval",
        "json",
        "map",
        "where",
        "symmetric",
        "e",
    ]
    table = pa.table({name: [1, 2] for name in names})
    for name in names:
        for form in ("{} = 1", "({} BETWEEN 0 AND 1)", "1 IN ({}, 0)", "1 BETWEEN {} AND 1"):
            assert tamis.scan(table, form.format(name)).count() == 1, (name, form)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("syntax") / "table.arrow"
    with pa.ipc.new_file(path, TABLE.schema) as writer:
        writer.write(TABLE)
    return path


def run_descriptor(path, where):
    fields = json.loads(tamis.plan(path).to_json()) | {"pushedFilterSql": where}
    return tamis.run(json.dumps(fields))


def run_tool(path, where):
    command = [TOOL, "scan", path, "--count", "--where", where]
    return subprocess.run(command, capture_output=True, text=True)


SPACES = "\x85\xa0\u1680\u2002\u2009\u200a\u2028\u2029\u202f\u205f\u3000\ufeff"
PASTED = [
    *(f"{c}n{c}>{c}5{c}AND{c}s{c}<>{c}'{c}'{c}" for c in SPACES),
    "ts > '2025-03-01\xa009:00:00'",
    "ts > TIMESTAMP '2025-03-01\u202f09:00:00'",
    "n > 5;",
    "n > 5 AND s <> ';' ;; -- done",
]


@pytest.mark.parametrize("where", PASTED, ids=ascii)
def test_a_pasted_filter_works(path, where):
    for rows in (
        tamis.scan(TABLE, where),
        tamis.load(TABLE, where=where),
        run_descriptor(path, where),
    ):
        assert pa.table(rows)["n"].to_pylist() == [7]
    assert run_tool(path, where).stdout == "1\n"
    assert tamis.split_filter(where, TABLE.schema, portable=False).residual is None


def test_the_engine_gets_plain_spaces_and_no_semicolon():
    where = "n\u3000>\u202f5 AND lower(s)\ufeff<>\u2003'\u2003'\xa0;"
    assert tamis.split_filter(where, TABLE.schema)[:2] == ("n > 5", "lower(s) <> '\u2003'")
    assert pa.table(tamis.load(TABLE, where=where))["n"].to_pylist() == [7]


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ("s = \u2018AIR\u2019", "position 5: U+2018 is a curly quote"),
        ("s = \u2018A-B\u2019", "position 5: U+2018 is a curly quote"),
        ("lower(s) = \u2018it's\u2019", "position 12: U+2018 is a curly quote"),
        ("\u201cn\u201d > 5", "position 1: U+201C is a curly quote"),
        ("n\u200b > 5", "position 2: U+200B is an invisible character"),
        ("n > 5\u2060", "position 6: U+2060 is an invisible character"),
        ("n > \u22125", "position 5: U+2212 is a minus sign"),
        ("n > \u20135", "position 5: U+2013 is a dash"),
        ("geo.x\u22655", "position 6: U+2265 is a mathematical sign: write >="),
        ("n IN \uff081)", "position 6: U+FF08 is a full-width symbol"),
        ("WHERE n > 5", "position 1: a filter is only the text after WHERE"),
        (" where (n > 5)", "position 2: a filter is only the text after WHERE"),
    ],
    ids=ascii,
)
def test_a_slip_is_named(path, where, cause):
    for error in (
        refusal(tamis.scan, TABLE, where),
        refusal(tamis.split_filter, where, TABLE.schema),
        refusal(tamis.load, TABLE, where=where),
        refusal(tamis.load, TABLE, "SELECT * FROM t", where=where),
        refusal(tamis.plan, path, where),
    ):
        assert (error.errno, cause in str(error)) == (errno.EINVAL, True), str(error)
    assert cause in str(refusal(run_descriptor, path, where))
    done = run_tool(path, where)
    assert (done.returncode, cause in done.stderr) == (1, True)


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ("day > '2025\u201103\u201101'", "U+2011 is a dash"),
        ("ts > TIMESTAMP '2025-03-01 09:00:00\u221205:00'", "U+2212 is a minus sign"),
        ("n > CAST('\u200b5' AS INT)", "U+200B is an invisible character"),
    ],
    ids=ascii,
)
def test_a_look_alike_in_a_literal_is_named(where, cause):
    assert cause in str(refusal(tamis.scan, TABLE, where))
    assert cause in str(refusal(tamis.load, TABLE, where=where))


def test_look_alikes_may_be_in_names_and_strings():
    table = pa.table({"owner\u2019s": [{"a\u2013b": "\u2018"}, {"a\u2013b": "'"}]})
    where = "owner\u2019s.a\u2013b = '\u2018' /* \u201c */"
    assert tamis.scan(table, where).count() == 1
    assert tamis.split_filter(where, table.schema).residual is None


def test_an_engine_can_fall_back(path):
    where = "s[1:2] = 'ab'"
    assert run_tool(path, where).returncode == 3
    assert refusal(tamis.load, TABLE, where="'red' IN tags").errno == errno.ENOTSUP
    assert refusal(run_descriptor, path, where).reason == "UNSUPPORTED_FILTER"
