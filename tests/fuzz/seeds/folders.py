"""A path or a pattern, and then the files among which it chooses."""

FOLDERS = [
    ["", "a.parquet", "b/c.parquet", "_SUCCESS", ".hidden/d", "e.json"],
    ["t", "t/year=2024/month=01/a", "t/year=-3/month=9999999999/b", "t/year=NULL/c"],
    ["t/day=2024-*/**/*.pq", "t/day=2024-02-29/x/y/a.pq", "t/day=2024-03-01/b.pq", "t/c.pq"],
    ["[a-c]?/[!x]*", "ab/k=%C3%A9%2F/a", "cd/k=__HIVE_DEFAULT_PARTITION__/b", "ab/x"],
    ["t/n=7/*", "t/n=7/x=text/_k=1/a", "t/n=7/x=/_k=2/b", "t/n=8/c"],
]


def folder_seeds(*_):
    for turn, lines in enumerate(FOLDERS):
        yield str(turn), "\n".join(lines).encode()
