"""However a query ends, the driver and the executors free what they allocated for it."""

import os
import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from frames import load
from open_files import open_paths

QUERIES, ROUND = int(os.environ.get("TAMIS_TEST_SPARK_QUERIES", "100")), 20
BATCH_BYTES = 4 << 20
# One query of each round is cancelled and one fails, and either would leak two batches or more.
# Java itself allocates a few MiB meanwhile, for the code that it compiles.
MOST_GROWTH = 24 << 20


def java_processes(spark):
    pid = "java_method('java.lang.ProcessHandle', 'current')"
    executors = spark.range(0, 16, 1, 16).selectExpr(pid).distinct().collect()
    return [spark._jvm.java.lang.ProcessHandle.current().pid(), *(int(row[0]) for row in executors)]


@pytest.fixture
def allocated(spark, tmp_path):
    """Gives the bytes that malloc() has handed out in a Java process, by glibc's own count."""
    jcmd = Path(spark._jvm.java.lang.System.getProperty("java.home"), "bin/jcmd")
    agent, source = tmp_path / "allocated.so", Path(__file__).with_name("allocated.c")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", agent, source], check=True)

    def ask(pid):
        command = [jcmd, str(pid), "JVMTI.agent_load", agent]
        report = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False).stdout
        return int(re.search(r"return code: (\d+)", report)[1]) << 10

    return ask


def cancel_in_mid_batch(spark, frame, pool, folder):
    """In its first row, the task makes a folder to show that it has got there, and then sleeps."""
    context = spark.sparkContext
    utilities = "org.apache.spark.network.util.JavaUtils"

    def sleep():
        context.setJobGroup(folder.name, "sleeps", interruptOnCancel=True)
        frame.selectExpr(
            f"java_method('{utilities}', 'createDirectory', '{folder}', 'awake')",
            "java_method('java.lang.Thread', 'sleep', 60000L)",
            "bytes",
        ).collect()

    sleeper = pool.submit(sleep)
    while not sleeper.done() and not folder.exists():
        time.sleep(0.005)
    context.cancelJobGroup(folder.name)
    with pytest.raises(Exception, match="cancelled"):
        sleeper.result()


def test_native_memory_stays_flat(spark, tmp_path, allocated):
    path, count = tmp_path / "rows.parquet", 3 * 1024
    values = [os.urandom(BATCH_BYTES // 1024)] * count
    pq.write_table(pa.table({"id": range(count), "bytes": values}), path)
    session, pids = spark.newSession(), java_processes(spark)
    assert len(pids) == 3
    session.conf.set("spark.sql.adaptive.enabled", False)
    frame = load(session, path, batchSize=1024, threads=2)

    def run_round(pool, name):
        cancel_in_mid_batch(session, frame, pool, tmp_path / name)
        with pytest.raises(Exception, match="on purpose"):
            frame.selectExpr("assert_true(id > 5, 'on purpose')", "bytes").collect()
        for i in range((ROUND - 2) // 2):
            assert len(frame.where(f"id = {i}").collect()) == 1
            assert len(frame.where("length(bytes) > 0").limit(1).collect()) == 1  # stops early

    spark.sparkContext.setLogLevel("OFF")
    with ThreadPoolExecutor(1) as pool:
        run_round(pool, "warming")
        before = [allocated(pid) for pid in pids]
        for i in range(QUERIES // ROUND):
            run_round(pool, f"round-{i}")
    spark.sparkContext.setLogLevel("WARN")
    growth = [allocated(pid) - start for pid, start in zip(pids, before, strict=True)]
    print("Bytes allocated at first:", before, "and since:", growth)
    assert max(growth) < MOST_GROWTH
    assert not any(str(path) in open_paths(pid) for pid in pids)
