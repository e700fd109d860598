"""Plays one case: through the pipeline, or from its ready-made SQL."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlglot import exp

from evaluation.cases import Case, Step
from evaluation.causes import cause_of_failure
from evaluation.results import Played, Shown
from evaluation.scoring import Ran, score
from evaluation.trees import parse, without_distinct
from knowledge.knowledge import Knowledge
from pipeline.chain import Pipeline
from pipeline.language.detection import detect
from pipeline.turn.context import Context, Meter
from pipeline.turn.dialog import Dialog
from pipeline.turn.plan import Plan
from pipeline.turn.reply import Option, Reply
from pipeline.turn.request import Request
from warehouse.fetch import fetch
from warehouse.protocol import Limits, QueryFailed, ResultTooLarge, Warehouse, WarehouseDown, WarehouseError


@dataclass(frozen=True)
class Conventions:
    """Where the public benchmarks are more lenient."""

    ignore_distinct: bool = False
    ignore_order: bool = False


@dataclass(frozen=True)
class Bot:
    pipeline: Pipeline
    context: Context


@dataclass(frozen=True)
class Player:
    """For one database."""

    warehouse: Warehouse
    limits: Limits
    conventions: Conventions
    bot: Bot | None  # None if all of the database's cases have ready-made SQL.

    async def golds(self, step: Step) -> list[Ran]:
        """The accepted answers that can be run. Raises WarehouseError if there is none."""
        found, failures = [], []
        for sql in step.sql if step.expect == "answer" else ():
            try:
                found.append(await self._run(sql))
                if found[-1].result.cut:
                    raise ResultTooLarge(f"it gives more than the {len(found.pop().result.rows):,} rows of MAX_ROWS")
            except WarehouseDown:
                raise
            except WarehouseError as error:
                failures.append(error)
        if failures and not found:
            raise failures[0]
        return found

    async def play(self, case: Case, golds: Sequence[Sequence[Ran]]) -> list[Played]:
        if case.predicted is not None:
            return [await self._predicted(case.turns[0], golds[0], case.predicted)]
        assert self.bot
        context, dialog = replace(self.bot.context, today=case.today or self.bot.context.today), Dialog()
        options: Sequence[Option] = ()
        played = []
        for step, gold in zip(case.turns, golds, strict=True):
            texts = (_pressed(step.press, options),) if step.press else step.say
            language = None if step.press else detect(step.text)
            context = replace(context, language=language or context.language, meter=Meter())
            started = time.perf_counter()
            turn = await self.bot.pipeline.answer(Request(texts, dialog), context)
            ms = (time.perf_counter() - started) * 1000
            reply, dialog, options, answer = turn.reply, turn.dialog, turn.reply.options, None
            if reply.kind == "answer" and reply.sql and reply.result is not None:
                answer = Ran(reply.sql, _as_meant(turn.plan, context.knowledge) if turn.plan else None, reply.result)
                if self._as_scored(reply.sql) != reply.sql:
                    answer = replace(answer, result=(await self._run(reply.sql)).result)
            scored = await self._score(step, gold, reply, answer)
            typed = bool(turn.topic.query) if turn.topic else None
            played.append(scored.model_copy(update={"ms": ms, "typed": typed, **vars(context.meter)}))
            if scored.outcome != "right":
                break
        return played

    async def _predicted(self, step: Step, golds: Sequence[Ran], sql: str) -> Played:
        if not sql.strip():
            return await self._score(step, golds, Reply("decline", "There is no prediction."), None)
        try:
            answer = await self._run(sql)
        except WarehouseDown:
            raise
        except WarehouseError as error:
            failed = await self._score(step, golds, Reply("decline", str(error)), None)
            cause = cause_of_failure(str(error)) if isinstance(error, QueryFailed) else "too costly"
            return failed.model_copy(update={"answer": Shown(sql=sql), "cause": failed.cause and cause})
        return await self._score(step, golds, Reply("answer", ""), answer)

    async def _score(self, step: Step, golds: Sequence[Ran], reply: Reply, answer: Ran | None) -> Played:
        return await asyncio.to_thread(score, step, golds, reply, answer, ignore_order=self.conventions.ignore_order)

    async def _run(self, sql: str) -> Ran:
        result = await fetch(self.warehouse, self._as_scored(sql), self.limits)
        return Ran(sql, parse(sql, self.warehouse.dialect), result)

    def _as_scored(self, sql: str) -> str:
        return without_distinct(sql, self.warehouse.dialect) if self.conventions.ignore_distinct else sql


def _as_meant(plan: Plan, knowledge: Knowledge) -> exp.Query:
    """The query before the gate wrote out computed columns, with each rollup under the name of its table."""
    rolled_up = {
        exp.to_table(rollup.table).name: table.node.name
        for table in knowledge.tables.values()
        for rollup in table.card.rollups
    }
    tree = plan.tree.copy()
    for table in tree.find_all(exp.Table):
        table.set("this", exp.to_identifier(rolled_up.get(table.name, table.name)))
    return tree


def _pressed(label: str, options: Sequence[Option]) -> str:
    """What the button says. With no such button, the label is typed."""
    fitting = [option for option in options if label in option.label]
    return min(fitting, key=lambda option: option.label != label).says if fitting else label
