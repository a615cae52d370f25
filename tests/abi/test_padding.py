"""A struct that starts with its size can grow only past its end, so it must not end in padding."""

import re
import subprocess
from pathlib import Path

INCLUDE = Path(__file__).parents[2] / "include"
SIZED_STRUCT = re.compile(r"typedef struct (\w+) \{\s*size_t size;(.*?)\} \1;", re.DOTALL)
RELEASED_WITH_PADDING = {"tamis_write_options"}


def test_sized_structs_end_with_a_member():
    lines = []
    for header in sorted(INCLUDE.glob("tamis/*.h")):
        lines.append(f"#include <tamis/{header.name}>")
        code = re.sub(r"/\*.*?\*/", "", header.read_text(), flags=re.DOTALL)
        for struct, members in SIZED_STRUCT.findall(code):
            last = members.split(";")[-2]
            member = (re.findall(r"\(\*(\w+)\)", last) or re.findall(r"[a-z_]\w*", last)[-1:])[0]
            end = f"offsetof({struct}, {member}) + sizeof((({struct} *)0)->{member})"
            relation = "<" if struct in RELEASED_WITH_PADDING else "=="
            lines.append(f'_Static_assert({end} {relation} sizeof({struct}), "{struct}");')

    program = "\n".join(lines)
    assert "tamis_scan_options" in program
    command = ["gcc", "-fsyntax-only", f"-I{INCLUDE}", "-xc", "-"]
    done = subprocess.run(command, input=program, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
