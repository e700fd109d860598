"""`askmart onboard` and `askmart check`, as an analyst runs them."""

import json
import sqlite3
from contextlib import closing

import psycopg
import pytest
from typer.testing import CliRunner

from askmart.cli import app
from knowledge.loading import read_cards
from tests.support.model_server import ModelServer

SCHEMA = """
CREATE SCHEMA mart;
CREATE TABLE mart.shops (code text PRIMARY KEY, name text, city text, email text);
CREATE TABLE mart.sales (day date, outlet text REFERENCES mart.shops, channel text, amount numeric, tax numeric);
INSERT INTO mart.shops VALUES ('s1', 'North', 'Tula', 'a@example.com'), ('s2', 'South', 'Omsk', 'b@example.com');
INSERT INTO mart.sales VALUES ('2025-01-05', 's1', 'web', 10, 1), ('2025-01-06', 's2', 'till', 20, 2),
  ('2025-02-01', 's1', 'web', 5, 1);
COMMENT ON TABLE mart.sales IS 'One row for each sale, returns included.';
COMMENT ON COLUMN mart.sales.channel IS 'Way of buying';
"""
DBT = """
models:
  - name: shops
    description: The shops that are open today.
    columns:
      - {name: CITY, description: "Where it stands, by the postal address."}
      - {name: name, config: {meta: {contains_pii: true}}}
  - name: visits
    columns:
      - name: place
        data_tests: [not_null, {relationships: {arguments: {to: "ref('shops')", field: code}}}]
"""


