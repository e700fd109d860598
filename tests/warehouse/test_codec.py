import json
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from warehouse.codec import dump, load, plain
from warehouse.protocol import Result

CELLS = st.recursive(
    st.one_of(
        st.none(), st.booleans(), st.integers(), st.floats(), st.decimals(allow_nan=False), st.text(), st.binary(),
        st.dates(), st.times(), st.datetimes(timezones=st.sampled_from([None, UTC])), st.timedeltas(), st.uuids(),
    ),
    lambda cells: st.lists(cells, max_size=3) | st.dictionaries(st.sampled_from(["date", 1]), cells),
    max_leaves=4,
)  # fmt: skip


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(CELLS, CELLS), max_size=3), st.booleans())
def test_a_result_comes_back_with_its_types_and_has_a_plain_form(rows, cut):
    result = Result(("Выручка", "order"), rows, cut)
    assert repr(load(dump(result))).replace(", fold=1", "") == repr(result).replace(", fold=1", "")
    json.dumps(plain(rows), allow_nan=False)


@pytest.mark.parametrize("data", [b"", b"\xff", b"[]", b'{"version": 2, "columns": [], "rows": [], "cut": false}'])
def test_foreign_bytes_are_refused(data):
    with pytest.raises(ValueError):
        load(data)


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (Decimal("10.50"), "10.5"),
        (Decimal("1234567890123456789"), "1234567890123456789"),
        (1.23e20, "1.23e+20"),
        (float("-inf"), '"-Infinity"'),
        (Decimal("NaN"), '"NaN"'),
        (True, "true"),
        (date(2025, 6, 1), '"2025-06-01"'),
        (datetime(2025, 6, 1, 10, tzinfo=UTC), '"2025-06-01T10:00:00+00:00"'),
    ],
)
def test_plain(cell, text):
    assert json.dumps(plain(cell)) == text
