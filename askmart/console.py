"""Runs an operator's SQL through the gate, under a role."""

import sys
import time

import typer
from pydantic import BaseModel, ValidationError

from askmart.app import App, open_app
from askmart.cli.common import as_json
from askmart.settings import load_settings
from askmart.terminal import CONTROL, _blocking
from knowledge.rights import Role
from pipeline.gate import Refused, approve, parse
from pipeline.turn.context import Context, Meter
from pipeline.turn.reply import Reply
from warehouse.codec import plain
from warehouse.protocol import Result, WarehouseDown, WarehouseError


class SqlRequest(BaseModel):
    sql: str


async def run_once(sql: str, role_name: str, json: bool) -> Reply:
    async with open_app(load_settings()) as app:
        reply, meter, ms = await _timed(sql, app, app.role(role_name))
    if json:
        typer.echo(as_json(reply, meter, ms))
    elif reply.result:
        _show(reply.result)
        typer.echo(reply.text, err=True)
    return reply


async def speak_json(role_name: str) -> None:
    # sys.stdin is not used, because at exit the interpreter would wait for its lock.
    lines = open(sys.stdin.fileno(), "rb", closefd=False)  # noqa: SIM115
    async with open_app(load_settings()) as app:
        role = app.role(role_name)
        while raw := await _blocking(lines.readline):
            if not raw.strip():
                continue
            try:
                sql = SqlRequest.model_validate_json(raw.decode("utf-8-sig")).sql
            except (ValidationError, UnicodeDecodeError):
                typer.echo(as_json(Reply("error", 'Bad input line: expected {"sql": "…"} in UTF-8'), Meter(), 0))
            else:
                typer.echo(as_json(*await _timed(sql, app, role)))


async def _timed(sql: str, app: App, role: Role) -> tuple[Reply, Meter, float]:
    started, meter = time.perf_counter(), Meter()
    try:
        reply = await _answer(sql, app, Context(await app.services.live.view(role), app.today, "en", meter=meter))
    except WarehouseDown as error:
        reply = Reply("error", f"WAREHOUSE_URL: {' '.join(str(error).split())}")
    except (Refused, WarehouseError) as error:
        reply = Reply("decline", CONTROL.sub(" ", " ".join(str(error).split())))
    return reply, meter, (time.perf_counter() - started) * 1000


async def _answer(sql: str, app: App, context: Context) -> Reply:
    approved = approve(parse(sql, context.knowledge.dialect), context.knowledge)
    result = await app.runner.fetch(approved, context, fresh=True)
    text = f"Rows: {len(result.rows)}."
    if result.cut:
        text += " The result was cut at the row limit."
    if context.knowledge.restricted:
        text += " The role sees only some of the rows."
    return Reply("answer", text, sql=approved.sql, result=result)


def _show(result: Result) -> None:
    """Tab-separated, so that it can be piped."""
    for row in (result.columns, *result.rows):
        cells = ("" if cell is None else str(plain(cell)) for cell in row)
        typer.echo("\t".join(CONTROL.sub(" ", cell).replace("\t", " ").replace("\n", " ") for cell in cells))
