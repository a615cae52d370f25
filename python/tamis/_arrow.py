"""The Arrow PyCapsule interface, as types."""

from typing import Protocol


class ArrowSchema(Protocol):
    def __arrow_c_schema__(self) -> object: ...


class ArrowArray(Protocol):
    def __arrow_c_array__(self) -> tuple[object, object]: ...


class ArrowStream(Protocol):
    def __arrow_c_stream__(self) -> object: ...
