"""What the targets expect of their inputs."""

import pyarrow as pa


def with_keep(field, array):
    """The table that scans.c expects."""
    keep = pa.array([row % 53 in (1, 2, 5) for row in range(len(array))])
    return pa.table([keep, array], pa.schema([("keep", pa.bool_()), field.with_name("x")]))


def bundle(folder, paths):
    """As files.c reads it."""
    return b"".join(
        f"\n==> {path.relative_to(folder)}\n".encode() + path.read_bytes() for path in paths
    )
