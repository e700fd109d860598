import duckdb
import pytest
import yaml
from pydantic import ValidationError

from knowledge.rights import Role, RoleError, narrow
from warehouse.connect import connect

CARDS = """
- table: trips
  title: Trips
  description: One row a trip, with its fee.
  time: day
  period: required
  prefer: [driver, zone]
  hierarchies: [[zone, depot_id, driver]]
  joins: [{table: depots, using: [depot_id]}]
  hints: [Leave out a zero fee., Count coffee breaks., Net income is before tax.]
  metrics:
    trips: {title: Trip count, sql: COUNT(*)}
    net: {title: Net income, sql: SUM(kept)}
    per_trip: {title: Income per trip, formula: net / trips}
    doubled: {title: Doubled, formula: 2 * per_trip}
    per_depot: {title: Per depot, formula: trips / depots.depots}
  filters:
    free: {title: Free, sql: fee = 0}
    north: {title: North, sql: "zone = 'N'"}
    big: {title: Big, sql: "depot_id IN (SELECT depot_id FROM depots WHERE size > 1)"}
  examples: [{question: All fees, sql: SELECT SUM(fee) FROM trips}]
  rollups: [{table: trips, by: [day, driver], metrics: {trips: COUNT(*), net: SUM(fare - fee)}}]
  columns:
    day: {title: Day, role: time}
    depot_id: {title: Depot, role: id}
    driver: {title: Driver, role: dimension, samples: [Ann]}
    fare: {title: Fare, role: measure, description: Holds the fee.}
    fee: {title: Fee, role: measure}
    kept: {title: Kept, role: measure, sql: fare - fee}
- table: depots
  title: Depots
  key: [depot_id]
  metrics: {depots: {title: Depot count, sql: COUNT(*)}}
  columns:
    depot_id: {title: Depot, role: id}
    zone: {title: Zone, role: dimension}
    size: {title: Size, role: measure}
"""


@pytest.fixture(scope="module")
async def tables(tmp_path_factory, make_knowledge):
    folder, file = tmp_path_factory.mktemp("cards"), tmp_path_factory.mktemp("trips") / "trips.duckdb"
    for card in yaml.safe_load(CARDS):
        (folder / f"{card['table']}.yaml").write_text(yaml.safe_dump(card, sort_keys=False))
    with duckdb.connect(file) as connection:
        connection.execute("CREATE TABLE trips (day DATE, depot_id INT, driver TEXT, fare INT, fee INT)")
        connection.execute("CREATE TABLE depots (depot_id INT, zone TEXT, size INT, owner TEXT)")
    warehouse = connect(f"duckdb:///{file}")
    yield (await make_knowledge(warehouse, folder)).tables
    await warehouse.close()


def test_a_hidden_column_takes_along_whatever_needs_or_names_it(tables):
    trips = narrow(tables, Role(hidden=("FEE",)))["trips"]
    assert list(trips.columns) == list(trips.kinds) == ["day", "depot_id", "driver", "fare"]
    assert list(trips.card.metrics) == ["trips", "per_depot"]
    assert list(trips.card.filters) == ["north", "big"]
    assert list(trips.card.rollups[0].metrics) == ["trips"]
    assert trips.card.hints == ("Count coffee breaks.",)
    assert (trips.card.description, trips.columns["fare"].description, trips.card.examples) == ("", "", ())


@pytest.mark.parametrize(
    ("role", "filters", "levels"),
    [
        (Role(hidden=("depots.zone",)), ["free", "big"], ("depot_id", "driver")),
        (Role(hidden=("size",)), ["free", "north"], ("zone", "depot_id", "driver")),
        (Role(hidden=("depots.depot_id",)), ["free"], ("depot_id", "driver")),
        (Role(tables=("trips",)), ["free"], ("depot_id", "driver")),
    ],
)
def test_so_does_what_is_hidden_in_a_joined_table(tables, role, filters, levels):
    card = narrow(tables, role)["trips"].card
    assert (list(card.filters), card.hierarchies) == (filters, (levels,))
    assert ("zone" in card.prefer) == ("zone" in levels)


def test_a_missing_table_takes_its_joins_and_formulas(tables):
    (trips,) = narrow(tables, Role(tables=("trips",))).values()
    assert not trips.card.joins
    assert "per_depot" not in trips.card.metrics


def test_a_row_condition_follows_joins_even_to_what_the_role_cannot_see(tables):
    (trips,) = narrow(tables, Role(tables=("trips",), rows={"owner": ["O'Neil"]})).values()
    assert trips.condition.sql() == (
        '"depot_id" IN (SELECT "depots"."depot_id" FROM "depots" WHERE "depots"."owner" IN (\'O\'\'Neil\'))'
    )
    assert trips.columns["driver"].samples == ()


@pytest.mark.parametrize(
    ("role", "left"),
    [(Role(rows={"driver": "Ann"}), ["trips"]), (Role(hidden=("day",)), ["depots"]), (Role(tables=()), [])],
)
def test_a_table_that_cannot_be_limited_or_dated_is_not_available(tables, role, left):
    assert list(narrow(tables, role)) == left


@pytest.mark.parametrize(
    "role",
    [Role(tables=("trip",)), Role(hidden=("fees",)), Role(hidden=("depots.fee",)), Role(rows={"area": "N"})],
)
def test_an_unknown_name_is_an_error(tables, role):
    with pytest.raises(RoleError):
        narrow(tables, role)


@pytest.mark.parametrize("given", [{"rows": {"zone": []}}, {"rows": {"zone": None}}, {"hiden": ["fee"]}])
def test_a_slip_is_not_a_grant(given):
    with pytest.raises(ValidationError):
        Role.model_validate(given)


def test_equal_roles_are_one_key():
    assert len({Role(rows={"a": "x", "b": [1]}), Role(rows={"b": 1, "a": ["x"]}), Role(rows={"a": "y"})}) == 2
