"""Usage: includes.py FILE...

Checks that includes point one way: a file may include headers of its own layer and of the layers
before it, and the public headers. Run it from the project's root.
"""

import os
import re
import sys
from pathlib import Path

# From the bottom up. A file belongs to the longest of these that starts its path.
LAYERS = [
    *("base/", "kernels/", "dispatch/", "arrow/", "vector/", "encoding/"),
    *("filter/value/", "filter/syntax/", "filter/term/", "filter/plan/", "filter/eval/", "filter/"),
    *("zonemap/", "scan/", "functions/", "formats/io/"),
    "formats/",  # the loose files that several formats share
    *("formats/json/", "formats/ipc/", "formats/text/", "formats/lance/", "formats/parquet/"),
    "formats/folder/",
    "formats/store/",
    "formats/open.",  # knows every format, and the store
    "formats/snapshot.",
    "formats/descriptor/",
]
# Each of these may include only itself and the public headers.
PUBLIC = "include/"
FACES = [PUBLIC, "cli/", "python/", "engines/", "examples/"]
UNCHECKED = ("bench/", "tests/")

INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)')


def layer_of(path):
    return max((name for name in LAYERS + FACES if path.startswith(name)), key=len, default=None)


def resolve(name, source):
    """The header's path from the root, or None if it is not of this project."""
    for folder in (Path(source).parent, Path()):
        if (folder / name).is_file():
            return os.path.normpath(folder / name)
    return name if name.endswith(".pb-c.h") else None


def may_include(own, other):
    if other in (own, PUBLIC):
        return True
    return own in LAYERS and other in LAYERS[: LAYERS.index(own)]


def violations(source):
    own = layer_of(source)
    if not own:
        yield f"{source}: its folder has no layer in {Path(__file__).name}"
        return
    for number, line in enumerate(Path(source).read_text().splitlines(), 1):
        match = INCLUDE.match(line)
        header = match and resolve(match[1], source)
        if header and not may_include(own, layer_of(header)):
            yield f"{source}:{number}: {own} may not include {header}"


def main():
    sources = [path for path in sys.argv[1:] if not path.startswith(UNCHECKED)]
    return "\n".join(line for source in sources for line in violations(source)) or 0


if __name__ == "__main__":
    sys.exit(main())
