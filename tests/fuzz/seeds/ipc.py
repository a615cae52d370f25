"""IPC files and streams of every layout."""

import random

import pyarrow as pa
import test_ipc_layouts

from seeds.shapes import with_keep


def ipc_bytes(tables, new_writer, **options):
    sink = pa.BufferOutputStream()
    with new_writer(sink, tables[0].schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
        for table in tables:
            writer.write_table(table)
    return sink.getvalue().to_pybytes()


def ipc_seeds(*_):
    rng = random.Random(1)
    for turn, (name, make) in enumerate(test_ipc_layouts.LAYOUTS.items()):
        arrays = [make(rng, 9), make(rng, 3)]
        field = pa.field("x", arrays[0].type, metadata={"about": name} if turn % 4 == 0 else None)
        tables = [with_keep(field, array) for array in arrays]
        yield f"{turn}-stream", ipc_bytes(tables, pa.ipc.new_stream)
        codec = [None, "lz4", "zstd"][turn % 3]
        yield f"{turn}-file", ipc_bytes(tables[:1], pa.ipc.new_file, compression=codec)
    for name, values in {
        "strings": ["a", "b", None, "c"],
        "lists": [[1], [], None, [2, 3]],
    }.items():
        growing = [pa.DictionaryArray.from_arrays([n - 1, 0], values[:n]) for n in (1, 2, 4)]
        tables = [with_keep(pa.field("x", array.type), array) for array in growing]
        for new_writer in pa.ipc.new_file, pa.ipc.new_stream:
            deltas = ipc_bytes(tables, new_writer, emit_dictionary_deltas=True)
            yield f"deltas-{name}-{new_writer.__name__}", deltas
    old = {"use_legacy_format": True, "metadata_version": pa.ipc.MetadataVersion.V4}
    yield "legacy", ipc_bytes(tables, pa.ipc.new_stream, **old)
