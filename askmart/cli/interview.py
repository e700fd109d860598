"""The interactive part of `askmart onboard`: its questions, its report, and the first answers from the new cards."""

from collections.abc import Sequence
from difflib import unified_diff

import typer

from askmart.app import open_app
from askmart.local import LocalChat, as_one
from askmart.settings import Settings
from askmart.terminal import CONTROL
from knowledge.cards import Card
from onboarding.naming import language_of
from onboarding.onboard import Change
from onboarding.questions import Question
from onboarding.tour import SHOWN, first_questions

_SHOWN_LINES = 8  # How many lines of an answer are printed.


def put(question: Question) -> str:
    """Returns the value of the chosen option."""
    _echo(f"\n{question.text}", bold=True)
    for sample in question.samples:
        _echo(f"  {sample}", dim=True)
    values = [option.value for option in question.options]
    for number, option in enumerate(question.options, 1):
        _echo(f"  [{number}] {option.label}")
    numbers = {str(number): value for number, value in enumerate(values, 1)}
    while (typed := typer.prompt("Your choice", str(values.index(question.default) + 1)).strip()) not in numbers:
        _echo(f"Type a number from 1 to {len(values)}, or press Enter.")
    return numbers[typed]


def report(change: Change) -> None:
    state = "Wrote" if not change.before else "Unchanged:" if change.before == change.after else "Updated"
    _echo("\n  ".join((f"{state if change.after else 'Skipped'} {change.path}", *change.notes)))
    for reason in dict.fromkeys(change.hidden.values()):
        _echo(f"  Hidden ({reason}): {', '.join(name for name, why in change.hidden.items() if why == reason)}.")
    if change.hidden:
        _echo(f"  To show one: askmart onboard {change.table} --show COLUMN")
    for question in change.questions:
        others = ", ".join(option.value for option in question.options if option.value != question.default)
        _echo(f"  Assumed: {question.text} {question.default_label}.")
        _echo(f"    --answer '{question.key}=VALUE' changes it to one of: {others}", dim=True)
    lines = list(unified_diff(change.before.splitlines(), change.after.splitlines(), n=0, lineterm=""))[2:]
    for line in lines if change.before else ():
        if not line.startswith("@@"):
            _echo(f"  {line}", fg="green" if line.startswith("+") else "red")


async def show_first_answers(settings: Settings, cards: Sequence[Card]) -> None:
    """Asks the new cards a few questions, in the language of the columns' names, and prints the answers."""
    titles = " ".join(column.title for card in cards for column in card.visible.values())
    shown = 0
    async with open_app(settings) as app:
        talk = LocalChat(app, "onboarding")
        for question in first_questions(cards, language_of(titles)):
            await talk.say(["/reset"])
            reply = as_one(await talk.say([question])).reply
            if reply.kind == "answer":
                _echo(f"\n> {question}", bold=True)
                _echo("\n".join([*reply.text.splitlines()[:_SHOWN_LINES], *map(str, filter(None, [reply.file]))]))
                if (shown := shown + 1) == SHOWN:
                    break
    typer.echo()


def _echo(text: str, *, bold: bool = False, dim: bool = False, fg: str | None = None) -> None:
    typer.secho(CONTROL.sub(" ", text), bold=bold or None, dim=dim or None, fg=fg)
