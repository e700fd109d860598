from datetime import date
from pathlib import Path

import pytest
import yaml

from knowledge.cards import CardError
from knowledge.loading import MAX_BYTES, parse_card, read_cards
from knowledge.validation import resolve
from scripts.card_schema import schema

HERE = Path(__file__).parent
SHOPS = """
table: mart.shops
title: Shops
key: [shop_id]
metrics: {count: {title: Number of shops, sql: COUNT(*)}}
columns:
  shop_id: {title: Shop number, role: id}
  city: {title: Город, role: dimension}
"""
ORDERS = {
    "table": "orders",
    "title": "Orders",
    "time": "day",
    "joins": [{"table": "shops", "using": ["shop_id"]}],
    "columns": {
        "day": {"title": "Day", "role": "time"},
        "shop_id": {"title": "Shop number", "role": "id"},
        "amount": {"title": "Amount", "role": "measure"},
        "phone": {"hidden": True},
    },
}


def folder_with(folder, shops=SHOPS, **change):
    (folder / "shops.yaml").write_text(shops, encoding="utf-8")
    (folder / "orders.yml").write_text(yaml.safe_dump(ORDERS | change))
    return folder


@pytest.mark.parametrize("case", yaml.safe_load((HERE / "bad_cards.yaml").read_bytes()), ids=lambda case: case["key"])
def test_a_bad_card_is_reported_with_file_key_and_cause(tmp_path, case):
    with pytest.raises(CardError) as caught:
        resolve(read_cards(folder_with(tmp_path, SHOPS.replace("mart.", ""), **case["change"])))
    assert (caught.value.file, caught.value.key) == ("orders.yml", case["key"])
    assert case["cause"] in caught.value.cause


@pytest.mark.parametrize(
    ("change", "left", "fails_check"),
    [
        ({"key": ["day", "phone"]}, (), False),
        ({"joins": [{"table": "shops", "using": {"phone": "shop_id"}}]}, (), False),
        ({"metrics": {"m": {"sql": "COUNT(phone)"}}}, {}, False),
        ({"filters": {"f": {"sql": "phone IS NULL"}}}, {}, False),
        ({"entities": {"e": {"key": "phone"}}}, {}, False),
        ({"prefer": ["phone", "city"]}, ("city",), False),
        ({"prefer": ["town"]}, (), True),
        ({"hierarchies": [["city", "street", "shop_id"]]}, (("city", "shop_id"),), True),
        ({"examples": [{"question": "Q", "sql": "DELETE FROM orders"}]}, (), True),
        ({"examples": [{"question": "Q", "sql": "SELECT 1 FROM payroll"}]}, (), True),
        ({"examples": [{"question": "Q", "sql": "SELECT MAX(phone) AS phone FROM orders"}]}, (), True),
    ],
)
def test_what_the_bot_can_do_without_is_left_out_with_a_remark(tmp_path, change, left, fails_check):
    [key] = change
    card = resolve(read_cards(folder_with(tmp_path, **change)))["orders"]
    assert getattr(card, key) == left
    assert [(remark.key.split(".")[0], remark.fatal) for remark in card.remarks] == [(key, fails_check)]


def test_a_filter_goes_with_the_join_that_it_needs(tmp_path):
    joins, filters = [{"table": "shops", "using": {"phone": "shop_id"}}], {"near": {"sql": "city = 'Тула'"}}
    assert resolve(read_cards(folder_with(tmp_path, joins=joins, filters=filters)))["orders"].filters == {}


def test_one_word_stands_for_a_list_and_a_name_for_a_title():
    card = parse_card(SHOPS.replace("[shop_id]", "shop_id") + "  sales_area: {role: measure, synonyms: size}", "a")
    assert (card.key, card.visible["sales_area"].names) == (("shop_id",), ("sales area", "size"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SHOPS + "  city: {title: Town, role: id}", "line 9: city is written twice"),
        (SHOPS.replace("COUNT(*)", "ROUND(COUNT(*), 2)"), "has a comma in quotes"),
        (SHOPS.replace("  city", "\tcity"), "line 8: .*tab"),
        (SHOPS.replace("title: Shops", "title:\xa0Shops"), "no-break space"),
        (f"```yaml\n{SHOPS}```", "remove the lines with ```"),
        (SHOPS.encode("cp1251"), "UTF-8"),
        (SHOPS + "---\n" + SHOPS, "single document"),
        (SHOPS + "hints: !!python/object/apply:os.getcwd []", "line 9"),
        ("", "not a card"),
        ("[" * 100_000, "nest"),
        ("[" * 17 + "]" * 17, "nested deeper"),
        ("#" * (MAX_BYTES + 1), "larger than 1 MB"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_file_that_is_not_a_card(content, message):
    with pytest.raises(CardError, match=message):
        parse_card(content, "shops.yaml")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_card_saved_on_windows_reads_the_same(encoding):
    assert parse_card(SHOPS.replace("\n", "\r\n").encode(encoding), "a") == parse_card(SHOPS, "a")


def test_words_that_yaml_would_convert_stay_as_written():
    columns = "  no: {title: No, role: id, synonyms: [on, 2025-01-01, 1.10, 12:30, 5], aliases: {007: [a], 1: [b]}}\n"
    card = parse_card(SHOPS + columns + "hints:\ncomplete_until: 2025-06-18", "a")
    assert card.visible["no"].names == ("No", "on", "2025-01-01", "1.10", "12:30", "5")
    assert list(card.visible["no"].aliases) == ["007", 1]
    assert (card.hints, card.complete_until) == ((), date(2025, 6, 18))


def test_references_are_spelled_as_their_targets(tmp_path):
    metrics = {
        "local": {"title": "Local", "sql": "SUM(Orders.AMOUNT) FILTER (WHERE City = 'Тула') -- a remark"},
        "per_shop": {"title": "Per shop", "formula": "LOCAL / shops.count"},
    }
    card = resolve(read_cards(folder_with(tmp_path, metrics=metrics, time="DAY", prefer=["CITY"])))["orders"]
    assert card.metrics["local"].sql == """SUM("amount") FILTER(WHERE "mart.shops"."city" = 'Тула')"""
    assert card.metrics["per_shop"].formula == '"local" / "mart.shops"."count"'
    assert (card.time, card.prefer, card.joins[0].table) == ("day", ("city",), "mart.shops")


def test_two_cards_for_one_table(tmp_path):
    (folder_with(tmp_path) / "copy.yaml").write_text(SHOPS.replace("mart.shops", "Mart.Shops"), encoding="utf-8")
    with pytest.raises(CardError, match=r"shops\.yaml: table: .* already has a card, copy\.yaml"):
        read_cards(tmp_path)


def test_a_folder_with_no_cards(tmp_path):
    with pytest.raises(CardError, match="holds no cards"):
        read_cards(tmp_path)
    with pytest.raises(CardError, match="no such folder"):
        read_cards(tmp_path / "absent")


def test_the_published_schema_is_current():
    published = (HERE.parents[1] / "docs" / "card.schema.json").read_text(encoding="utf-8")
    assert published.strip() == schema(), "run: python -m scripts.card_schema > docs/card.schema.json"
