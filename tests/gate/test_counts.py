"""The verdict on instruction counts, and that it never passes for want of something to compare."""

import re
import subprocess

import pytest
from gate import __main__ as command
from gate import baseline, counter, driver
from gate.counter import Count, Counts
from gate.driver import GateError

ANY = re.compile("")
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
        monkeypatch.setattr(counter, "count", lambda tier, *_: neon if tier == "neon" else PINNED)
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
    assert gate(counts) == 0


def test_comparing_nothing_fails(gate, capsys):
    assert gate(None) == 2
    assert gate(Counts("clang 14", PINNED.cases)) == 2
    assert capsys.readouterr().err.count("nothing was compared") == 2
    assert baseline.compare(Counts("", {}), Counts("", {})).failures
    with pytest.raises(GateError, match="no case matches"):
        driver.matching(["a"], re.compile("b"))


def test_a_slot_without_a_case_fails():
    assert counter.parse_fallbacks(["fallback: a"]) == ("a",)
    with pytest.raises(GateError, match="idle: b"):
        counter.parse_fallbacks(["fallback: a", "idle: b"])


@pytest.mark.parametrize("rows", ["", "a\t0\t64\n", "a\t1000\n", "<<<<<<< HEAD\n"])
def test_a_damaged_baseline_fails(gate, capsys, rows):
    baseline.path_of("neon").write_text(f"# gcc 12\n{baseline.HEADER}\n{rows}")
    assert gate(PINNED) == 2
    assert "baseline-neon.tsv" in capsys.readouterr().err


def test_another_compiler_counts_the_commit_that_renewed_the_baseline(root, monkeypatch):
    git(root, "init", "--quiet")
    commit(root)
    baseline.save(baseline.path_of("neon"), changed(a=Count(1, 64)))
    renewal = commit(root)
    commit(root)
    monkeypatch.setattr(baseline, "build_like", lambda folder, commit: commit)
    monkeypatch.setattr(counter, "count", lambda tier, built, _: Counts("clang", {built: None}))
    assert list(baseline.for_toolchain("neon", "clang", root, ANY).cases) == [renewal]

    git(root, "clone", "--quiet", "--depth=1", root.as_uri(), "shallow")
    assert baseline.pinned_commit(root / "shallow", root / "shallow/baseline-neon.tsv") is None


def test_a_count_is_what_lies_between_two_marks():
    log = "totals: 900\nnoise\ntotals: 11\ntotals: 800\ntotals: 22\ntotals: 5\n"
    assert counter.parse_counts(["a", "b"], log, "1\n2\n") == {"a": Count(11, 1), "b": Count(22, 2)}
    for broken in ("", "totals: 900\n", "totals: 900\ntotals: 0\n"):
        with pytest.raises(GateError, match="expected 1 counts"):
            counter.parse_counts(["a"], broken, "1\n")
