import random
import re

import duckdb
import pytest

from askmart import demo
from warehouse.connect import connect

PLANTED_IN = ["division", "cluster", "city", "department", "category", "retail_chain", "brand"]


async def test_the_demo_shortage_is_named_first(shop):
    reply = await shop.say("почему упал РТО в макрорегионе Волга в мае")
    assert reply.result.rows[0][0] == "Мясо и птица"
    assert reply.format == "chart" and "Мясо и птица" in reply.options[0].label
    assert (
        "Товарное направление: Мясо и птица"
        in (await shop.say(about=shop.turn.topic, edits=reply.options[0].edits)).text
    )


@pytest.mark.parametrize("metric", ["рто", "средний чек", "маржинальность", "трафик", "уровень потерь", "остатки"])
async def test_contributions_add_up_to_the_change(shop, metric):
    [(_, _, change, *_)] = (await shop.say(f"{metric} за июнь к маю")).result.rows
    result = (await shop.say("почему?")).result
    assert sum(row[3] for row in result.rows) == pytest.approx(float(change))
    assert all(row[3] == pytest.approx(sum(row[4:])) for row in result.rows if "mix" in result.columns)


async def test_a_planted_drop_is_found_first(demo_path, tmp_path, make_knowledge, chat_with):
    """Each try is a year of its own: the demo's March and April, with 40 to 80% of one segment's April gone."""
    rng, path, planted = random.Random(11), tmp_path / "planted.duckdb", []
    (tmp_path / "cards").mkdir()
    titles = "".join(
        f"\n  {name}: {{title: {name}, role: dimension}}" for name in [*PLANTED_IN, "store_name", "weekday"]
    )
    (tmp_path / "cards" / "sales.yaml").write_text(
        "table: sales\ntitle: Lines\ntime: day\nmetrics: {revenue: {title: Revenue, sql: SUM(sales)}}\n"
        f"columns:\n  day: {{title: Day, role: time}}\n  sales: {{title: Paid, role: measure}}{titles}"
    )
    with duckdb.connect(path) as database:
        database.execute(f"ATTACH '{demo_path}' AS demo (READ_ONLY)")
        database.execute(
            f"""CREATE TEMP TABLE base AS SELECT sale_date AS day, sales, store_name, weekday, {", ".join(PLANTED_IN)}
            FROM demo.receipts WHERE sale_date BETWEEN '2025-03-02' AND '2025-04-30';
            CREATE TABLE sales AS FROM base LIMIT 0"""
        )
        for back in range(50):
            column = rng.choice(PLANTED_IN)
            large = f"""SELECT {column} FROM base GROUP BY 1
                HAVING sum(sales) > 0.02 * (SELECT sum(sales) FROM base) ORDER BY 1"""
            (value,) = rng.choice(database.sql(large).fetchall())
            rows = database.execute(f"SELECT count(*) FROM base WHERE {column} = ?", [value]).fetchone()
            database.execute(
                f"""INSERT INTO sales SELECT * REPLACE (day - to_years(?) AS day) FROM base
                WHERE NOT ({column} = ? AND month(day) = 4 AND hash(rowid) % 100 < ?)""",
                [back, value, rng.randint(40, 80)],
            )
            planted.append((column, value, rows))
    warehouse = connect(f"duckdb:///{path}")
    chat, missed = chat_with(warehouse, await make_knowledge(warehouse, tmp_path / "cards"), demo.TODAY), []
    with duckdb.connect() as database:
        database.execute(f"ATTACH '{demo_path}' AS demo (READ_ONLY)")
        for back, (column, value, rows) in enumerate(planted):
            result = (await chat.say(f"why did revenue fall in April {2025 - back}")).result
            # The same rows may go by two names, as a town that is a whole cluster does.
            named = f"""SELECT count(*) FROM demo.receipts
                WHERE sale_date BETWEEN '2025-03-02' AND '2025-04-30' AND {result.columns[0]} = ?"""
            if database.execute(named, [result.rows[0][0]]).fetchone() != rows:
                missed.append((column, value, result.columns[0], result.rows[0][0]))
    await warehouse.close()
    print(f"found first in {len(planted) - len(missed)} of {len(planted)}")
    assert len(missed) <= 5, "\n".join(map(str, missed))


async def test_a_part_of_the_average_receipt_is_traced_to_where_it_fell(shop):
    # Meat in Volga over all the receipts: 407,795.22 / 12,146 in April, and 38,231.54 / 12,099 in May.
    reply = await shop.say("почему упал средний чек в мае", form="text")
    assert re.search(r"Внутри заметнее всего «(Волга 1004|Поволжская)» .*: −90,6", reply.text), reply.text


@pytest.mark.parametrize("where", ["", "в Волге"])
async def test_the_shortage_explains_the_average_receipt_too(shop, where):
    reply = await shop.say(f"почему упал средний чек {where} в мае", form="text")
    assert "Выделяется «Мясо и птица»" in reply.text
