import pytest

from knowledge.loading import parse_card
from onboarding.missing import missing_keys
from tests.support.carded import Carded

DATA = """
CREATE TABLE customers (customer_id int, valid_from date, valid_to date, is_current boolean, credit_limit int);
INSERT INTO customers VALUES (1, '2024-01-01', '2025-05-15', false, 10), (1, '2025-05-15', NULL, true, 100),
  (2, '2024-01-01', NULL, true, 20);
CREATE TABLE invoices (invoice_date date, currency text, amount int, discount_rate float8);
INSERT INTO invoices VALUES ('2025-05-01', 'USD', 100, 0.1), ('2025-05-02', 'JPY', 15000, 0.25),
  ('2025-05-03', 'USD', 5, 0.05);
CREATE TABLE targets (month date, region text, target_amount int);
INSERT INTO targets VALUES ('2025-04-01', 'East', 3000), ('2025-05-01', 'East', 3100), ('2025-06-01', 'East', 3000);
CREATE TABLE movements AS SELECT d::date AS day, 3 AS inflow, 1 AS outflow, 2 * day(d) AS balance
FROM generate_series(DATE '2025-05-01', DATE '2025-05-31', INTERVAL 1 DAY) t(d);
CREATE TABLE balances (balance_date date, account text, balance int);
INSERT INTO balances VALUES ('2025-05-29', 'Payroll', 900), ('2025-05-29', 'Reserve', 1900),
  ('2025-05-30', 'Reserve', 2500),
  ('2025-05-30', 'Payroll', 1400), ('2025-05-31', 'Payroll', 1500);
CREATE TABLE tips (date_key int, tip_amount int);
INSERT INTO tips VALUES (20250430, 1), (20250501, 10), (20250531, 100);
"""
TWO_JOINS = "joins: [{table: customers, using: {a: customer_id}}, {table: customers, using: {b: customer_id}}]"


@pytest.fixture(scope="module")
async def warehouse(tmp_path_factory):
    yield (opened := Carded.of(DATA, tmp_path_factory.mktemp("missing")).warehouse)
    await opened.close()


@pytest.mark.parametrize(
    ("table", "keys", "columns", "missing"),
    [
        ("customers", "", "credit_limit: {role: measure}", {"versions"}),
        ("customers", "versions: {current: is_current}", "is_current: {role: flag}", set()),
        ("invoices", "", "Amount: {role: measure}", {"columns.Amount.unit_column"}),
        ("invoices", "", "discount_rate: {role: measure}", {"columns.discount_rate.fraction"}),
        ("invoices", "", "discount_rate: {role: measure, fraction: false}, amount: {hidden: true}", set()),
        ("invoices", TWO_JOINS, "currency: {role: dimension}", {"joins"}),
        ("targets", "time: month", "month: {role: time}", {"grain"}),
        ("targets", "time: month, grain: day", "month: {role: time}", set()),
        ("movements", "time: day", "balance: {role: measure}", {"columns.balance.balance"}),
        ("balances", "time: balance_date", "account: {role: dimension}", {"period"}),
        ("balances", "time: balance_date, period: snapshot", "balance: {role: measure}", {"sparse"}),
        ("tips", "", "date_key: {role: id}", {"columns.date_key.format"}),
    ],
)
async def test_a_key_that_the_data_calls_for_is_reported_until_the_card_speaks(
    warehouse, table, keys, columns, missing
):
    card = parse_card(f"{{table: {table}, title: T, columns: {{{columns}}}, {keys}}}", "card.yaml")
    assert {finding.key for finding in await missing_keys({table: card}, [table], warehouse)} == missing