class Analyst:
    def __init__(self, folder, url):
        self.cards, self.url = folder / "knowledge", url
        self.env = {"DATA_DIR": str(folder), "WAREHOUSE_URL": url}

    def run(self, *arguments, code=0):
        result = CliRunner().invoke(app, list(map(str, arguments)), env=self.env, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result.stdout if code == 0 else result.output

    def rows(self, question):
        reply = json.loads(self.run("ask", "--json", question))
        assert reply["kind"] == "answer", reply["text"]
        return sorted(reply["rows"])

    def execute(self, sql):
        with psycopg.connect(self.url) as connection:
            connection.execute(sql)

    def text(self, table):
        return (self.cards / f"{table}.yaml").read_text(encoding="utf-8")

    def edit(self, table, old, new):
        assert old in self.text(table)
        (self.cards / f"{table}.yaml").write_text(self.text(table).replace(old, new, 1), encoding="utf-8")


@pytest.fixture
def bare(tmp_path, postgres_url):
    analyst = Analyst(tmp_path, postgres_url)
    analyst.execute(SCHEMA)
    return analyst


@pytest.fixture
def analyst(bare):
    bare.run("onboard", "--schema", "mart")
    return bare


def test_unedited_cards_pass_the_check_and_answer(analyst):
    cards = read_cards(analyst.cards)
    assert cards["mart.sales"].description == "One row for each sale, returns included."
    assert cards["mart.sales"].visible["channel"].names == ("Way of buying", "channel")
    assert "email" not in cards["mart.shops"].visible
    assert "example.com" not in analyst.text("mart.shops")
    assert "Errors: 0. Warnings: 0." in analyst.run("check")
    assert analyst.rows("sales by city in January 2025") == [["Omsk", 20], ["Tula", 10]]


def test_a_second_run_changes_nothing(analyst):
    assert analyst.run("onboard", "--schema", "mart").count("Unchanged") == 2


def test_after_a_change_of_schema_edits_and_comments_stay(analyst):
    analyst.edit("mart.sales", "total_amount: {title: Revenue", "total_amount: {title: Takings")
    for metric in ("row_count", "average_order"):
        line = next(line for line in analyst.text("mart.sales").splitlines() if line.startswith(f"  {metric}:"))
        analyst.edit("mart.sales", line, f"  # Agreed with finance: no {metric}.")
    analyst.edit("mart.sales", "  day: {title: Day, role: time}", "  day: {title: Day, role: time}  # local time")
    analyst.execute("ALTER TABLE mart.sales DROP tax, DROP channel, ADD quantity int, ADD phone text")
    assert "columns.channel: channel is not a column" in analyst.run("check", code=1)

    output = analyst.run("onboard", "mart.sales")

    assert "+  quantity: {" in output
    assert "-  tax: {" in output
    card = read_cards(analyst.cards)["mart.sales"]
    assert {name: metric.title for name, metric in card.metrics.items()} == {
        "total_amount": "Takings",
        "total_quantity": "Quantity",
        "average_price": "Average price",
    }
    assert list(card.visible) == ["day", "outlet", "amount", "quantity"]
    assert "# Agreed with finance: no row_count." in analyst.text("mart.sales")
    assert "# local time" in analyst.text("mart.sales")
    analyst.run("check")


def test_what_was_hidden_deleted_or_shown_stays_so(analyst):
    analyst.edit("mart.shops", "email: {hidden: true, ", "email: {")
    analyst.edit("mart.shops", "city: {", "city: {hidden: true, ")
    analyst.edit("mart.shops", "  name: {", "  # name: {")
    analyst.run("onboard", "mart.shops")
    assert list(read_cards(analyst.cards)["mart.shops"].visible) == ["code", "email"]


def test_an_edited_column_that_is_gone_keeps_its_words_and_a_broken_metric_is_named(analyst):
    analyst.edit("mart.sales", "tax: {title: Tax, role", "tax: {title: VAT, role")
    analyst.edit("mart.sales", "metrics:\n", "metrics:\n  net: {title: Net, sql: SUM(amount - tax)}\n")
    analyst.execute("ALTER TABLE mart.sales DROP tax")
    assert "metrics.net.sql: tax is not a visible column" in analyst.run("onboard", "mart.sales", code=1)
    assert "tax: {hidden: true, title: VAT" in analyst.text("mart.sales")


def test_a_card_written_by_hand_gains_new_columns_only_as_hidden(bare):
    bare.cards.mkdir()
    (bare.cards / "own.yaml").write_text("table: mart.shops\ntitle: Mine\ncolumns:\n  CITY: {title: Town, role: id}\n")
    bare.run("onboard", "mart.shops")
    card = read_cards(bare.cards)["mart.shops"]
    assert (card.file, list(card.visible), len(card.columns)) == ("own.yaml", ["CITY"], 4)


def test_an_earlier_card_gains_a_join_to_a_later_table(bare):
    bare.run("onboard", "mart.sales")
    assert "+  - {table: mart.shops, using: {outlet: code}}" in bare.run("onboard", "mart.shops")


def test_a_dbt_file_is_used_and_remembered(bare, tmp_path):
    bare.execute("CREATE VIEW mart.visits AS SELECT outlet AS place FROM mart.sales")
    (tmp_path / "schema.yml").write_text(DBT)
    for options in (["--dbt", tmp_path / "schema.yml"], []):
        bare.run("onboard", "--schema", "mart", *options)
        cards = read_cards(bare.cards)
        assert cards["mart.shops"].description == "The shops that are open today."
        assert cards["mart.shops"].visible["city"].description == "Where it stands, by the postal address."
        assert "name" not in cards["mart.shops"].visible
        assert cards["mart.visits"].joins[0].pairs == {"place": "code"}


def test_the_models_drafts_are_marked_and_its_examples_are_off(bare):
    reply = {
        "title": "Outlets",
        "description": "One row for\neach outlet.",
        "columns": [
            {"name": "city", "title": "Town", "synonyms": ["place", "Shop"]},
            {"name": "email", "title": "Mail", "synonyms": []},
        ],
        "metrics": [],
        "examples": [
            {"question": "Which towns?", "sql": "SELECT city\nFROM mart.shops"},
            {"question": "Addresses", "sql": "SELECT email FROM mart.shops"},
        ],
    }
    with ModelServer() as server:
        server.script(reply)
        bare.env |= {"LLM_BASE_URL": server.url, "LLM_MODEL": "any"}
        bare.run("onboard", "mart.shops")
        assert "Unchanged" in bare.run("onboard", "mart.shops")
        assert "email" not in str(server.prompts)
    card, lines = read_cards(bare.cards)["mart.shops"], bare.text("mart.shops").splitlines()
    assert (card.title, card.examples) == ("Outlets", ())
    assert card.visible["city"].names[:4] == ("Town", "Город", "place", "City")
    assert all("# review" in line for line in lines if "Town" in line or "Outlets" in line or "each outlet" in line)
    bare.edit("mart.shops", "# examples:\n# ", "examples:\n")
    assert [example.question for example in read_cards(bare.cards)["mart.shops"].examples] == ["Which towns?"]


def test_a_model_that_fails_costs_only_its_drafts(bare):
    with ModelServer() as server:
        server.script("no JSON here")
        bare.env |= {"LLM_BASE_URL": server.url, "LLM_MODEL": "any"}
        assert "The model's drafts are missing" in bare.run("onboard", "mart.shops")
    assert read_cards(bare.cards)["mart.shops"].title == "Shops"


def test_check_reports_each_kind_of_fault(analyst):
    analyst.execute("ALTER TABLE mart.shops DROP CONSTRAINT shops_pkey CASCADE, ADD floor int")
    analyst.execute("INSERT INTO mart.shops VALUES ('s1'); INSERT INTO mart.sales VALUES ('2025-03-01', 's9')")
    analyst.execute("CREATE TABLE mart.daily AS SELECT day, 1 AS amount FROM mart.sales")
    analyst.edit("mart.shops", "synonyms: [town,", "aliases: {Paris: [capital]}, synonyms: [shops,")
    analyst.edit("mart.sales", "outlet: {", "label: {title: Label, role: measure, sql: UPPER(channel)}\n  outlet: {")
    more = """
filters: {odd: {title: Odd, sql: day > 'soon'}}
examples: [{question: Q, sql: SELECT day FROM mart.sales WHERE amount < 0}]
rollups: [{table: mart.daily, by: [day], metrics: {total_amount: SUM(amount)}}]
complete_until: SELECT MAX(amount) FROM mart.sales
metrics:
  words: {title: Words, sql: SUM(channel)}
"""
    analyst.edit("mart.sales", "metrics:\n", more)
    lines = analyst.run("check", code=1).splitlines()[:-1]
    assert {tuple(line.split(": ")[:3]) for line in lines} == {
        ("error", "mart.sales.yaml", "columns.label.role"),
        ("error", "mart.sales.yaml", "complete_until"),
        ("error", "mart.sales.yaml", "filters.odd"),
        ("error", "mart.sales.yaml", "metrics.words"),
        ("warning", "mart.sales.yaml", "examples.0"),
        ("warning", "mart.sales.yaml", "joins.0"),
        ("warning", "mart.sales.yaml", "rollups.0"),
        ("error", "mart.shops.yaml", "key"),
        ("warning", "mart.shops.yaml", "columns"),
        ("warning", "mart.shops.yaml", "columns.city"),
        ("warning", "mart.shops.yaml", "columns.city.aliases.Paris"),
    }
    assert "mart.sales.yaml" not in analyst.run("check", "mart.shops", "--accept", code=1)
    analyst.execute("ALTER TABLE mart.shops ADD wing int")
    lines = analyst.run("check", "mart.shops", code=1).splitlines()[:-1]
    assert [line.split(": ")[:3:2] for line in lines] == [["error", "key"], ["warning", "columns"]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "name a table"),
        (["mart.shops", "mart.absent"], "mart.absent cannot be read"),
        (["--schema", "absent"], "no tables"),
        (["sales.csv"], "only into DuckDB"),
        (["mart.shops", "--dbt", "absent.yml"], "absent.yml"),
    ],
)
def test_a_mistake_gets_one_line_and_nothing_is_written(bare, arguments, message):
    [line] = bare.run("onboard", *arguments, code=1).splitlines()
    assert message in line
    assert not bare.cards.exists()


