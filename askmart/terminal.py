"""The terminal as a channel: one question, a chat, or the JSON protocol."""

import asyncio
import re
import sys
import threading
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import Future
from contextlib import asynccontextmanager, redirect_stdout
from typing import Self, TypeVar

import typer
from pydantic import BaseModel, ValidationError, model_validator

from askmart.app import App, open_app
from askmart.cli.common import as_json
from askmart.local import LocalChat, as_one
from askmart.settings import load_settings
from askmart.source import demo_notice
from bot.conversation.messages import Outgoing
from pipeline.turn.context import Meter
from pipeline.turn.reply import Reply

T = TypeVar("T")

CHAT = "terminal"
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # Control characters in data must not reach the terminal.


class ChatRequest(BaseModel, coerce_numbers_to_str=True):
    chat: str = "default"
    say: str | list[str] | None = None
    press: str | None = None

    @model_validator(mode="after")
    def _one_of(self) -> Self:
        if (self.say is None) == (self.press is None):
            raise ValueError('give either "say" or "press"')
        return self


async def answer_once(question: str, json: bool) -> Reply:
    async with _opened() as app:
        talk = LocalChat(app, CHAT)
        await talk.say(["/reset"])  # With a Redis, the last run's dialog would still be there.
        message = as_one(await talk.say([question]))
    reply = message.reply
    if json:
        typer.echo(as_json(reply, message.meter, message.ms))
    else:
        _show(message)
        for option in reply.options if reply.kind != "answer" else ():
            typer.echo(f"  • {CONTROL.sub(' ', option.label)}")
    return reply


async def chat() -> None:
    async with _opened() as app:
        talk = LocalChat(app, CHAT)
        typer.secho("Type a button's number to press it. Ctrl-D leaves.", dim=True, err=True)
        messages = await talk.say(["/start"])
        while True:
            messages = [
                *messages,
                *talk.receive(await app.conversation.due(app.services.clock(), [talk.incoming.chat])),
            ]
            for message in messages:
                _show(message)
            labels = {str(number): label for number, label in enumerate(talk.buttons, 1)}
            if any(message.buttons for message in messages):
                typer.secho("  ".join(f"[{key}] {CONTROL.sub(' ', label)}" for key, label in labels.items()), fg="cyan")
            try:
                line = (await _blocking(lambda: input("\n> "))).strip()
            except EOFError:
                typer.echo()
                return
            label = labels.get(line)
            messages = await talk.press(label) if label else await talk.say([line]) if line else ()


async def speak_json() -> None:
    out, chats = sys.stdout, dict[str, LocalChat]()
    # sys.stdin is not used, because at exit the interpreter would wait for its lock.
    lines = open(sys.stdin.fileno(), "rb", closefd=False)  # noqa: SIM115
    with redirect_stdout(sys.stderr):
        async with _opened() as app:
            while raw := await _blocking(lines.readline):
                if raw.strip():
                    print(await _reply_to(raw, app, chats), file=out, flush=True)


async def _reply_to(raw: bytes, app: App, chats: dict[str, LocalChat]) -> str:
    try:
        line = ChatRequest.model_validate_json(raw.decode("utf-8-sig"))
        talk = chats.setdefault(line.chat, LocalChat(app, line.chat))
        texts: Sequence[str] = [line.say] if isinstance(line.say, str) else line.say or ()
        message = as_one(await (talk.say(texts) if line.press is None else talk.press(line.press)))
    except ValidationError as error:
        first = error.errors()[0]
        cause = ": ".join([*map(str, first["loc"][:1]), first["msg"].removeprefix("Value error, ")])
        return as_json(Reply("error", f"Bad input line: {cause}"), Meter(), 0)
    except ValueError as error:
        return as_json(Reply("error", f"Bad input line: {error}"), Meter(), 0)
    return as_json(message.reply, message.meter, message.ms)


@asynccontextmanager
async def _opened() -> AsyncIterator[App]:
    settings = load_settings()
    if notice := demo_notice(settings):
        typer.secho(notice, dim=True, err=True)
    async with open_app(settings) as app:
        await app.conversation.upkeep(app.services.clock())
        yield app


def _show(message: Outgoing) -> None:
    typer.echo(CONTROL.sub(" ", message.reply.text))
    if message.reply.file:
        typer.echo(message.reply.file)


async def _blocking(read: Callable[[], T]) -> T:
    """Waits for input on a daemon thread: an executor's thread would keep Ctrl-C from ending the process."""
    done: Future[T] = Future()

    def work() -> None:
        done.set_running_or_notify_cancel()
        try:
            done.set_result(read())
        except Exception as error:
            done.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return await asyncio.wrap_future(done)
