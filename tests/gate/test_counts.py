"""The verdict on instruction counts, and that it never passes for want of something to compare."""

import re
import shlex
import subprocess

import pytest
from gate import __main__ as command
from gate import baseline, counter, driver
from gate.counter import Count, Counts
from gate.driver import GateError
from gate.selection import Selection

PINNED = Counts("gcc 12", {"a": Count(1000, 64), "b 50%": Count(2000, 64)})


@pytest.fixture
def root(tmp_path, monkeypatch):
    """A tree without history, whose baseline is PINNED for each tier."""
    monkeypatch.setattr(baseline, "HERE", tmp_path)
    monkeypatch.setattr(baseline, "ROOT", tmp_path)
    monkeypatch.setattr(command, "ROOT", tmp_path)
    for tier in counter.TIERS:
        baseline.save(baseline.path_of(tier), PINNED)
    return tmp_path


@pytest.fixture
def gate(root, monkeypatch):
    """Runs the command line, with these counts for neon, and returns its exit status."""

    def run(neon, *arguments):
        builds = ["--build", "avx2", "x", "--build", "neon", "y"] if neon else []
        monkeypatch.setattr("sys.argv", ["gate", *builds, *arguments])
        counts = {"avx2": PINNED, "neon": neon}
        monkeypatch.setattr(counter, "count", lambda tier, _, chosen: counts[tier].only(chosen))
        return command.main()

    return run


def changed(**cases):
    return Counts(PINNED.toolchain, PINNED.cases | cases)


def git(folder, *arguments):
    settings = ["-c", "user.name=t", "-c", "user.email=t@example.org", "-c", "commit.gpgsign=false"]
    return subprocess.check_output(["git", *settings, *arguments], cwd=folder, text=True).strip()


def commit(folder):
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--allow-empty", "--message", "Change")
    return git(folder, "rev-parse", "HEAD")


@pytest.mark.parametrize(("count", "status"), [(500, 0), (1000, 0), (1030, 0), (1031, 1)])
def test_the_limit_is_three_percent(gate, count, status):
    assert gate(changed(a=Count(count, 64))) == status


@pytest.mark.parametrize(
    ("counts", "message"),
    [
        (changed(a=Count(1100, 64)), "a: 1,000 -> 1,100 instructions, +10.0%"),
        (changed(c=Count(1, 1)), "c: not in the baseline"),
        (Counts("gcc 12", {"a": Count(1000, 64)}), "b 50%: in the baseline, but no longer run"),
        (Counts("gcc 12", PINNED.cases, ("a is scalar",)), "a slot was dropped: a is scalar"),
        (changed(a=Count(900, 32)), "a: 32 rows, not 64"),
    ],
)
def test_a_failure_is_named_until_renewed(gate, capsys, counts, message):
    assert gate(counts) == 1
    assert f"neon: FAILED: {message}" in capsys.readouterr().out
    assert gate(counts, "--renew") == 0
    assert f"neon: ACCEPTED: {message}" in capsys.readouterr().out
    assert gate(counts) == 0


def test_comparing_nothing_fails(gate, capsys):
    assert gate(None) == 2
    assert gate(Counts("clang 14", PINNED.cases)) == 2
    assert capsys.readouterr().err.count("nothing was compared") == 2
    assert baseline.compare(Counts("", {}), Counts("", {})).failures


def test_every_match_counts(gate):
    slow = changed(a=Count(1100, 64))
    assert gate(slow, "--match", "b") == 0
    assert gate(slow, "--match", "a", "--match", "(?i)B") == 1
    assert gate(slow, "--match", "b", "--match", "a") == 1


@pytest.mark.parametrize(
    ("flags", "plan"),
    [
        ("", "avx2 neon avx512"),
        ("--match a", "avx2 neon"),
        ("--match a --tier avx512", "avx512"),
        ("--tier neon --tier avx2 --tier neon", "neon avx2"),
        ("--tier scalar --against main", "time"),
        ("--list", "list"),
    ],
)
def test_every_tier_counts(gate, capsys, flags, plan):
    assert gate(None, "--plan", *flags.split()) == 0
    assert capsys.readouterr().out == f"{plan}\n"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--against a --against b", "--against may be given only once"),
        ("--against a --tolerance 0 --tolerance 9", "--tolerance may be given only once"),
        ("--tier scalar --tier avx2", "only avx2, neon, avx512 are counted"),
    ],
)
def test_no_value_is_dropped(gate, capsys, flags, message):
    with pytest.raises(SystemExit):
        gate(None, *flags.split())
    assert message in capsys.readouterr().err


def test_the_cases_are_listed(gate, capsys):
    assert gate(None, "--list") == 0
    assert capsys.readouterr().out == "a\nb 50%\n"
    assert gate(None, "--list", "--match", "50") == 0
    assert capsys.readouterr().out == "b 50%\n"
    assert gate(None, "--list", "--match", "typo", "--match", "a") == 2
    assert "no case matches 'typo'; ./dev perf-check --list" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("regex", "expected"),
    [
        ("", [["range/a", "pair/b"], ["filter/c", "scan/d", "zonemap/e"]]),
        ("pair", [["pair/b"]]),
        ("scan", [["filter/c", "scan/d"]]),
    ],
)
def test_a_case_that_allocates_always_follows_the_same_cases(regex, expected):
    cases = ["range/a", "pair/b", "filter/c", "scan/d", "zonemap/e"]
    assert counter.processes(cases, Selection([re.compile(regex)])) == expected


