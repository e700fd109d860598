import sqlite3
from contextlib import closing

import duckdb
import psycopg
import pytest
from pydantic import TypeAdapter

from knowledge.additions import Addition, Alias, SentCard, Synonym, aliases_for, synonyms_for
from knowledge.cards import CardError, Example
from knowledge.library import load_library
from knowledge.rights import Role
from knowledge.scan import scan
from knowledge.tables import Ref
from warehouse.connect import connect

TABLE = """
CREATE TABLE orders ("City" text, code text, rate numeric(4, 1), amount integer, phone text, day date);
INSERT INTO orders VALUES ('Тула', '1', 10, 5, 'a', '2025-01-01'), ('Тула', '2', 7.5, 500, 'b', '2025-01-02'),
  ('Омск', '3', 10, 7, 'c', '2025-01-03'), (NULL, NULL, NULL, 9, 'd', '2025-01-04');
"""
CARD = """
table: Orders
title: Orders
metrics: {total: {title: Total, sql: SUM(AMOUNT)}}
examples:
  - {question: In Tula, sql: "SELECT SUM(amount) FROM orders WHERE city = 'Тула' AND day > DATE '2025-01-01'"}
  - {question: Elsewhere, sql: "SELECT COUNT(*) FROM orders WHERE city = 'Омск'"}
columns:
  city: {title: City, role: dimension, aliases: {Омск: [Сибирь]}}
  code: {title: Code, role: dimension, aliases: {1: [first]}}
  rate: {title: Rate, role: dimension}
  size: {title: Size, role: dimension, sql: "CASE WHEN Amount > 100 THEN 'large' ELSE 'small' END"}
  half: {title: Half, role: measure, sql: amount / 2}
  amount: {title: Amount, role: measure}
  day: {title: Day, role: time}
  phone: {hidden: true}
"""
CITY = Ref("Orders", "City")
TULA = Role(rows={"city": "Тула"})


@pytest.fixture
def engine():
    return "postgresql"


@pytest.fixture
def url(engine, tmp_path, request):
    if engine == "postgresql":
        execute(url := request.getfixturevalue("postgres_url"), TABLE)
        return url
    with closing({"duckdb": duckdb, "sqlite": sqlite3}[engine].connect(tmp_path / "data.db")) as connection:
        (connection.executescript if engine == "sqlite" else connection.execute)(TABLE)
    return f"{engine}:///{tmp_path / 'data.db'}"


@pytest.fixture
async def warehouse(url):
    yield (opened := connect(url))
    await opened.close()


@pytest.fixture
def load(warehouse, tmp_path):
    async def load(card=CARD, **options):
        (tmp_path / "orders.yaml").write_text(card, encoding="utf-8")
        return await load_library(tmp_path, warehouse, tmp_path / "cache", **options)

    return load


def execute(url, sql):
    with psycopg.connect(url) as connection:
        connection.execute(sql)


@pytest.mark.parametrize("engine", ["postgresql", "duckdb", "sqlite"])
async def test_names_kinds_and_values_come_from_the_warehouse(load):
    for _ in ("read", "cached"):
        knowledge = await (await load()).view()
        table = knowledge.tables["Orders"]
        assert table.card.metrics["total"].sql == 'SUM("amount")'
        assert (table.kinds["size"], table.kinds["half"], table.kinds["day"]) == ("text", "number", "date")
        assert table.columns["code"].aliases == {"1": ("first",)}
        assert knowledge.values.of(CITY) == {"Тула": 2, "Омск": 1}
        assert knowledge.values.of(Ref("Orders", "rate")) == {10: 2, 7.5: 1}
        assert knowledge.values.of(Ref("Orders", "size")) == {"small": 3, "large": 1}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("  rate:", "  rates:", "columns.rates: .* did you mean rate"),
        ("amount / 2", "weight / 2", "columns.half: weight is not a stored column"),
        ("table: Orders", "table: absent", "table: absent cannot be read"),
        ("Rate, role: dimension", "Rate, role: time", "columns.rate: the role time needs a date"),
        ("  rate:", "  CODE:", "listed twice"),
    ],
)
async def test_a_card_that_does_not_fit_its_table(load, old, new, message):
    with pytest.raises(CardError, match=f"orders.yaml: .*{message}"):
        await load(CARD.replace(old, new))


