"""Parses the options of spark.read.format("tamis"), which Spark passes as strings."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from tamis._arguments import invalid

# DefaultSource.java sets it.
_SCANS_ARE_APART = "__scans_are_apart"
_NAMES = ("path", "columns", "where", "version", "batchSize", "index", "vectors", "threads")
_COLUMN = re.compile(r"""(?:"[^"]*"|`[^`]*`|[^,])+""")


@dataclass(frozen=True)
class Options:
    path: str
    columns: list[str] | None
    where: str | None
    version: int | str | None
    batch_size: int | None
    index: str | bool
    vectors: str | None
    threads: int | None
    takes_filters: bool


def _count(given: Mapping[str, str], name: str) -> int | None:
    text = given.get(name.lower())
    if text is None:
        return None
    if not text.isdecimal() or not 0 < int(text) < 2**31:
        raise invalid(f"the option {name} must be a number from 1 to {2**31 - 1}, not {text!r}")
    return int(text)


def _number_or_tag(text: str) -> int | str:
    return int(text) if text.isdecimal() else text.removeprefix("tag:")


def parse_options(options: Mapping[str, str]) -> Options:
    """Refuses unknown options, as a misspelt one would silently read other rows."""
    given = {name.lower(): value for name, value in options.items()}
    if "path" not in given or "paths" in given:
        raise invalid("load() takes one path: of a Lance dataset, a file or a folder")
    if unknown := given.keys() - {name.lower() for name in _NAMES} - {_SCANS_ARE_APART}:
        raise invalid(f"there is no option {min(unknown)!r}, only {', '.join(_NAMES[1:])}")

    columns, version, index = given.get("columns"), given.get("version"), given.get("index", "true")
    return Options(
        path=given["path"],
        columns=None if columns is None else [name.strip() for name in _COLUMN.findall(columns)],
        where=given.get("where"),
        version=None if version is None else _number_or_tag(version),
        batch_size=_count(given, "batchSize"),
        index={"true": True, "false": False}.get(index.lower(), index),
        vectors=given.get("vectors"),
        threads=_count(given, "threads"),
        takes_filters=_SCANS_ARE_APART in given,
    )
