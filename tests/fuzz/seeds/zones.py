"""Files of time zones: some of the system's, and small ones with each form of rule."""

import struct
from pathlib import Path

NAMES = ["UTC", "Asia/Kathmandu", "Australia/Lord_Howe", "America/Nuuk"]
RULES = ["", "A-1B,M3.5.0,M10.5.0/3", "A5B,0/0,J365/25", "<-02>2<+01>-1:30,J60/-167,365/167"]


def block(version, time_format):
    header = struct.pack(">4sc15x6I", b"TZif", version, 0, 0, 0, 2, 2, 2)
    changes = struct.pack(f">2{time_format}2B", -1000, 10**9, 1, 0)
    return header + changes + struct.pack(">iBBiBB", 3600, 0, 0, 7200, 1, 0) + b"A\0"


def tzif_seeds(*_):
    for name in NAMES:
        yield name.replace("/", "-"), Path("/usr/share/zoneinfo", name).read_bytes()
    yield "first-version", block(b"\0", "i")
    for turn, rule in enumerate(RULES):
        yield str(turn), block(b"3", "i") + block(b"3", "q") + f"\n{rule}\n".encode()
