"""Headings and rows to present."""

from datetime import date, timedelta

from pipeline.plan import Heading

COUNTED = "Выручка · 01.05.2025 – 31.05.2025"
CITY = Heading("Город", "label")
DAY = Heading("День", "time", grain="day")
MONTH = Heading("Месяц", "time", grain="month")
SALES = Heading("Выручка", "figure", "₽", additive=True)
COUNT = Heading("Чеки", "figure")
RATE = Heading("Доля", "figure", "%")
COMPARISON = (
    Heading("Выручка, май 2025", "figure", "₽", additive=True),
    Heading("Выручка, апрель 2025", "figure", "₽", additive=True),
    Heading("Изменение", "change", "₽"),
    Heading("Изменение, %", "change", "%"),
)


def cities(count):
    return [(f"Город {place}", 100 + place) for place in range(count)]


def days(count):
    return [(date(2025, 5, 1) + timedelta(place), 100 + place) for place in range(count)]


def plain(text):
    return text.replace("\N{NO-BREAK SPACE}", " ")