async def test_an_absent_rollup_is_left_out(load):
    library = await load(CARD + "rollups: [{table: daily, by: [day], metrics: {total: SUM(amount)}}]")
    assert library.tables["Orders"].card.rollups == ()


async def test_values_are_read_again_only_on_a_refresh_and_then_for_every_role(load, url):
    async def cities(role, **options):
        return (await (await load(CARD.replace("Total", "Sum"), **options)).view(role)).values.of(CITY)

    await (await load()).view(TULA)
    execute(url, """INSERT INTO orders ("City") VALUES ('Тула')""")
    assert (await cities(Role()))["Тула"] == (await cities(TULA))["Тула"] == 2
    assert (await cities(Role(), refresh=True))["Тула"] == (await cities(TULA))["Тула"] == 3


async def test_a_damaged_cache_is_filled_again(load, tmp_path):
    await load()
    [file] = (tmp_path / "cache" / "values").rglob("*.json")
    file.write_text('{"key": ')
    assert (await (await load()).view()).values.of(CITY)["Тула"] == 2


async def test_too_many_values_are_refused_and_never_cut(load, warehouse, tmp_path):
    with pytest.raises(CardError, match=r"columns\.code: has more than 2 values"):
        await scan((await load()).tables["Orders"], warehouse, tmp_path / "other", limit=2)


async def test_a_restricted_role_learns_nothing_of_other_rows(load):
    approved = [
        Example(question="By a pattern", sql="SELECT COUNT(*) FROM orders WHERE city LIKE 'Ом%'"),
        Example(question="By a number", sql="SELECT COUNT(*) FROM orders WHERE rate = 20"),
        Example(question="Own", sql="SELECT COUNT(*) FROM orders WHERE code = '2' AND amount > 20"),
    ]
    library = await load(examples=approved)
    knowledge = await library.view(TULA)
    assert knowledge.restricted
    assert knowledge.values.of(Ref("Orders", "code")) == {"1": 1, "2": 1}
    assert knowledge.tables["Orders"].columns["City"].aliases == {}
    assert [example.question for example in knowledge.examples] == ["In Tula", "Own"]
    assert [example.question for example in knowledge.tables["Orders"].card.examples] == ["In Tula"]
    assert len((await library.view()).examples) == 5


async def test_an_example_over_a_hidden_column_is_left_out(load):
    library = await load(examples=[Example(question="Q", sql="SELECT SUM(amount) AS amount FROM orders")])
    assert [example.question for example in (await library.view(Role(hidden=["amount"]))).examples] == ["Elsewhere"]


async def test_the_version_follows_cards_examples_and_rights(load):
    library = await load()
    first = await library.view()
    assert await library.view() is first
    assert (await (await load()).view()).version == first.version
    approved = await library.with_examples([Example(question="Q", sql="SELECT COUNT(*) FROM orders")]).view()
    assert approved.values is first.values
    others = [approved, await library.view(TULA), await (await load(CARD.replace("Total", "Sum"))).view()]
    assert len({knowledge.version for knowledge in (first, *others)}) == 4


async def test_additions_are_laid_over_the_files(load):
    knowledge = await (await load()).view()
    additions = [
        *synonyms_for("total", "takings", knowledge.tables),
        *aliases_for("тула", "Оружейная", knowledge),
        Alias(table="Orders", column="code", value="1", word="one"),
        Synonym(table="Orders", section="columns", name="removed", word="lost"),
        SentCard.read("new.yaml", CARD.replace("title: Orders", "title: Sent").encode("utf-8-sig")),
    ]
    as_json = TypeAdapter(list[Addition])
    stored = as_json.validate_json(as_json.dump_json(additions))
    card = (await load(additions=stored)).tables["Orders"].card
    assert (card.title, card.file, card.metrics["total"].synonyms) == ("Sent", "new.yaml", ("takings",))
    assert card.visible["City"].aliases == {"Омск": ("Сибирь",), "Тула": ("Оружейная",)}
    assert card.visible["code"].aliases == {"1": ("first", "one")}
    assert not synonyms_for("phone", "mobile", knowledge.tables)
