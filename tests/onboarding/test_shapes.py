"""Unedited drafts of tables in the shapes that people bring."""

from pathlib import Path

import pytest
import yaml

from knowledge.cards import Card
from knowledge.catalog import build_tables
from onboarding.declared import tables_of
from onboarding.onboard import fresh_drafts
from onboarding.profile import LIMITS
from warehouse.connect import connect
from warehouse.fetch import fetch

SHAPES = yaml.safe_load((Path(__file__).parent / "shapes.yaml").read_bytes())


@pytest.fixture(scope="module")
async def drafts(shapes_url):
    warehouse = connect(shapes_url)
    found = await fresh_drafts(warehouse, await tables_of("main", warehouse))
    await warehouse.close()
    return found


def assert_fits(found, expected, path):
    if isinstance(expected, dict) and expected.keys() <= {"has", "lacks"}:
        assert [it for it in expected.get("has", ()) if it not in found] == [], path
        assert [it for it in expected.get("lacks", ()) if it in found] == [], path
    elif isinstance(expected, dict):
        assert found.keys() == expected.keys(), path
        for key, value in expected.items():
            assert_fits(found[key], value, f"{path}.{key}")
    else:
        assert found == expected, path


@pytest.mark.parametrize("table", SHAPES)
def test_a_draft_says_what_an_analyst_would(drafts, table):
    for path, expected in SHAPES[table].items():
        *outer, last = path.split(".")
        found = drafts[table]
        for key in outer:
            found = found[int(key) if key.isdecimal() else key]
        # A title in the other language is a word to ask by, as a synonym is.
        words = [*(found.get("synonyms") or ()), *map(str.lower, found.get("titles", {}).values())] or None
        assert_fits(words if last == "synonyms" else found.get(last), expected, path)


def test_the_main_metric_comes_first(drafts):
    firsts = {name: next(iter(drafts[name]["metrics"])) for name in ("liquor", "dr_reg", "order_details", "products")}
    assert list(firsts.values()) == ["total_sale_dollars", "total_dr_z", "total_value", "row_count"]


async def test_every_draft_loads(drafts, shapes):
    tables = await build_tables({name: Card.model_validate(draft) for name, draft in drafts.items()}, shapes)
    assert tables["order_details"].card.dated_by == "orders"
    assert [remark for table in tables.values() for remark in table.card.remarks] == []


@pytest.mark.parametrize(
    ("table", "key", "things"), [("kassa_export", "чек_whole_key", 200), ("tills", "till_whole_key", 12)]
)
async def test_numbers_that_start_again_are_told_apart(drafts, shapes, table, key, things):
    counting = f"SELECT COUNT(DISTINCT {drafts[table]['columns'][key]['sql']}) FROM {table}"
    assert (await fetch(shapes, counting, LIMITS)).rows[0][0] == things
