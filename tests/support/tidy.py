"""Usage: tidy.py BUILD_FOLDER

Runs clang-tidy on every source of a build, in parallel. A file that is compiled several times is
checked once, with the flags of its last compilation outside tests/.
"""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# The analyzer explores each function until it has made this many nodes. Its default, 225,000,
# takes most of the time of CI.
ANALYZER = ["-Xclang", "-analyzer-config", "-Xclang", "max-nodes=20000"]


def main():
    build = Path(sys.argv[1]).resolve()
    commands = json.loads((build / "compile_commands.json").read_text())
    commands = [c for c in commands if not Path(c["file"]).is_relative_to(build / "generated")]
    commands.sort(key=lambda command: " -o tests/" not in command["command"])
    by_file = {command["file"]: command for command in commands}
    database = build / "tidy"
    database.mkdir(exist_ok=True)
    (database / "compile_commands.json").write_text(json.dumps(list(by_file.values())))

    def check(file):
        flags = [f"--extra-arg={flag}" for flag in ANALYZER]
        done = subprocess.run(
            ["clang-tidy", "--quiet", "-p", database, *flags, file], capture_output=True, text=True
        )
        if done.returncode:
            print(done.stdout or done.stderr, end="", flush=True)
        return done.returncode == 0

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        clean = sum(pool.map(check, by_file))
    print(f"{clean} of {len(by_file)} files are clean")
    return clean != len(by_file)


if __name__ == "__main__":
    sys.exit(main())
