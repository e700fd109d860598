"""A misspelt product among a million, against a full rapidfuzz scan. It runs apart, so that its memory can be read."""

import asyncio
import multiprocessing
import random
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median

import psycopg
from rapidfuzz import fuzz, process

from knowledge.library import load_library
from knowledge.morphology import words
from knowledge.tables import Ref
from knowledge.values import ValueIndex
from scripts.bench.figure import Figure
from scripts.bench.memory import peak_bytes
from scripts.bench.stand import Stand
from warehouse.connect import connect

VALUES = 1_000_000
BRANDS = 50_000
TRIES = 300
LETTERS = "абвгдежзиклмнопрстуя"
GOODS = """молоко кефир йогурт сыр творог масло хлеб батон печенье вафли конфеты шоколад чай кофе сок вода лимонад пиво
    колбаса сосиски ветчина пельмени вареники макароны крупа мука соус кетчуп майонез чипсы орехи мыло шампунь"""
KINDS = """классика премиум люкс эконом оригинал экстра лайт фермер традиция ваниль клубника вишня лимон мята карамель
    какао кокос малина персик яблоко зелень чеснок перец томат бекон грибы сливки отруби злаки имбирь"""
CARD: dict[str, object] = {
    "table": "products",
    "title": "Товары",
    "columns": {"name": {"title": "Товар", "role": "dimension"}},
}


async def measure(stand: Stand) -> Sequence[Figure]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as apart:
        return apart.submit(_measure, products(stand), stand.cards(CARD), stand.folder()).result()


def products(stand: Stand) -> str:
    return stand.database("products", repr((VALUES, BRANDS, GOODS, KINDS)), _fill)


def _fill(connection: psycopg.Connection) -> None:
    """Such as «кефир Талимора малина 450 г»."""
    dice, goods, kinds, names = random.Random(1), GOODS.split(), KINDS.split(), set[str]()
    syllables = [consonant + vowel for consonant in "бвгдзклмнпрстфх" for vowel in "аеиоу"]
    brands = ["".join(dice.choices(syllables, k=dice.randint(3, 4))).title() for _ in range(BRANDS)]
    while len(names) < VALUES:
        names.add(f"{dice.choice(goods)} {dice.choice(brands)} {dice.choice(kinds)} {dice.randrange(50, 1000, 50)} г")
    connection.execute("CREATE TABLE products AS SELECT unnest(%s::text[]) AS name", [sorted(names)])


def _measure(url: str, cards: Path, cache: Path) -> Sequence[Figure]:
    started = time.perf_counter()
    index = asyncio.run(_index(url, cards, cache))
    built, peak = time.perf_counter() - started, peak_bytes() / 10**9
    dice, names = random.Random(2), [_plain(name) for name in index.of(Ref("products", "name"))]
    ours, scans, same = [], [], 0
    for name in dice.sample(names, TRIES):
        typed = _misspelt(name, dice)
        started = time.perf_counter()
        hits = index.nearest(typed)
        middle = time.perf_counter()
        _, best, _ = process.extractOne(typed, names, scorer=fuzz.ratio)
        ours.append(middle - started)
        scans.append(time.perf_counter() - middle)
        same += fuzz.ratio(typed, _plain(hits[0].value)) >= best  # Either of two that tie is the best.
    quick, slow = median(ours) * 1000, median(scans) * 1000
    return [
        Figure(
            "a typo in 1 million values, faster", slow / quick, "≥", 20, "×", f"{quick:.1f} ms against {slow:.0f} ms"
        ),
        Figure("the same best match", 100 * same / TRIES, "≥", 99, "%", f"of {TRIES} tries"),
        Figure("peak memory", peak, "≤", 1.5, " GB", f"of the whole process; read and indexed in {built:.0f} s"),
    ]


async def _index(url: str, cards: Path, cache: Path) -> ValueIndex:
    warehouse = connect(url)
    try:
        return (await (await load_library(cards, warehouse, cache)).view()).values
    finally:
        await warehouse.close()


def _plain(name: object) -> str:
    return " ".join(words(str(name)))


def _misspelt(text: str, dice: random.Random) -> str:
    """With one or two letters dropped, added, replaced or swapped."""
    for _ in range(dice.randint(1, 2)):
        at = dice.choice([at for at in range(len(text) - 1) if text[at : at + 2].isalpha()])
        first, second, stray = text[at], text[at + 1], dice.choice(LETTERS)
        text = (
            text[:at] + dice.choice([second, first + stray + second, stray + second, second + first]) + text[at + 2 :]
        )
    return text
