"""Wires an evaluation: the warehouse, cards and model of the settings, with no store, Redis or result cache."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from sqlglot import exp

from askmart import demo
from askmart.app import build_model
from askmart.settings import Settings
from askmart.source import demo_notice, fixed_today, limits, open_source
from evaluation.cases import Case, EvaluationError, read_cases, select, with_predictions
from evaluation.databases import database_url
from evaluation.playing import Bot, Conventions, Player
from evaluation.results import Run, Scored
from evaluation.running import Evaluator, build, open_ledger
from evaluation.summary import summarise
from evaluation.trees import parse
from knowledge.library import load_library
from knowledge.loading import card_files
from onboarding.declared import Declared, tables_of
from onboarding.onboard import Onboarding
from pipeline.chain import Pipeline
from pipeline.gate.runner import Runner
from pipeline.turn.context import Context, Switches
from warehouse.connect import connect
from warehouse.fetch import fetch
from warehouse.protocol import Warehouse

_DEFAULT_SCHEMAS = {"postgres": "public", "duckdb": "main", "sqlite": "main"}


@dataclass(frozen=True)
class Job:
    """The command's options."""

    cases: Path | None
    out: Path | None
    databases: str | None
    cards: Path | None
    unhide: bool
    predictions: Path | None
    levels: Sequence[str]
    sample: int | None
    seed: int
    without: Sequence[str]
    conventions: Conventions
    judge: bool
    concurrency: int
    fresh: bool


