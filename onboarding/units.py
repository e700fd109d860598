"""Units, as people write them in cells and in the names of columns."""

import re

_SPELLINGS = {"₽": "руб р rub rur рублей", "$": "usd долл", "€": "eur евро", "£": "gbp", "₸": "kzt тенге"}
CURRENCIES = frozenset(_SPELLINGS)
_OTHER_UNITS = "% ¥ ₴ ₹ chf cny byn шт уп ед кг г т л мл м км см ч мин pcs units kg g t lb l ml m km cm mm h min s ms"
UNITS = {unit: unit for unit in _OTHER_UNITS.split()} | {
    word: sign for sign, words in _SPELLINGS.items() for word in (sign, *words.split())
}
_SCALES = {"тыс": 10**3, "млн": 10**6, "млрд": 10**9, "thousands": 10**3, "millions": 10**6}
_TITLE = re.compile(
    rf"(?P<title>.+?)(, ?| ?[(\[])(в |in )?((?P<scale>{'|'.join(_SCALES)})\.? ?)?(?P<unit>[^\s.)\]]*)\.?[)\]]?",
    re.IGNORECASE,
)


def split_unit(title: str) -> tuple[str, str, int]:
    """ "Revenue, thousand RUB" is "Revenue" in ₽, a thousand to one."""
    found = _TITLE.fullmatch(title)
    if not found or not (found["unit"].lower() in UNITS or (found["scale"] and not found["unit"])):
        return title, "", 1
    return found["title"], UNITS.get(found["unit"].lower(), ""), _SCALES.get((found["scale"] or "").lower(), 1)
