"""Reads one file of a pyarrow dataset, decoding each batch only when it is asked for.

pyarrow's scanner may decode a whole file ahead, even without threads. So the format's plain reader
decodes the file here. The scanner then gets one batch at a time, to add the partition columns and
apply the dataset's types and filter.
"""

import copy
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from tamis._arguments import invalid

_BATCH_ROWS = 2**17  # as the scanner cuts them


@dataclass(frozen=True)
class Request:
    """The columns and the filter to ask of a dataset's scanner."""

    schema: Any  # the dataset's
    columns: list[str] | None
    condition: Any

    def scan(self, fragments: list[Any], **options: object) -> Iterator[Any]:
        """Runs pyarrow's scanner. Several fragments must all be files of one format."""
        import pyarrow.dataset as ds

        options |= {"columns": self.columns, "filter": self.condition}
        if len(fragments) == 1:
            scanner = ds.Scanner.from_fragment(fragments[0], schema=self.schema, **options)
        else:
            files = ds.FileSystemDataset(fragments, self.schema, fragments[0].format)
            scanner = files.scanner(**options)
        yield from scanner.to_reader()

    @property
    def names_to_read(self) -> list[str]:
        """The columns to decode. A filter needs all, as pyarrow does not tell which it reads."""
        if self.columns is None or self.condition is not None:
            return list(self.schema.names)
        return self.columns


def as_fragment(batch: Any, partition: Any) -> Any:
    """Wraps a batch as an in-memory file, the only fragment that can be given a partition."""
    import pyarrow as pa
    import pyarrow.dataset as ds

    sink = pa.BufferOutputStream()
    with pa.ipc.new_file(sink, batch.schema) as writer:
        writer.write(batch)
    return ds.IpcFileFormat().make_fragment(sink.getvalue(), None, partition)


def _places_to_read(names: list[str], request: Request) -> list[int]:
    """Returns the positions of the columns to decode; at least one, since none would mean all."""
    wanted = set(request.names_to_read)
    return [place for place, name in enumerate(names) if name in wanted] or [0][: len(names)]


def _read_ipc(file: Any, request: Request) -> Iterator[Any]:
    import pyarrow as pa

    with file.open() as data:
        fields = _places_to_read(pa.ipc.open_file(data).schema.names, request)
        reader = pa.ipc.open_file(data, options=pa.ipc.IpcReadOptions(included_fields=fields))
        yield from map(reader.get_batch, range(reader.num_record_batches))


def _read_csv(file: Any, request: Request) -> Iterator[Any]:
    """Reads with the options that the dataset's scanner would use."""
    import pyarrow.csv

    given = file.format.default_fragment_scan_options
    convert = copy.copy(given.convert_options)
    convert.include_columns, convert.include_missing_columns = request.names_to_read, True
    convert.column_types = request.schema
    with file.filesystem.open_input_stream(file.path) as data:
        yield from pyarrow.csv.open_csv(
            data, given.read_options, file.format.parse_options, convert
        )


def _read_json(file: Any, request: Request) -> Iterator[Any]:
    import pyarrow as pa
    import pyarrow.json

    if not hasattr(pyarrow.json, "open_json"):
        yield from Request(request.schema, request.names_to_read, None).scan([file])
        return
    given = file.format.default_fragment_scan_options
    schema = pa.schema(map(request.schema.field, request.names_to_read))
    parse = pyarrow.json.ParseOptions(schema, given.parse_options.newlines_in_values, "ignore")
    with file.filesystem.open_input_stream(file.path) as data:
        yield from pyarrow.json.open_json(data, given.read_options, parse)


def _read_orc(file: Any, request: Request) -> Iterator[Any]:
    import pyarrow.orc

    with file.open() as data:
        reader = pyarrow.orc.ORCFile(data)
        stored = reader.schema.names
        names = [stored[place] for place in _places_to_read(stored, request)]
        yield from (reader.read_stripe(number, names) for number in range(reader.nstripes))


_READERS: dict[str, Callable[[Any, Request], Iterator[Any]]] = {
    "IpcFileFormat": _read_ipc,
    "CsvFileFormat": _read_csv,
    "JsonFileFormat": _read_json,
    "OrcFileFormat": _read_orc,
}


def _finish(batch: Any, partition: Any, request: Request) -> Iterator[Any]:
    """Gives a file's batch the dataset's columns, types and filter, unless it has them."""
    import pyarrow.dataset as ds

    if request.columns and request.condition is None and partition.equals(ds.scalar(True)):
        stored, names = batch.schema, request.columns
        if len(stored) == len(names) and all(
            stored.get_field_index(name) >= 0 and stored.field(name) == request.schema.field(name)
            for name in names
        ):
            yield batch.select(names)
            return
    yield from request.scan([as_fragment(batch, partition)], use_threads=False)


def read_file(file: Any, request: Request) -> Iterator[Any]:
    import pyarrow as pa

    read = _READERS.get(type(getattr(file, "format", None)).__name__)
    if read is None or file.filesystem is None or not request.names_to_read:
        yield from request.scan([file], use_threads=False)
        return
    try:
        for batch in read(file, request):
            for start in range(0, batch.num_rows, _BATCH_ROWS):
                yield from _finish(
                    batch.slice(start, _BATCH_ROWS), file.partition_expression, request
                )
    except pa.ArrowInvalid as error:
        raise invalid(f"{file.path}: {error}") from error
