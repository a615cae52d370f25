"""The kinds of fault that users met in other engines."""

import pyarrow as pa
import pytest
import tamis
from filter_cases import CASES, ZONE
from helpers import numbered, ordered_columns, passing, read

each_case = pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])


@each_case
def test_filter(case, tier):
    table = case["table"]()
    where = tamis.Filter(case["where"], table.schema)
    by_mask, by_indices, kept, start = [], [], [], 0
    for batch in table.to_batches():
        mask = pa.array(where.mask(batch))
        assert (mask.type, mask.null_count, len(mask)) == (pa.bool_(), 0, batch.num_rows)
        by_mask += [start + row for row, passes in enumerate(mask.to_pylist()) if passes]
        by_indices += [start + row for row in pa.array(where.indices(batch)).to_pylist()]
        kept += read(where.apply(batch)).to_pylist()
        start += batch.num_rows
    assert by_mask == by_indices == case["rows"]
    rows = table.to_pylist()
    assert repr(kept) == repr([rows[row] for row in case["rows"]])


@each_case
def test_scan_with_and_without_a_zonemap(case, tier):
    table = numbered(case["table"]())
    assert passing(table, case["where"]) == case["rows"]
    for rows_per_zone in [1, 3, ZONE, 8192]:
        zonemap = tamis.build_zonemap(table, ordered_columns(table.schema), rows_per_zone)
        assert passing(table, case["where"], zonemap=zonemap) == case["rows"]
        assert tamis.scan(table, case["where"], zonemap=zonemap).count() == len(case["rows"])