class Evaluation:
    def __init__(self, job: Job, settings: Settings) -> None:
        if not (job.cases or settings.demo):
            raise EvaluationError("name a file of cases: the built-in ones fit only the demo")
        self._job, self._settings = job, settings
        self._file = job.cases or demo.CASES
        self._name = job.cases.name if job.cases else "demo"
        self.folder = job.out or settings.data_dir / "evaluations" / Path(self._name).stem
        self._all = read_cases(self._file)
        if job.predictions:
            self._all = with_predictions(self._all, job.predictions)
        self._cases = select(self._all, job.levels, job.sample, job.seed)
        names = dict.fromkeys(case.db for case in self._cases)
        if len(names) > 1 and not job.databases:
            raise EvaluationError(f"the cases name {len(names)} databases: say where they are with --databases")
        self._urls = {name: job.databases and database_url(job.databases, name) for name in names}
        self._asks = any(case.predicted is None for case in self._cases)
        self._model = build_model(settings) if self._asks or job.judge else None
        if job.judge and not self._model:
            raise EvaluationError("--judge needs a model: set LLM_BASE_URL and LLM_MODEL")
        fixed = settings.today if job.databases else fixed_today(settings)
        self._today: date = fixed or datetime.now(settings.timezone).date()

    async def run(self) -> Run:
        job, console = self._job, Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
        if not job.databases and (notice := demo_notice(self._settings)):
            console.print(notice)
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        progress = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
        scored: dict[str, Scored] = {}
        with open_ledger(self.folder, fresh=job.fresh) as ledger, progress:
            task = progress.add_task("Scoring", total=len(self._cases))
            judge = self._model.client if job.judge and self._model else None
            evaluator = Evaluator(ledger, self._model_setup(), job.concurrency, judge, lambda: progress.advance(task))
            for name in self._urls:
                cases = [case for case in self._cases if case.db == name]
                async with self._player(name, cases) as player:
                    scored |= {each.id: each for each in await evaluator.run(cases, player)}
        if ledger.reused:
            console.print(
                f"Results kept from an earlier run with the same inputs: {ledger.reused}. --fresh redoes them."
            )
        results = [scored[case.id] for case in self._cases]
        return Run(
            name=self._name, finished=datetime.now(UTC), setup=self._setup(), summary=summarise(results), cases=results
        )

    def _model_setup(self) -> object:
        settings = self._settings
        endpoints = (settings.llm_base_url, settings.llm_model, settings.embeddings_base_url, settings.embeddings_model)
        return self._model and (endpoints, settings.llm_seconds, self._job.judge)

    def _setup(self) -> dict[str, str]:
        """For people, so without addresses, which may hold passwords."""
        job, settings = self._job, self._settings
        drafted = "drafted from the schemas" + ", nothing hidden" * job.unhide if job.databases else "the configured"
        setup = {
            "answers": "the bot's" if self._asks else f"ready-made, from {(job.predictions or self._file).name}",
            "model": self._model and settings.llm_model,
            "embeddings": self._asks and self._model and (settings.embeddings_model or "lexical"),
            "cards": self._asks and (job.cards or drafted),
            "today": self._asks and self._today,
            "without": ", ".join(job.without),
            "levels": ", ".join(job.levels),
            "sample": job.sample and f"{len(self._cases)}, seed {job.seed}",
            "ignored": ", ".join(name.removeprefix("ignore_") for name, on in vars(job.conventions).items() if on),
            "concurrency": job.concurrency,
            "build": build(),
        }
        return {key: str(value) for key, value in setup.items() if value}

    @asynccontextmanager
    async def _player(self, name: str, cases: Sequence[Case]) -> AsyncIterator[Player]:
        job, settings = self._job, self._settings
        with TemporaryDirectory() as scratch:
            async with self._source(name) as (warehouse, cards):
                await fetch(warehouse, "SELECT 1")  # One clear message, in place of an error for every case.
                bot = None
                if any(case.predicted is None for case in cases):
                    cards = cards or await self._drafted(name, warehouse, Path(scratch))
                    library = await load_library(cards, warehouse, settings.data_dir / "cache")
                    switches = Switches(**dict.fromkeys(job.without, False))
                    context = Context(await library.view(), self._today, settings.default_language, switches)
                    if self._model:
                        await self._model.prepare(context)  # Building indexes is no part of an answer's latency.
                    runner = Runner(warehouse, limits(settings), job.concurrency)
                    bot = Bot(Pipeline(runner, Path(scratch), self._model), context)
                yield Player(warehouse, limits(settings), job.conventions, bot)

    @asynccontextmanager
    async def _source(self, name: str) -> AsyncIterator[tuple[Warehouse, Path | None]]:
        cards, url = self._job.cards, self._urls[name]
        if not url:
            async with open_source(self._settings) as source:
                yield source.warehouse, cards or source.cards
            return
        try:
            warehouse = connect(url, timezone=self._settings.timezone.key, connections=self._job.concurrency)
        except ValueError as error:
            raise EvaluationError(f"--databases: {error}") from None
        try:
            yield warehouse, cards and cards / name
        finally:
            await warehouse.close()

    async def _drafted(self, name: str, warehouse: Warehouse, scratch: Path) -> Path:
        """Cards for every table of the default schema, and of any other that the gold SQL names."""
        golds = (sql for case in self._all if case.db == name for step in case.turns for sql in step.sql)
        trees = filter(None, (parse(sql, warehouse.dialect) for sql in golds))
        schemas = {table.db for tree in trees for table in tree.find_all(exp.Table)}
        schemas = {*schemas, _DEFAULT_SCHEMAS.get(warehouse.dialect, name)} - {""}
        tables = {table: Declared() for schema in sorted(schemas) for table in await tables_of(schema, warehouse)}
        if not tables:
            raise EvaluationError(f"the database {name} has no tables to draft cards from; give them with --cards")
        folder = self.folder / "cards" / name
        for change in await Onboarding(warehouse, folder).changes(tables):
            change.write()
        return _unhidden(folder, scratch / "cards") if self._job.unhide else folder


def _unhidden(cards: Path, copy: Path) -> Path:
    copy.mkdir()
    for path in card_files(cards):
        card = yaml.safe_load(path.read_bytes())
        for column in card["columns"].values():
            column["hidden"] = "title" not in column
        (copy / path.name).write_text(yaml.safe_dump(card, sort_keys=False), encoding="utf-8")
    return copy
