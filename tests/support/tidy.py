"""Usage: tidy.py BUILD_FOLDER CACHE_FOLDER

Runs clang-tidy on the sources of a build, in parallel, from the project's root. A file that is
compiled several times is checked once, with the flags of its last compilation outside tests/.

A clean result is remembered under a hash of all that it depends on: the file, every header that it
includes, its flags, the settings and clang-tidy's version. Findings are never remembered.
"""

import functools
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# The analyzer explores each function until it has made this many nodes. Its default, 225,000,
# takes most of the time of CI.
ANALYZER = ["-Xclang", "-analyzer-config", "-Xclang", "max-nodes=20000"]
TIDY = ["clang-tidy", "--quiet", *(f"--extra-arg={flag}" for flag in ANALYZER)]


@functools.cache
def digest(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


@functools.cache
def tidy_version():
    lines = subprocess.check_output([TIDY[0], "--version"], text=True).splitlines()
    return [line for line in lines if "Host CPU" not in line]


def fingerprint(command):
    """The same in every clone of the project. None if the file does not even preprocess."""
    words = shlex.split(command["command"])
    output = words.index("-o")
    del words[output : output + 2]
    rule = subprocess.run([*words, "-M"], cwd=command["directory"], capture_output=True, text=True)
    if rule.returncode:
        return None
    _target, *sources = shlex.split(rule.stdout.replace("\\\n", " "))
    settings = [folder / ".clang-tidy" for folder in Path(command["file"]).parents]
    files = [Path(command["directory"], name) for name in sources]
    files += filter(Path.exists, settings)
    inputs = [tidy_version(), TIDY, words, [(str(file), digest(file)) for file in files]]
    return hashlib.sha256(repr(inputs).replace(f"{Path.cwd()}/", "").encode()).hexdigest()


def main():
    build, cache = (Path(argument).resolve() for argument in sys.argv[1:])
    commands = json.loads((build / "compile_commands.json").read_text())
    commands = [c for c in commands if not Path(c["file"]).is_relative_to(build / "generated")]
    commands.sort(key=lambda command: " -o tests/" not in command["command"])
    commands = list({command["file"]: command for command in commands}.values())
    database = build / "tidy"
    database.mkdir(exist_ok=True)
    (database / "compile_commands.json").write_text(json.dumps(commands))
    cache.mkdir(parents=True, exist_ok=True)

    def check(command):
        key = fingerprint(command)
        if key and (cache / key).exists():
            return "unchanged"
        arguments = [*TIDY, "-p", database, command["file"]]
        done = subprocess.run(arguments, capture_output=True, text=True)
        if done.returncode:
            print(done.stdout or done.stderr, end="", flush=True)
            return "with findings"
        if key:
            (cache / key).touch()
        return "clean"

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        verdicts = list(pool.map(check, commands))
    kinds = ("unchanged", "clean", "with findings")
    print("Files:", ", ".join(f"{verdicts.count(kind)} {kind}" for kind in kinds))
    return not verdicts or "with findings" in verdicts


if __name__ == "__main__":
    sys.exit(main())
