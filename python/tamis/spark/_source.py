"""Spark's Python data source: the driver plans a scan descriptor, and each task runs one split."""

import json
from collections.abc import Iterator, MutableMapping
from dataclasses import replace
from typing import Any

import pyarrow as pa
from pyspark import TaskContext
from pyspark.sql.datasource import DataSource, DataSourceReader, Filter, InputPartition
from pyspark.sql.pandas.types import to_arrow_schema
from pyspark.sql.types import StructType

import tamis
from tamis.spark._filters import to_sql
from tamis.spark._layouts import conform
from tamis.spark._options import Options, parse_options


def _plan(options: Options) -> dict[str, Any]:
    descriptor = tamis.plan(
        options.path,
        options.where,
        options.columns,
        version=options.version,
        batch_size=options.batch_size,
        vectors=options.vectors,
        index=options.index,
    )
    fields: dict[str, Any] = json.loads(descriptor.to_json())
    return fields


def _without_splits(descriptor: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in descriptor.items() if key not in ("splits", "files")}


def _pin(descriptor: dict[str, Any]) -> object:
    return descriptor.get("datasetIdentity") or descriptor["files"]


class TamisSource(DataSource):
    """The data as it was when Spark's load() was called. Every query of the DataFrame reads that.

    Spark pickles this object twice: after load(), to plan each query, and with its reader, for the
    tasks. The second leaves out the splits, since each task gets its own from its partition.
    """

    def __init__(self, options: MutableMapping[str, str]) -> None:
        super().__init__(options)
        given = parse_options(options)
        self._loaded = _plan(given)
        version = self._loaded["resolvedVersion"] or None
        self._options = replace(given, path=self._loaded["datasetUri"], version=version)
        self._has_reader = False

    def __getstate__(self) -> dict[str, Any]:
        if self._has_reader:
            return self.__dict__ | {"_loaded": _without_splits(self._loaded)}
        return self.__dict__

    @classmethod
    def name(cls) -> str:
        return "tamis"

    def schema(self) -> StructType:
        return StructType.fromJson(json.loads(self._loaded["projectedReadSchemaJson"]))

    def reader(self, schema: StructType) -> DataSourceReader:
        self._has_reader = True
        kind = _FilteringReader if self._options.takes_filters else _Reader
        return kind(self._options, self._loaded, schema)


class PlannedSource(TamisSource):
    """TamisSource, under the name by which DefaultSource.java asks for it."""

    @classmethod
    def name(cls) -> str:
        return "tamis_planned"


class _Reader(DataSourceReader):
    def __init__(self, options: Options, loaded: dict[str, Any], schema: StructType) -> None:
        self._options = options
        self._schema = schema
        self._descriptor = loaded | {"projectedReadSchemaJson": schema.json()}

    def __getstate__(self) -> dict[str, Any]:
        """A reader is pickled only for the tasks."""
        return self.__dict__ | {"_descriptor": _without_splits(self._descriptor)}

    def partitions(self) -> list[InputPartition]:
        """Returns a partition for each split, with the descriptor's fields that belong to it."""
        files = {file["fragmentId"]: file for file in self._descriptor.get("files", [])}

        # These give the schema.
        shared = {i for i, file in files.items() if file.get("givesSchema")} | set(list(files)[:1])

        def fields_of(split: dict[str, Any]) -> dict[str, Any]:
            # The id of some row groups has that of their file in its low 32 bits.
            ids = sorted(shared | {i % 2**32 for i in split["fragmentIds"]}) if files else []
            return {"splits": [split], "files": [files[i] for i in ids]}

        return [InputPartition(fields_of(split)) for split in self._descriptor["splits"]]

    def read(self, partition: InputPartition) -> Iterator[Any]:
        # Spark runs one task without a split where all were pruned.
        if partition.value is None:
            return
        task = TaskContext.get()
        scan = tamis.run(
            json.dumps(self._descriptor | partition.value),
            threads=self._options.threads or (task.cpus() if task else 1),
        )
        schema = to_arrow_schema(self._schema, timezone="UTC")
        for batch in scan:
            yield conform(pa.record_batch(batch), schema)


class _FilteringReader(_Reader):
    """Accepts filters, which is safe only if no other scan shares it: see DefaultSource.java."""

    def pushFilters(self, filters: list[Filter]) -> list[Filter]:
        options = self._options
        stored = tamis.scan(options.path, version=options.version, index=False).schema
        texts = [to_sql(condition, stored, self._schema) for condition in filters]
        if any(texts):
            # The user's text may end in a comment.
            conjuncts = [options.where and options.where + "\n", *texts]
            self._narrow(" AND ".join(f"({text})" for text in conjuncts if text))
        return [condition for condition, text in zip(filters, texts, strict=True) if not text]

    def _narrow(self, where: str) -> None:
        pruned = _plan(replace(self._options, where=where))
        self._descriptor["pushedFilterSql"] = where
        # The new plan has read the clock again, so it prunes by another time than the tasks use.
        if "now" in pruned:
            return
        # Once the data is not that of load(), a new plan prunes by the zones of other rows.
        unpruned = _plan(self._options) if "files" in pruned else pruned
        if _pin(unpruned) == _pin(self._descriptor):
            self._descriptor["splits"] = pruned["splits"]
