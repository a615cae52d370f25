"""The `tamis` command of the wheel: hands the process over to the tool in the package."""

import os
import sys
from pathlib import Path


def main() -> None:
    os.execv(Path(__file__).with_name("bin") / "tamis", ["tamis", *sys.argv[1:]])


if __name__ == "__main__":
    main()
