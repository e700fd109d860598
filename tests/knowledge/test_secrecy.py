"""A role's cards and examples name no value that only other rows hold."""

import duckdb
import pytest

from knowledge.cards import Example
from knowledge.library import load_library
from knowledge.rights import Role
from warehouse.connect import connect

ROWS = """
CREATE TABLE sales AS FROM (VALUES
  ('Север', 1, 'Великий Новгород', 'Продажа', 10), ('Север', 1, 'Псков', 'Продажа', 20),
  ('Юг', 2, 'Сочи', 'Продажа', 100), ('Юг', 2, 'Краснодар', 'Возврат', 5),
  ('Волга 1004', 3, 'Нижний Новгород', 'Продажа', 1000), (NULL, NULL, NULL, 'Продажа', 7)
) t(region, region_id, city, kind, amount)
"""
CARD = """
table: sales
title: Продажи
description: Без филиала в Сочи.
hints:
  - В Краснодаре чеки приходят позже.
  - Krasnodar is loaded late.
  - Курорт считают отдельно.
  - Данные по Волге неполные.
  - В Нижнем Новгороде нет доставки.
  - В Великом Новгороде два склада.
  - Новгород и Псков грузят ночью.
  - Нижний предел скидки равен 1004.
metrics:
  net: {title: Оборот, sql: "SUM(CASE WHEN kind = 'Возврат' THEN -amount ELSE amount END)"}
  taxed: {title: С налогом, sql: "SUM(CASE WHEN region <> 'Юг' THEN 2 * amount ELSE amount END)"}
  south: {title: Оборот Юга, sql: "SUM(CASE WHEN region = 'Юг' THEN amount END)"}
  south_share: {title: Доля, formula: south / net}
filters:
  edges: {title: Окраины, sql: "region IN ('Север', 'Юг')"}
  inner: {title: Середина, sql: "region NOT IN ('Юг', 'Волга 1004') AND amount > 10"}
  south: {title: На Юге, sql: "'Юг' = region"}
  sea: {title: У моря, sql: "city IN ('Сочи', 'Псков')"}
  pattern: {title: По образцу, sql: "city LIKE 'Краснодар%'"}
  old: {title: Старые, sql: "city = 'Псков'", description: В отличие от Сочи.}
  large: {title: Крупные, sql: amount > 15}
examples:
  - {question: Как в Сочи, sql: SELECT COUNT(*) FROM sales}
  - {question: Как везде, sql: SELECT COUNT(*) FROM sales}
columns:
  region: {title: Регион, role: dimension, description: 'Например, Юг.'}
  region_id: {title: Код региона, role: id}
  city: {title: Город, role: dimension, aliases: {Сочи: [курорт]}}
  kind: {title: Операция, role: dimension}
  amount: {title: Сумма, role: measure}
"""
APPROVED = [
    Example(question="медиана, как считали для краснодара", sql="SELECT MAX(amount) FROM sales"),
    Example(question="максимум", sql='SELECT MAX(amount) AS "как на Юге" FROM sales'),
    Example(question="минимум в Пскове", sql="SELECT MIN(amount) FROM sales WHERE city = 'Псков'"),
]
NORTH = Role(rows={"region": "Север"})


@pytest.fixture(scope="module")
async def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sales")
    (folder / "sales.yaml").write_text(CARD, encoding="utf-8")
    with duckdb.connect(folder / "data.duckdb") as connection:
        connection.execute(ROWS)
    warehouse = connect(f"duckdb:///{folder / 'data.duckdb'}")
    yield await load_library(folder, warehouse, folder / "cache", examples=APPROVED)
    await warehouse.close()


async def card_of(library, role):
    return (await library.view(role)).tables["sales"].card


async def test_no_text_names_another_region(library):
    knowledge = await library.view(NORTH)
    card = knowledge.tables["sales"].card
    assert card.hints == (await card_of(library, Role())).hints[-3:]
    assert [example.question for example in knowledge.examples] == ["Как везде", "минимум в Пскове"]
    assert [name for name in ("Юг", "Сочи", "Краснодар", "Волг") if name in card.model_dump_json()] == []


async def test_the_rules_that_stay_give_the_same_on_the_roles_rows(library):
    own, whole = await card_of(library, NORTH), await card_of(library, Role())
    assert (list(own.filters), list(own.metrics)) == (["edges", "inner", "old", "large"], ["net", "taxed"])
    with duckdb.connect() as connection:
        connection.execute(ROWS)

        def results(sql):  # A join to a limited table gives the empty region.
            return connection.sql(f"SELECT {sql} FROM sales WHERE region = 'Север' OR region IS NULL").fetchall()

        for kept, written in ((own.filters, whole.filters), (own.metrics, whole.metrics)):
            assert [results(rule.sql) for rule in kept.values()] == [results(written[name].sql) for name in kept]


async def test_a_filter_goes_when_only_the_data_says_that_its_value_is_anothers(library):
    assert list((await card_of(library, Role(rows={"region_id": 1}))).filters) == ["old", "large"]


async def test_the_values_of_a_hidden_column_are_secret_too(library):
    assert (await card_of(library, Role(hidden=("city",)))).hints == (
        "Данные по Волге неполные.",
        "Нижний предел скидки равен 1004.",
    )
