"""An answer's time without the warehouse's, against Vanna's on the same questions and the same PostgreSQL."""

import json
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from statistics import median

from aiohttp import web

from askmart import demo
from scripts.bench import retail
from scripts.bench.figure import Figure
from scripts.bench.retail import Case
from scripts.bench.speaker import Timed, askmart
from scripts.bench.stand import Stand
from scripts.bench.vanna import vanna

SAMPLES = 100


async def text(stand: Stand) -> Sequence[Figure]:
    return [await _routine(stand, "text", target=1.5)]


async def chart(stand: Stand) -> Sequence[Figure]:
    return [await _routine(stand, "chart", target=1)]


async def model(stand: Stand) -> Sequence[Figure]:
    """The model replies at once, over HTTP. Its client's time counts as askmart's own."""
    url, replies = retail.warehouse(stand), list[dict[str, str]]()
    async with _model_server(replies) as model_url:
        settings = {**stand.settings(url, demo.CARDS), "LLM_BASE_URL": model_url, "LLM_MODEL": "instant"}
        async with askmart(stand, settings) as bot:

            async def ask(case: Case) -> Timed:
                replies[:] = [{"action": "sql", "sql": case.sql}]
                return await bot.ask(case.question)

            # The parser takes some of these, and the checks send back some gold SQL that was written for DuckDB.
            tried = [(case, (await ask(case)).reply) for case in retail.cases("complex")]
            cases = [case for case, reply in tried if (reply["planner"], reply["format"]) == ("model", "text")]
            return [await _compare(stand, url, "own time, model path", cases, ask, target=4)]


async def _routine(stand: Stand, form: str, target: float) -> Figure:
    url, cases = retail.warehouse(stand), retail.cases("routine", form)
    async with askmart(stand, stand.settings(url, demo.CARDS)) as bot:

        async def ask(case: Case) -> Timed:
            return await bot.answer(case.question, form)

        return await _compare(stand, url, f"own time, {form} answer", cases, ask, target, chart=form == "chart")


async def _compare(
    stand: Stand,
    url: str,
    what: str,
    cases: Sequence[Case],
    ask: Callable[[Case], Awaitable[Timed]],
    target: float,
    chart: bool = False,
) -> Figure:
    """The first round warms both up."""
    async with vanna(stand, url) as peer:
        pairs = [
            ((await ask(case)).own_ms, (await peer.send(question=case.question, sql=case.sql, chart=chart)).own_ms)
            for _ in range(2 + SAMPLES // len(cases))
            for case in cases
        ]
    ours, theirs = map(median, zip(*pairs[len(cases) :], strict=True))
    detail = f"{ours:.1f} ms against Vanna's {theirs:.1f} ms, medians over {len(cases)} questions"
    return Figure(what, ours / theirs, "≤", target, "×", detail)


@asynccontextmanager
async def _model_server(replies: list[dict[str, str]]) -> AsyncIterator[str]:
    """Gives out the replies in turn, and then declines."""

    async def complete(request: web.Request) -> web.Response:
        await request.read()
        message = {"role": "assistant", "content": json.dumps(replies.pop(0) if replies else {"action": "missing"})}
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        return web.json_response({"id": "1", "object": "chat.completion", "model": "instant", "choices": [choice]})

    application = web.Application()
    application.router.add_post("/v1/chat/completions", complete)
    runner = web.AppRunner(application, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    try:
        yield f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
    finally:
        await runner.cleanup()