def test_the_cases_that_allocate_are_known_by_name():
    names = re.findall(r'^    \{"(\w+/)', (driver.HERE / "scans.c").read_text(), re.MULTILINE)
    assert set(names) == set(counter.ALLOCATING)


def test_renewing_lists_gains_but_not_small_moves(gate, capsys):
    assert gate(changed(**{"a": Count(900, 64), "b 50%": Count(2020, 64)}), "--renew") == 0
    said = capsys.readouterr().out
    assert "avx2: no case moved by over 3%" in said
    assert "neon: better: a: 1,000 -> 900" in said
    assert "b 50%" not in said


def test_renewing_some_cases_leaves_the_others(gate):
    slots = ("a calls a scalar kernel", "b 50% calls a scalar kernel")
    slow = Counts("gcc 12", {"a": Count(1100, 64), "b 50%": Count(3000, 64)}, slots)
    assert gate(slow, "--renew", "--match", "^a") == 0
    expected = Counts("gcc 12", {"a": Count(1100, 64), "b 50%": Count(2000, 64)}, slots[:1])
    assert baseline.load(baseline.path_of("neon")) == expected


def test_only_a_whole_renewal_changes_the_toolchain(gate, capsys):
    clang = Counts("clang 14", PINNED.cases)
    assert gate(clang, "--renew", "--match", "a") == 2
    said = capsys.readouterr()
    assert "renew it without --match" in said.err
    assert not said.out
    assert baseline.load(baseline.path_of("neon")) == PINNED
    assert gate(clang, "--renew") == 0
    assert "the toolchain was gcc 12 and is clang 14" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("counts", "flags"),
    [
        (changed(a=Count(1100, 64)), "--tier neon --match '^a|c' --match=-?a"),
        (Counts("gcc 12", PINNED.cases, ("b 50% calls a scalar kernel",)), "--tier neon"),
    ],
)
def test_the_advice_makes_the_check_pass(gate, capsys, counts, flags):
    narrow = ["--match", "^a|c", "--match=-?a"] if "match" in flags else ["--match", "^a"]
    assert gate(counts, *narrow) == 1
    advice = re.search(
        r"run ./dev perf-check (.*)\nneon: and commit baseline-neon.tsv", capsys.readouterr().out
    )
    assert shlex.split(advice[1]) == ["--renew", *shlex.split(flags)]
    assert gate(counts, *shlex.split(advice[1])) == 0
    assert gate(counts, *narrow) == 0


def test_the_advice_names_a_tier_that_was_not_counted(gate, capsys):
    baseline.save(baseline.path_of("avx2"), changed(a=Count(1, 64)))
    assert gate(None, "--build", "avx2", "x") == 1
    assert "baseline-neon.tsv may need renewing too" in capsys.readouterr().out


def test_a_shallow_clone_is_told_how_to_fetch_a_revision(root, monkeypatch):
    git(root, "init", "--quiet", "--initial-branch=main")
    main = commit(root)
    git(root, "switch", "--quiet", "--create", "change")
    commit(root)
    git(root, "clone", "--quiet", "--depth=1", root.as_uri(), "shallow")
    monkeypatch.setattr(driver, "ROOT", root / "shallow")
    with pytest.raises(GateError, match="fetch-depth: 0") as error:
        driver.resolve("origin/main")
    git(root / "shallow", *shlex.split(re.search("Run git (.*), or", str(error.value))[1]))
    assert driver.resolve("origin/main") == main
    with pytest.raises(GateError, match="no commit of this clone:"):
        driver.resolve("typo")


def test_a_slot_without_a_case_fails():
    assert counter.parse_fallbacks(["fallback: a"]) == ("a",)
    with pytest.raises(GateError, match="idle: b"):
        counter.parse_fallbacks(["fallback: a", "idle: b"])


@pytest.mark.parametrize("rows", ["", "a\t0\t64\n", "a\t1000\n", "<<<<<<< HEAD\n"])
def test_a_damaged_baseline_fails(gate, capsys, rows):
    baseline.path_of("neon").write_text(f"# gcc 12\n{baseline.HEADER}\n{rows}")
    assert gate(PINNED) == 2
    assert "baseline-neon.tsv" in capsys.readouterr().err
    assert gate(PINNED, "--renew") == 0
    assert gate(PINNED) == 0


def test_another_compiler_counts_the_commit_that_renewed_the_baseline(root, monkeypatch):
    git(root, "init", "--quiet")
    commit(root)
    baseline.save(baseline.path_of("neon"), changed(a=Count(1, 64)))
    renewal = commit(root)
    commit(root)
    monkeypatch.setattr(baseline, "build_like", lambda folder, commit: commit)
    monkeypatch.setattr(counter, "count", lambda tier, built, _: Counts("clang", {built: None}))
    assert list(baseline.for_toolchain("neon", "clang", root, Selection()).cases) == [renewal]

    git(root, "clone", "--quiet", "--depth=1", root.as_uri(), "shallow")
    assert baseline.pinned_commit(root / "shallow", root / "shallow/baseline-neon.tsv") is None


def test_a_count_is_what_lies_between_two_marks():
    log = "totals: 900\nnoise\ntotals: 11\ntotals: 800\ntotals: 22\ntotals: 5\n"
    assert counter.parse_counts(["a", "b"], log, "1\n2\n") == {"a": Count(11, 1), "b": Count(22, 2)}
    for broken in ("", "totals: 900\n", "totals: 900\ntotals: 0\n"):
        with pytest.raises(GateError, match="expected 1 counts"):
            counter.parse_counts(["a"], broken, "1\n")
