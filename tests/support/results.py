"""Headings and rows to present."""

from datetime import date, timedelta

from knowledge.period import Period
from knowledge.tables import Ref
from pipeline.query import At, Back, ColumnKey, Measure, Versus, When
from pipeline.turn.plan import Heading

COUNTED = "Выручка · 01.05.2025 – 31.05.2025"
CITY = Heading("Город", "label")
DAY = Heading("День", "time", grain="day")
MONTH = Heading("Месяц", "time", grain="month")
SALES = Heading("Выручка", "figure", "₽", additive=True)
COUNT = Heading("Чеки", "figure")
RATE = Heading("Доля", "figure", "%")

# A comparison is told from its query's nodes, here over the demo's cards.
CITY_KEY, REVENUE = ColumnKey(Ref("receipts", "city")), Measure(Ref("receipts", "rto"))
MAY = When((Period(date(2025, 5, 1), date(2025, 5, 31)),))
COMPARISON = (
    Heading("Выручка, май 2025", "figure", "₽", additive=True, node=REVENUE),
    Heading("Выручка, апрель 2025", "figure", "₽", additive=True, node=At(REVENUE, Back())),
    Heading("Изменение", "change", "₽", node=Versus(REVENUE, Back())),
    Heading("Изменение, %", "change", "%", node=Versus(REVENUE, Back(), "change")),
)


def cities(count):
    return [(f"Город {place}", 100 + place) for place in range(count)]


def days(count):
    return [(date(2025, 5, 1) + timedelta(place), 100 + place) for place in range(count)]


def plain(text):
    return text.replace("\N{NO-BREAK SPACE}", " ")
