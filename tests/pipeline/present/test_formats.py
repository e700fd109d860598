from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from knowledge.period import Period
from pipeline.language.formats import Peers, compact, moment, number, period
from tests.support.results import plain


@pytest.mark.parametrize(
    ("value", "unit", "russian", "english"),
    [
        (1234567.89, "₽", "1 234 568 ₽", "₽1,234,568"),
        (Decimal("-512.5"), "$", "−512,50 $", "−$512.50"),
        (12.0, "$", "12 $", "$12"),
        (2.675, "kg", "2,68 kg", "2.68 kg"),
        (0, "", "0", "0"),
        (-0.0, "", "0", "0"),
        (0.00004321, "", "0,0000432", "0.0000432"),
        (1e-30, "", "1E-30", "1E-30"),
        (99.9996, "%", "99,9996 %", "99.9996%"),
        (100.00000000000001, "%", "100 %", "100%"),
        (1234567890123456789, "", "1 234 567 890 123 456 789", "1,234,567,890,123,456,789"),
        (1.23e20, "", "123 000 000 000 000 000 000", "123,000,000,000,000,000,000"),
        (1.5e300, "", "1,5E300", "1.5E300"),
        (float("-inf"), "", "−∞", "−∞"),
        (Decimal("NaN"), "₽", "не определено", "undefined"),
        (None, "₽", "нет данных", "no data"),
    ],
)
def test_number(value, unit, russian, english):
    assert [plain(number(value, unit, language)) for language in ("ru", "en")] == [russian, english]


@seed(1)
@given(st.floats(allow_nan=False, allow_infinity=False, max_value=1e300, min_value=-1e300))
def test_rounding_keeps_the_sign_and_three_digits(value):
    shown = Decimal(number(value, "", "en").replace(",", "").replace("−", "-"))
    assert abs(shown - Decimal(str(value))) <= abs(Decimal(str(value))) * Decimal("0.005")


@pytest.mark.parametrize(
    ("values", "unit", "texts"),
    [
        ([11119.38, 2894.09, 97.47, 0], "$", ["$11,119", "$2,894", "$97.47", "$0"]),
        ([19.99, 6, 0.004], "$", ["$19.99", "$6.00", "$0.004"]),
        ([111.294, 71.2, 0.957, 99.9996], "%", ["111.29%", "71.20%", "0.96%", "99.9996%"]),
        ([12.5, 3, None, float("inf")], "", ["12.5", "3.0", "no data", "∞"]),
        ([0.125, 0.5], "", ["0.125", "0.5"]),
    ],
)
def test_figures_side_by_side_are_rounded_alike(values, unit, texts):
    assert [number(value, unit, "en", peers=Peers.of(values)) for value in values] == texts


@pytest.mark.parametrize(
    ("value", "text"), [(-0.925, "−0.9%"), (-5.93, "−5.9%"), (8, "+8.0%"), (0.0123, "+0.01%"), (-99.98, "−99.98%")]
)
def test_a_change_in_per_cent_has_one_decimal_unless_that_would_mislead(value, text):
    assert number(value, "%", "en", signed=True) == text


def test_compact_names_millions_only_where_figures_are_long():
    assert plain(compact(-1_234_567, "₽", "ru")) == "−1 234 567 ₽"
    assert plain(compact(-1_234_567, "₽", "ru", peers=Peers.of([5e8]))) == "−1,23 млн ₽"
    assert compact(999_999, "", "en", signed=True) == "+999,999"


@pytest.mark.parametrize(
    ("first", "last", "russian", "english"),
    [
        (date(2025, 5, 1), date(2025, 5, 1), "01.05.2025", "1 May 2025"),
        (date(2024, 12, 30), date(2025, 1, 5), "30.12.2024 – 05.01.2025", "30 Dec 2024 – 5 Jan 2025"),
        (date.min, date(2025, 5, 1), "по 01.05.2025", "up to 1 May 2025"),
        (date(2025, 5, 1), date.max, "с 01.05.2025", "from 1 May 2025"),
    ],
)
def test_period(first, last, russian, english):
    assert [period(Period(first, last), language) for language in ("ru", "en")] == [russian, english]


@pytest.mark.parametrize(
    ("day", "grain", "text"),
    [
        (date(2025, 5, 5), "week", "05.05.2025 – 11.05.2025"),
        (datetime(2025, 5, 1, tzinfo=timezone(timedelta(hours=3))), "month", "май 2025"),
        (date(2025, 4, 1), "quarter", "2 кв. 2025"),
        (date(2025, 7, 1), "half", "2-е полугодие 2025"),
        (date(2025, 1, 1), "year", "2025"),
        (datetime(2025, 5, 1), None, "01.05.2025"),
        (datetime(2025, 5, 1, 23, 30, tzinfo=timezone(timedelta(hours=-3.5))), None, "01.05.2025 23:30 UTC-03:30"),
        (datetime(2025, 5, 1, 0, 0, 7, tzinfo=UTC), None, "01.05.2025 00:00:07 UTC"),
    ],
)
def test_moment(day, grain, text):
    assert moment(day, grain, "ru") == text
