"""The shop's rows. Amounts are whole, so that every engine adds them up to exactly the same totals."""

import math
import random
from datetime import date, datetime, time, timedelta
from pathlib import Path

import duckdb

CARDS = Path(__file__).with_name("cards")
TODAY = date(2025, 3, 19)
FIRST, LAST = date(2024, 10, 7), date(2025, 3, 18)
CATEGORIES = ("tea", "Coffee", "Ёлки", None)
TYPES = {
    "stores": "store_id INT, store TEXT, city TEXT, opened DATE, square_metres INT",
    "sales": """day DATE, sold_at TIMESTAMP, weekday_name TEXT, store_id INT, order_id INT, customer_id INT,
        category TEXT, is_promo BOOLEAN, amount DECIMAL(9, 2), weight DOUBLE""",
    "refunds": "day DATE, store_id INT, category TEXT, refund INT",
    "targets": "day DATE, store_id INT, target INT",
    "stock": "day DATE, store_id INT, category TEXT, pieces INT",
}
# Two stores share a name, one has no city, the fifth closed in October and the sixth never sold anything.
STORES = [
    (1, "Corner", "Bath", date(2020, 1, 1), 50),
    (2, "Corner", "york", date(2021, 5, 1), 80),
    (3, "Mall", "Bath", date(2024, 12, 1), 200),
    (4, "kiosk", None, date(2025, 1, 10), 10),
    (5, "Old", "Leeds", date(2019, 1, 1), 40),
    (6, "New", "Hull", date(2025, 3, 1), 60),
]


def days(first, last):
    return [first + timedelta(offset) for offset in range((last - first).days + 1)]


def rows():
    rng, sales, refunds, stock = random.Random(1), [], [], []
    for day in days(FIRST, LAST):
        stores = [1, 1, 2, 3, 3, 4 if day.day < 8 else 2, *[5] * (day < date(2024, 10, 20)), 99]
        for _ in range(rng.choice([0, 0, 1, 2, 3]) + (day in (FIRST, LAST))):
            at = datetime.combine(day, time(rng.randrange(8, 22), rng.randrange(60)))
            order = (day, at, f"{day:%A}", rng.choice(stores), len(sales) + 1, rng.choice([None, *range(1, 9)]))
            for _ in range(rng.randint(1, 3)):
                amount = rng.choice([None, -5, *range(1, 80, 3)])
                weight = rng.choice([None, math.nan, *range(1, 9)])
                sales.append((*order, rng.choice(CATEGORIES), rng.choice([True, False, False, None]), amount, weight))
        if rng.random() < 0.15 and day.month != 3:
            refunds.append((day, rng.choice([1, 3, 6]), rng.choice(CATEGORIES), rng.randint(1, 30)))
        if day.weekday() != 6:
            held = ((store, category) for store in (1, 2, 3) for category in CATEGORIES[:2] if rng.random() < 0.8)
            stock += [(day, store, category, rng.randint(0, 50)) for store, category in held]
    targets = [(day, store, 10 * store) for day in days(FIRST, date(2025, 4, 30)) for store in (1, 2, 3, 4)]
    return {"stores": STORES, "sales": sales, "refunds": refunds, "targets": targets, "stock": stock}


def records():
    """Each table as dictionaries, with the columns of its store joined in."""
    names = {table: [it.split()[0] for it in types.replace("9, 2", "").split(",")] for table, types in TYPES.items()}
    tables = {table: [dict(zip(names[table], row, strict=True)) for row in own] for table, own in rows().items()}
    stores = {store["store_id"]: store for store in tables["stores"]}
    unknown = dict.fromkeys(names["stores"])
    return {table: [stores.get(row["store_id"], unknown) | row for row in own] for table, own in tables.items()}


def build(folder):
    path = folder / "shop.duckdb"
    with duckdb.connect(path) as database:
        for table, own in rows().items():
            database.execute(f"CREATE TABLE {table} ({TYPES[table]})")
            places = ", ".join([f"({', '.join('?' * len(own[0]))})"] * len(own))
            cells = ["NaN" if cell != cell else cell for row in own for cell in row]
            database.execute(f"INSERT INTO {table} VALUES {places}", [it if it is None else str(it) for it in cells])
    return path