def test_sqlite_keys_are_read_from_its_definitions(tmp_path):
    with closing(sqlite3.connect(tmp_path / "data.sqlite")) as connection:
        connection.executescript("""
            CREATE TABLE "Ship Yards" (tag int, "order" text, PRIMARY KEY (tag));
            CREATE TABLE ships (home int REFERENCES "Ship Yards", away int,
              FOREIGN KEY (away) REFERENCES "Ship Yards"(tag));
        """)
    analyst = Analyst(tmp_path, f"sqlite:///{tmp_path / 'data.sqlite'}")
    analyst.run("onboard", "--schema", "main")
    assert sorted(str(join.pairs) for join in read_cards(analyst.cards)["ships"].joins) == [
        "{'away': 'tag'}",
        "{'home': 'tag'}",
    ]
    analyst.run("check")


def test_a_file_answers_in_two_commands_with_no_settings(tmp_path):
    rows = ["Дата;Город;Цена;Сумма", "13.01.2025;Тула;1,5;1 000,5", "14.01.2025;Омск;2,5;20", "01.02.2025;Тула;1,5;3"]
    (tmp_path / "Заказы.csv").write_bytes("\r\n".join(rows).encode("cp1251"))
    analyst = Analyst(tmp_path, None)
    assert "WAREHOUSE_URL is not set" in analyst.run("onboard", "orders", code=1)
    analyst.run("onboard", tmp_path / "Заказы.csv", "--encoding", "cp1251")
    assert analyst.rows("сумма по городам за январь 2025") == [["Омск", 20], ["Тула", 1000.5]]


