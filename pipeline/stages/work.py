"""A question on its way through the stages."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.briefing.report import Report
from pipeline.gate import Approved
from pipeline.gate.runner import Runner
from pipeline.language.texts import Texts
from pipeline.link.mentions import Kind, Reading
from pipeline.parse.problems import NotUnderstood
from pipeline.present.lead import Earlier
from pipeline.query import Query
from pipeline.query.probes import Probes
from pipeline.query.wording import Words
from pipeline.turn.context import Context
from pipeline.turn.dialog import Dialog, Topic
from pipeline.turn.plan import Form, Plan, Planner
from pipeline.turn.reply import Reply, Synonym
from pipeline.turn.request import Request, Turn
from warehouse.protocol import Result

if TYPE_CHECKING:
    from pipeline.model.planner import ModelPlanner

say = Texts("pipeline.stages")


@dataclass(frozen=True)
class Work:
    request: Request
    context: Context
    probes: Probes
    model: "ModelPlanner | None"
    folder: Path

    text: str = ""  # The burst as one message.
    picks: Mapping[str, str] = field(default_factory=dict)  # What the user chose when asked.
    base: Topic | None = None  # What the message may follow up.
    readings: tuple[tuple[int, Reading], ...] = ()
    synonym: Synonym | None = None  # What the user has picked for an unknown word.
    question: str = ""  # In words that stand alone.
    form: Form | None = None
    query: Query | None = None
    sql: str | None = None  # In place of a query, where the language cannot say it.
    planner: Planner = "compiler"  # Which one gave the query or the SQL.
    parse_failure: NotUnderstood | None = None  # Why the parser gave no query.
    explains: bool = False  # It asks why the figure changed.
    report: Report | None = None  # It asks for a briefing or a pace, which are made of several queries.
    plan: Plan | None = None
    approved: Approved | None = None
    result: Result | None = None
    earlier: Earlier | None = None  # The same figures for the period before.
    turn: Turn | None = None  # Once it is set, the remaining stages do nothing.

    @property
    def reading(self) -> Reading:
        return self.readings[0][1] if self.readings else ()

    @property
    def is_planned(self) -> bool:
        return bool(self.query or self.sql or self.report)

    @property
    def runner(self) -> Runner:
        return self.probes.runner

    @property
    def words(self) -> Words:
        return Words(self.context.knowledge, self.context.language)

    def has(self, *kinds: Kind) -> bool:
        return any(mention.kind in kinds for mention in self.reading)

    def say(self, key: str, **fields: object) -> str:
        return say(key, self.context.language, **fields)

    def ended(self, reply: Reply, dialog: Dialog | None = None) -> "Work":
        """By default the dialog stays as it was."""
        reply = replace(reply, question=reply.question or self.question or self.text)
        return replace(self, turn=Turn(reply, dialog or self.request.dialog))
