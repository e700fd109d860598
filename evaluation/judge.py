"""A model's second opinion on an answer whose rows differ. This is the only place where rows reach a model."""

from collections.abc import Sequence
from importlib.resources import files

from pydantic import BaseModel

from evaluation.results import Opinion, Played, Shown
from pipeline.model.client import Client
from pipeline.model.replies import ModelError


class _Brief(BaseModel):
    conversation: list[str]
    gold: Shown | None
    system: Shown | None


async def judged(turns: Sequence[Played], client: Client) -> Played:
    """The last turn with the model's opinion, which never changes its outcome."""
    last = turns[-1]
    brief = _Brief(conversation=[turn.said for turn in turns], gold=last.gold, system=last.answer)
    prompt = (files("evaluation") / "judge.md").read_text("utf-8")
    try:
        opinion = await client.ask(Opinion, [("system", prompt), ("user", brief.model_dump_json())])
    except ModelError as error:
        return last.model_copy(update={"error": f"the judge failed: {error}"})
    return last.model_copy(update={"judge": opinion})