def test_months_and_thousands_in_a_file_are_understood(tmp_path):
    rows = ["Месяц;Клуб;Выручка, тыс. руб.", "Январь 2025;Арена;400", "Январь 2025;Олимп;600", "Февраль 2025;Арена;300"]
    (tmp_path / "Клубы.csv").write_text("\n".join(rows), encoding="utf-8")
    analyst = Analyst(tmp_path, None)
    analyst.run("onboard", tmp_path / "Клубы.csv")
    assert analyst.rows("выручка по месяцам") == [["2025-01-01", 1_000_000], ["2025-02-01", 300_000]]


def test_an_order_total_on_each_line_is_not_added_up(tmp_path):
    lines = [f"#{1000 + n // 2},{1 + n % 2},$10.00,{30 + n // 2}" for n in range(20)]
    (tmp_path / "orders.csv").write_text("\n".join(["Order #,Qty,Unit Price,Order Total", *lines]))
    analyst = Analyst(tmp_path, None)
    assert "count it many times): order_total" in analyst.run("onboard", tmp_path / "orders.csv")
    assert analyst.rows("revenue and number of orders") == [[300, 10]]


def test_a_terse_card_written_by_hand_loads_and_answers(bare):
    bare.cards.mkdir()
    (bare.cards / "shops.yaml").write_text(
        "table: mart.shops\ntitle: Shops\nkey: code\ncolumns: {city: {role: dimension}}"
    )
    (bare.cards / "sales.yaml").write_text("""
table: mart.sales
title: Sales
key: [day, channel]
time: day
joins: [{table: shops, using: {outlet: code}}]
metrics: {takings: {sql: SUM(doubled)}, levy: {sql: SUM(tax)}}
columns:
  net: {role: measure, sql: amount - tax}
  doubled: {role: measure, sql: net * 2}
""")
    assert bare.rows("takings by city in January 2025") == [["Omsk", 36], ["Tula", 18]]
    assert "metrics.levy.sql: is left out: tax is not a visible column" in bare.run("check")


def test_in_a_terminal_it_asks_and_ends_with_five_answers(shapes_url, tmp_path):
    env = {"DATA_DIR": str(tmp_path), "WAREHOUSE_URL": shapes_url}
    result = CliRunner().invoke(app, ["onboard", "superstore", "--ask"], "\n7\n2\n", env, catch_exceptions=False)
    assert "Type a number from 1 to 3" in result.stdout
    assert read_cards(tmp_path / "knowledge")["superstore"].time == "Ship Date"
    assert sum(line.startswith("> ") for line in result.stdout.splitlines()) == 5


def test_with_no_terminal_it_lists_the_defaults_and_how_to_change_them(shapes_url, tmp_path):
    analyst = Analyst(tmp_path, shapes_url)
    output = analyst.run("onboard", "superstore")
    assert "go by? Order Date." in output
    assert "askmart onboard superstore --show COLUMN" in output
    output = analyst.run("onboard", "superstore", "--answer", "superstore.time=Ship Date", "--show", "customer name")
    card = read_cards(analyst.cards)["superstore"]
    assert (card.time, "Customer Name" in card.visible, "go by?" in output) == ("Ship Date", True, False)
