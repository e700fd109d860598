"""The one way from a message to a reply."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from langchain_core.runnables import Runnable, RunnableConfig, RunnableSequence
from langsmith import tracing_context

from pipeline.gate.runner import Runner
from pipeline.planners.examples import recall_example
from pipeline.planners.model import ask_model
from pipeline.planners.parser import parse_question
from pipeline.planners.report import follow_report, recognise_report
from pipeline.query.probes import Probes
from pipeline.stages.alert import recognise_alert
from pipeline.stages.answer import answer, explain_change
from pipeline.stages.arrivals import look_up_new_values
from pipeline.stages.consult import define, personalise
from pipeline.stages.faults import STOPS, stopped
from pipeline.stages.plan import plan
from pipeline.stages.repeat import apply_wished_form, reask_raw_sql, rerun_last_query
from pipeline.stages.report import make_report
from pipeline.stages.require_period import require_period
from pipeline.stages.run import run
from pipeline.stages.screen import chat, screen
from pipeline.stages.understand import link_words, merge_messages
from pipeline.stages.work import Work
from pipeline.turn.context import Context
from pipeline.turn.request import Request, Turn

if TYPE_CHECKING:
    from pipeline.model.planner import ModelPlanner

Step = Callable[[Work], Work | Awaitable[Work]]

STAGES: dict[str, tuple[Step, ...]] = {
    "understand": (
        merge_messages,
        reask_raw_sql,
        link_words,
        recognise_alert,
        screen,
        look_up_new_values,
        personalise,
        define,
        recognise_report,
        chat,
        rerun_last_query,
        apply_wished_form,
    ),
    "plan": (
        recall_example,
        parse_question,
        ask_model,
        follow_report,
        make_report,
        require_period,
        explain_change,
        plan,
    ),
    "run": (run,),
    "present": (answer,),
}


class Pipeline:
    def __init__(self, runner: Runner, folder: Path, model: "ModelPlanner | None" = None) -> None:
        """Charts and files are saved in `folder`."""
        self._runner, self._folder, self._model = runner, folder, model
        self._chain = RunnableSequence[Work, Work](*(_Stage(name, steps) for name, steps in STAGES.items()))

    async def answer(self, request: Request, context: Context) -> Turn:
        probes = Probes(context, self._runner)
        with tracing_context(enabled=False):  # A stray LANGSMITH_TRACING must not send results out of the network.
            work = await self._chain.ainvoke(Work(request, context, probes, self._model, self._folder))
        assert work.turn
        return work.turn


class _Stage(Runnable[Work, Work]):
    """Not a RunnableLambda: those inspect their function on every call, which costs a tenth of an answer's time."""

    def __init__(self, name: str, steps: tuple[Step, ...]) -> None:
        self.name, self._steps = name, steps

    async def ainvoke(self, input: Work, config: RunnableConfig | None = None, **kwargs: Any) -> Work:
        work = input
        for step in self._steps:
            if work.turn:
                break
            try:
                stepped = step(work)
                work = await stepped if inspect.isawaitable(stepped) else stepped
            except STOPS as stop:
                work = stopped(work, stop)
        return work

    def invoke(self, input: Work, config: RunnableConfig | None = None, **kwargs: Any) -> Work:
        return asyncio.run(self.ainvoke(input))
