"""Runs many cases at once, and keeps each result so that a stopped run can go on."""

import asyncio
import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

import structlog
from filelock import FileLock, Timeout
from pydantic import ValidationError

from evaluation.cases import Case, EvaluationError
from evaluation.judge import judged
from evaluation.playing import Player
from evaluation.results import Played, Scored, Shown
from evaluation.scoring import Ran
from knowledge.scan import digest
from pipeline.model.client import Client
from warehouse.protocol import WarehouseDown, WarehouseError

log = structlog.get_logger()


class Ledger:
    """Results by the digest of their inputs, a line each. A line that a crash cut short is ignored."""

    def __init__(self, path: Path, *, fresh: bool) -> None:
        self._path = path
        self._known: dict[str, Scored] = {}
        self.reused = 0
        for line in path.read_bytes().splitlines() if path.exists() and not fresh else ():
            with suppress(ValidationError):
                scored = Scored.model_validate_json(line)
                self._known[scored.inputs] = scored
        write_whole(path, "".join(f"{case.model_dump_json()}\n" for case in self._known.values()))

    def find(self, inputs: str) -> Scored | None:
        self.reused += inputs in self._known
        return self._known.get(inputs)

    def add(self, scored: Scored) -> None:
        if scored.last.error is None:
            with self._path.open("a", encoding="utf-8") as file:
                print(scored.model_dump_json(), file=file)


@contextmanager
def open_ledger(folder: Path, *, fresh: bool) -> Iterator[Ledger]:
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout:
        raise EvaluationError(f"another run is using {folder}; give this one its own --out") from None
    with lock:
        yield Ledger(folder / "progress.jsonl", fresh=fresh)


def write_whole(path: Path, text: str) -> None:
    partial = path.with_name(f".{path.name}")
    partial.write_text(text, encoding="utf-8")
    partial.replace(path)


@cache
def build() -> str:
    """A digest of the code and prompts that answer and score."""
    hashed = hashlib.sha256()
    for room in ("evaluation", "pipeline", "knowledge", "warehouse"):
        for path in sorted(Path(str(files(room))).rglob("*")):
            if path.suffix in (".py", ".md", ".yaml", ".j2"):
                hashed.update(path.read_bytes())
    return hashed.hexdigest()[:12]


@dataclass(frozen=True)
class Evaluator:
    ledger: Ledger
    setup: object  # Whatever else the results depend on, such as the model.
    concurrency: int
    judge: Client | None
    done: Callable[[], None]  # Called after each case.

    async def run(self, cases: Sequence[Case], player: Player) -> list[Scored]:
        slots = asyncio.Semaphore(self.concurrency)

        async def one(case: Case) -> Scored:
            async with slots:
                scored = await self._scored(case, player)
            self.done()
            return scored

        tasks = [asyncio.create_task(one(case)) for case in cases]
        try:
            return await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    async def _scored(self, case: Case, player: Player) -> Scored:
        golds: list[list[Ran]] = []
        try:
            for step in case.turns:
                golds.append(await player.golds(step))
        except WarehouseError as error:
            return _result(case, "", [_failed(case, len(golds), error, in_gold=True)])
        inputs = self._inputs(case, golds, player)
        if known := self.ledger.find(inputs):
            return known
        try:
            turns = await player.play(case, golds)
        except WarehouseError as error:
            turns = [_failed(case, 0, error, in_gold=False)]
        except Exception as error:  # In a chat a bug costs one answer, and here it must not cost the run.
            log.exception("case_failed", case=case.id)
            turns = [_failed(case, 0, error, in_gold=False)]
        if self.judge and turns[-1].outcome == "wrong" and turns[-1].gold:
            turns[-1] = await judged(turns, self.judge)
        scored = _result(case, inputs, turns)
        self.ledger.add(scored)
        return scored

    def _inputs(self, case: Case, golds: Sequence[Sequence[Ran]], player: Player) -> str:
        # The gold rows stand in for the data of a server, whose stamp stays the same when the data changes.
        data = [sorted(map(_steady, gold.result.rows)) for turn in golds for gold in turn]
        context = player.bot and player.bot.context
        asked = context and (context.knowledge.version, context.today, context.language, context.switches)
        parts = (case, data, asked, player.warehouse.stamp(), player.limits, player.conventions, self.setup, build())
        return digest(repr(parts))


def _steady(row: Sequence[object]) -> str:
    """A parallel sum of floats differs in its last digits from run to run."""
    return repr([f"{cell:.9g}" if isinstance(cell, float) else cell for cell in row])


def _failed(case: Case, turn: int, error: Exception, *, in_gold: bool) -> Played:
    step, invalid = case.turns[turn], in_gold and not isinstance(error, WarehouseDown)
    return Played(
        said=step.text,
        expected=step.expect,
        outcome="invalid" if invalid else "declined",
        cause=None if invalid else "service error",
        gold=Shown(sql=step.sql[0]) if step.sql else None,
        error=f"the gold SQL failed: {error}" if invalid else f"{type(error).__name__}: {error}",
    )


def _result(case: Case, inputs: str, turns: list[Played]) -> Scored:
    content = digest(case.db, [(step.text, step.expect, step.sql) for step in case.turns])
    return Scored(
        id=case.id,
        level=case.level,
        db=case.db,
        content=content,
        inputs=inputs,
        asked=any(step.expect == "answer" for step in case.turns),
        outcome=turns[-1].outcome,
        turns=turns,
    )
