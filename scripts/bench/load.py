"""`askmart bot` under 200 chats, timed from a message's arrival at the Telegram stand-in to its reply's.

The warehouse shares the machine, so it is a small demo: otherwise the run would measure PostgreSQL.
"""

import asyncio
import itertools
import random
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from statistics import mean, quantiles

import psutil
import psycopg

from askmart import demo
from scripts.bench import retail
from scripts.bench.figure import Figure
from scripts.bench.stand import Stand
from scripts.bot_api import TOKEN, BotApi
from scripts.chaos import Instance

CHATS = range(1, 201)
A_SECOND = 20
ALONE = 200  # Questions, once before the crowd and once after it.
CROWDED = 1200
IN_ALL = 10_000  # The rest are asked as fast as they are answered, and only memory is watched.
AT_ONCE = 4
ASKED_BACK = 0.01  # After another question of its chat, a short one may have two readings.
FIRST_DAY = date(2024, 1, 1)

SLOW_VIEW = """
CREATE TABLE archive_days AS SELECT DATE '2024-01-01' + n AS day FROM generate_series(0, 534) AS n;
CREATE FUNCTION slowly() RETURNS integer STABLE LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(10); RETURN 1; END';
CREATE VIEW archive AS SELECT day, slowly() AS pages FROM archive_days;
"""
SLOW_CARD: dict[str, object] = {
    "table": "archive",
    "title": "Архив",
    "time": "day",
    "metrics": {"scanned": {"title": "Оцифровка", "sql": "SUM(pages)"}},
    "columns": {"day": {"title": "Дата архивации", "role": "time"}, "pages": {"title": "Листы", "role": "measure"}},
}


@dataclass(frozen=True)
class Question:
    kind: str  # "text", "chart" or "slow".
    text: str


class Crowd:
    """Each question goes to the chat that has been idle for the longest."""

    def __init__(self, api: BotApi, chats: Sequence[int]) -> None:
        self.text_ms: list[float] = []
        self._api = api
        self._asked, self._unanswered = 0, 0
        self._idle = asyncio.Queue[int]()
        for chat in chats:
            self._idle.put_nowait(chat)

    @property
    def p95(self) -> float:
        return quantiles(self.text_ms, n=20)[-1]

    async def ask(self, question: Question) -> None:
        chat = await self._idle.get()
        started = time.monotonic()
        # It opens with "new question", or a short one would follow up the chat's last.
        self._api.say(chat, f"новый вопрос: {question.text}")
        sent = await self._api.reply(chat)
        self._asked += 1
        if "👍" not in sent.buttons or (question.kind == "chart" and sent.method != "sendPhoto"):
            self._unanswered += 1
            if not sent.buttons or self._unanswered > 1 + ASKED_BACK * self._asked:
                raise RuntimeError(f"«{question.text}» got no {question.kind} answer: {sent.text}")
        elif question.kind == "text":
            self.text_ms.append((sent.at - started) * 1000)
        self._idle.put_nowait(chat)

    async def in_turn(self, questions: Iterator[Question]) -> None:
        for question in questions:
            await self.ask(question)

    async def at_random(self, questions: Iterator[Question]) -> None:
        """Nobody waits for another's answer, so a slow bot does not slow the questions down."""
        dice, due = random.Random(1), time.monotonic()
        async with asyncio.TaskGroup() as asking:
            for question in questions:
                due += dice.expovariate(A_SECOND)
                await asyncio.sleep(due - time.monotonic())
                asking.create_task(self.ask(question))


async def measure(stand: Stand) -> Sequence[Figure]:
    url = stand.database("small", demo.SCRIPT.read_text(encoding="utf-8") + SLOW_VIEW, _fill)
    async with BotApi().serving() as api:
        settings = {
            **stand.settings(url, stand.cards(*retail.cards(), SLOW_CARD)),
            "TELEGRAM_TOKEN": TOKEN,
            "TELEGRAM_API_URL": api.url,
            "USER_IDS": ",".join(map(str, CHATS)),
            "QUIET_SECONDS": "0",  # The wait for the rest of a burst would hide everything else.
            "QUESTIONS_PER_MINUTE": str(IN_ALL),
        }
        bot = Instance(stand.folder() / "bot", settings)
        try:
            await bot.start()
            [process] = [child for child in psutil.Process().children() if child.cmdline()[-1:] == ["bot"]]
            return [await _latency(api), await _memory(api, process)]
        finally:
            await bot.stop()


async def _latency(api: BotApi) -> Figure:
    alone, crowd = Crowd(api, CHATS[:1]), Crowd(api, CHATS)
    await Crowd(api, CHATS).in_turn(_questions(ALONE, "text", "chart"))
    await alone.in_turn(_questions(ALONE, "text"))
    await crowd.at_random(_questions(CROWDED, "text", "chart", "slow"))
    await alone.in_turn(_questions(ALONE, "text"))
    detail = f"{crowd.p95:.0f} ms against {alone.p95:.0f} ms for one chat alone"
    return Figure("p95 of a text answer among 200 chats", crowd.p95 / alone.p95, "≤", 5, "×", detail)


async def _memory(api: BotApi, process: psutil.Process) -> Figure:
    crowd, sizes, questions = Crowd(api, CHATS), [], _questions(IN_ALL, "text", "chart")
    started, cpu = time.monotonic(), sum(process.cpu_times()[:2])
    for _ in range(IN_ALL // 100):
        batch = itertools.islice(questions, 100)
        await asyncio.gather(*(crowd.in_turn(batch) for _ in range(AT_ONCE)))
        sizes.append(sum(each.memory_info().rss for each in (process, *process.children())) / 10**6)
    rate, cpu = IN_ALL / (time.monotonic() - started), (sum(process.cpu_times()[:2]) - cpu) * 1000 / IN_ALL
    first, last = mean(sizes[:10]), mean(sizes[-10:])
    detail = f"{last:.0f} MB against {first:.0f} MB; {rate:.0f} answers a second, {cpu:.0f} ms of the bot's CPU each"
    return Figure("memory after 10,000 questions", last / first, "≤", 1.05, "×", detail)


def _questions(count: int, *kinds: str) -> Iterator[Question]:
    """One in ten is a chart and one in a hundred is slow, if those are wanted. No two slow ones share a query."""
    dice = random.Random(2)
    texts, charts = retail.cases("routine", "text"), retail.cases("routine", "chart")
    for number in range(count):
        if "slow" in kinds and number % 100 == 5:
            yield Question("slow", f"оцифровка за {FIRST_DAY + timedelta(number // 100):%d.%m.%Y}")
        elif "chart" in kinds and number % 10 == 0:
            yield Question("chart", dice.choice(charts).question)
        else:
            yield Question("text", dice.choice(texts).question)


def _fill(connection: psycopg.Connection) -> None:
    retail.fill(connection, receipts=20_000)
    connection.execute(SLOW_VIEW)
